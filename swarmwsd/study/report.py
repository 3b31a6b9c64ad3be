"""A study's report: one HTML page, with its figures and tables also as files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from swarmwsd.report.figures import render
from swarmwsd.report.latex import latex_table
from swarmwsd.report.page import Page
from swarmwsd.report.study_figures import critical_difference, panels
from swarmwsd.storage import atomic_file
from swarmwsd.study import findings, ranking
from swarmwsd.study.results import TARGETS, Results

MOST_PANELS = 18
MOST_RANKED = 30

# Column: its heading and its number format.
_COLUMNS = {
    "landscape": ("Landscape", ""),
    "data": ("Data", ""),
    "model": ("Fitness", ""),
    "optimizer": ("Optimiser", ""),
    "problems": ("Problems", ",.0f"),
    "words": ("Words", ",.0f"),
    "variables": ("Mean variables", ".1f"),
    "reference": ("Optimum", ""),
    "difficulty": ("Difficulty", ""),
    "climb_solved": ("One climb solves, %", ".1f"),
    "f1_at_optimum": ("F1 at optimum", ".2f"),
    "model_error": ("Model error", ".2f"),
    "f1": ("F1", ".2f"),
    "f1_sd": ("F1 s.d.", ".2f"),
    "peak_f1": ("Highest F1 on the way", ".2f"),
    "search_error": ("Search error", "z.2f"),
    "gap": ("Gap, %", ".3f"),
    "gap_sd": ("Gap s.d.", ".3f"),
    "solved": ("Solved, %", ".1f"),
    "best_iteration": ("Iteration of the last gain", ",.0f"),
    "evaluations": ("Evaluations", ",.0f"),
    "evaluations_to_best": ("Evaluations to best", ",.0f"),
    "seconds": ("Seconds", ".3f"),
    "cpu_seconds": ("CPU seconds", ".3f"),
    "rate": ("Million evaluations a CPU second", ".2f"),
    "memory_mb": ("Memory, MB", ".3f"),
    "loading_seconds": ("Loading, s", ".2f"),
    "scoring_seconds": ("Scoring, s", ".2f"),
    "scoring_cpu_seconds": ("Scoring, CPU s", ".2f"),
    "scoring_memory_mb": ("Peak memory, MB", ",.0f"),
    "baseline": ("Best baseline", ""),
    "baseline_gap": ("Its gap, %", ".3f"),
    "swarm": ("Best other", ""),
    "swarm_gap": ("Gap, %", ".3f"),
    "beaten": ("Beaten by the baseline", ""),
    "statistic": ("Friedman on gaps", ".1f"),
    "p": ("p", ".2g"),
    "statistic_correct": ("Friedman on accuracy", ".1f"),
    "p_correct": ("p (accuracy)", ".2g"),
    "first": ("First", ""),
    "second": ("Second", ""),
    "wins": ("First wins", ",.0f"),
    "ties": ("Ties", ",.0f"),
    "losses": ("Second wins", ",.0f"),
}


def write_report(results: Results, folder: Path, figure_format: str = "svg") -> list[str]:
    """Write `report.html`, `figures/` and `tables/`, and return the files in those two."""
    report = _Report(results, folder, figure_format)
    report.overview()
    report.errors()
    report.convergence()
    report.cost()
    report.significance()
    report.selection()
    report.page.section("Settings").facts(
        {
            part: ", ".join(f"{key} = {value}" for key, value in values.items())
            for part, values in results.settings.items()
            if values
        }
        | {"seeds": ", ".join(map(str, results.study.seeds))}
    )
    report.page.write(folder / "report.html")
    return report.files


class _Report:
    """One method a section."""

    def __init__(self, results: Results, folder: Path, figure_format: str) -> None:
        self.results, self.folder, self.figure_format = results, folder, figure_format
        self.files: list[str] = []
        self.means = findings.means(results)
        self.names = list(results.study.optimizers)
        self.landscapes = results.landscapes
        budget = " or ".join(f"{v:,} {key}" for key, v in results.settings["budget"].items())
        self.page = Page(
            results.study.title,
            f"Landscapes: {len(self.landscapes)}. Optimisers: {len(self.names)}. "
            f"Seeds: {len(results.study.seeds)}. Budget for each problem: {budget}.",
        )

    def overview(self) -> None:
        self.page.section("Findings")
        for finding in findings.findings(self.results):
            self.page.note(finding)
        self.page.section("Landscapes").text(
            "A landscape is a set of problems: one data set under one fitness, or generated ones. "
            "Model error is the F1 that even the optimum misses. One climb is a single coordinate "
            "ascent from each variable's best unary value."
        )
        table = self.landscapes.reset_index()
        unproven = table["problems"] - table["proven"]
        table = table.assign(
            reference=[f"best known for {n:,}" if n else "proven" for n in unproven],
            difficulty=table.apply(findings.difficulty, axis=1),
            model_error=100 - table["f1_at_optimum"],
        )
        shown = "problems variables reference f1_at_optimum model_error climb_solved difficulty"
        self._table("landscapes", table, f"landscape {shown}")

    def errors(self) -> None:
        self.page.section("Search error").text(
            "The gap is the share of the way from a random solution's fitness to the optimum that "
            "is still to go, averaged over problems. Search error is F1 at the optimum minus F1. "
            "Figures are means over seeds."
        )
        shown = "landscape optimizer gap gap_sd solved f1 f1_sd f1_at_optimum search_error"
        self._table("results", self.means, shown, "Each optimiser at the end of its budget")
        if rows := findings.against_baselines(self.results):
            table = pd.DataFrame(rows)
            table["beaten"] = [", ".join(names) or "none" for names in table["beaten"]]
            self._table(
                "baselines",
                table,
                "landscape baseline baseline_gap swarm swarm_gap beaten",
                f"Plain baselines: one climb and, if they ran, {', '.join(findings.BASELINES)}",
            )

    def convergence(self) -> None:
        self.page.section("Convergence").text(
            "Lines show the best solution so far as a mean over seeds; bands run from the lowest "
            "seed to the highest."
        )
        if len(self.landscapes) > MOST_PANELS:
            self.page.note(f"Plots show the first {MOST_PANELS} landscapes; curves.csv has all.")
        curves = self._plotted(self.results.curves)
        curves = curves[curves["at"] > 0]
        levels = self.landscapes
        measures: Mapping[str, tuple[str, dict[str, Any]]] = {
            "gap": ("Gap, %", {"scales": ("log", "gap")}),
            "fitness": ("Mean fitness", {"level": ("optimum or best known", levels["optimum"])}),
            "f1": ("F1", {"level": ("F1 at the optimum", levels["f1_at_optimum"])}),
        }
        for measure, (title, options) in measures.items():
            for axis in ("evaluations",) if measure == "gap" else ("evaluations", "iterations"):
                labels = (f"{axis.capitalize()} for each problem", title)
                part = curves[curves["axis"] == axis]
                self._panels(f"{measure}-{axis}", part, "at", measure, labels, "", **options)
        self._table(
            "convergence",
            self.means,
            "landscape optimizer best_iteration evaluations_to_best peak_f1 f1",
            "When the search stopped gaining. The highest F1 on the way is chosen with the gold "
            "keys, so it is not a result that a search can deliver",
        )
        self._panels(
            "targets",
            curves[curves["axis"] == "evaluations"],
            "at",
            "reached",
            ("Evaluations for each problem", "Targets hit, %"),
            "Empirical distribution of hitting times, over every problem and the target gaps of "
            f"{', '.join(f'{target:g}' for target in TARGETS)} percent.",
        )
        self._panels(
            "diversity",
            self._plotted(self.results.diversity),
            "progress",
            "diversity",
            ("Share of the search's iterations, %", "Diversity"),
            "The share of variables on which two members of the population differ, on a sample of "
            "problems with the first seed. It is 0 for a search that holds one solution.",
            scales=("linear", "linear"),
        )

    def cost(self) -> None:
        self.page.section("Time and memory")
        table = self.means.assign(rate=self.means["evaluations"] / self.means["cpu_seconds"] / 1e6)
        self._table(
            "search-cost",
            table,
            "landscape optimizer evaluations seconds cpu_seconds rate memory_mb",
            "Searching a whole landscape once. Memory is the most that a search of the largest "
            "problem holds in its first iterations, beyond the problem itself",
        )
        scores = self._plotted(self.results.scores)
        scores = scores[scores.groupby("landscape")["variables"].transform("nunique") > 2]
        keys = ["landscape", "optimizer", "variables"]
        sizes = scores.groupby(keys, sort=False)["cpu_seconds"].median().reset_index()
        sizes["ms"] = 1000 * sizes["cpu_seconds"]
        order = {label: i for i, label in enumerate(self.landscapes.index)}
        sizes = sizes.assign(place=sizes["landscape"].map(order)).sort_values(
            ["place", "variables"]
        )
        labels = ("Variables in the problem", "CPU milliseconds a search")
        self._panels(
            "time-variables",
            sizes,
            "variables",
            "ms",
            labels,
            "",
            scales=("log", "log"),
            marker="o",
        )
        texts = self.landscapes[self.landscapes["words"] > 0].reset_index()
        if texts.empty:
            return
        self._table(
            "scoring-cost",
            texts,
            "landscape words f1_at_optimum loading_seconds scoring_seconds scoring_cpu_seconds "
            "scoring_memory_mb",
            "Filling the score tables, each landscape in a fresh process with caches already made"
            if self.results.study.measure_scoring
            else "Filling the score tables. A model's first landscape also pays for loading it and "
            "making its caches; measure_scoring = true separates these, and measures memory",
        )
        self._text_length(texts)

    def _text_length(self, texts: pd.DataFrame) -> None:
        """For data sets that are one file cut to several lengths."""
        texts = texts[texts.groupby("file")["words"].transform("nunique") > 1]
        table = self.means.merge(texts[["landscape", "file", "words", "scoring_cpu_seconds"]])
        table["total"] = table["cpu_seconds"] + table["scoring_cpu_seconds"]
        table["landscape"] = table["file"] + " / " + table["model"]
        labels = ("Words", "CPU seconds to score and search")
        options = {"scales": ("log", "log"), "marker": "o"}
        table = table.sort_values("words", kind="stable")
        self._panels("time-words", table, "words", "total", labels, "", **options)

    def significance(self) -> None:
        self.page.section("Significance")
        scores = self.results.scores
        gaps = ranking.blocks(scores)
        if not 2 <= len(self.names) <= MOST_RANKED or len(gaps) < ranking.LEAST_PROBLEMS:
            self.page.text(
                f"Rank tests need 2 to {MOST_RANKED} optimisers and {ranking.LEAST_PROBLEMS} "
                "problems or more."
            )
            return
        self.page.text(
            "Each problem is one observation, its mean over the seeds. Landscapes built on the "
            "same text are not independent, so tests over all landscapes overstate the evidence."
        )
        if len(self.names) > 2:
            groups = list(scores.groupby("landscape", sort=False))
            groups += [("All landscapes", scores)] * (len(groups) > 1)
            table = pd.DataFrame([self._friedman(label, group) for label, group in groups])
            shown = "landscape problems statistic p statistic_correct p_correct"
            self._table(
                "friedman", table, shown, "Friedman tests: do the optimisers differ at all?"
            )
        pairs = ranking.wilcoxon_holm(gaps)
        p_values = ranking.p_matrix(pairs, self.names)
        self._figure(
            "critical-difference",
            critical_difference(ranking.mean_ranks(gaps), p_values, ranking.ALPHA),
            "Mean rank by gap over all problems; lower is better. A bar joins optimisers that "
            f"Wilcoxon tests with Holm's correction do not tell apart at {ranking.ALPHA}.",
        )
        caption = "Wilcoxon signed-rank tests on gaps, with Holm's correction"
        self._table("wilcoxon", pairs, "first second wins ties losses p", caption)

    def _friedman(self, label: str, scores: pd.DataFrame) -> dict[str, Any]:
        gaps = ranking.blocks(scores)
        labelled = scores[scores["landscape"].map(self.landscapes["instances"]) > 0]
        values = (*ranking.friedman(gaps), *ranking.friedman(ranking.blocks(labelled, "correct")))
        names = ("statistic", "p", "statistic_correct", "p_correct")
        return {"landscape": label, "problems": len(gaps), **dict(zip(names, values, strict=True))}

    def selection(self) -> None:
        self.page.section("Best settings")
        table = findings.development_ranking(self.results)
        if table.empty:
            self.page.text("None is chosen, since no landscape is marked development = true.")
            return
        shown = "model optimizer f1 gap evaluations_to_best"
        self._table("development", table, shown, "On development data, best first")
        best, means = table.iloc[0], self.means
        same = (means["optimizer"] == best["optimizer"]) & ~means["development"]
        if best["model"]:
            same &= means["model"].isin([best["model"], ""])
        shown = "landscape optimizer f1 f1_sd f1_at_optimum gap solved"
        self._table("chosen", means[same], shown, "The best settings on the other landscapes")

    def _plotted(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame["landscape"].isin(self.landscapes.index[:MOST_PANELS])]

    def _panels(
        self,
        name: str,
        frame: pd.DataFrame,
        x: str,
        y: str,
        labels: tuple[str, str],
        caption: str,
        **options: Any,
    ) -> None:
        if len(frame := frame.dropna(subset=y)):
            figure = panels(frame, x, y, lines=self.names, labels=labels, **options)
            self._figure(
                name,
                figure,
                caption or f"{labels[1].removesuffix(', %')} against {labels[0].lower()}.",
            )

    def _figure(self, name: str, figure: Figure, caption: str) -> None:
        self.page.figure(figure, caption)
        figure.set_layout_engine("none")  # it is laid out now, which is most of the work
        self._write(f"figures/{name}.{self.figure_format}", render(figure, self.figure_format))

    def _table(self, name: str, frame: pd.DataFrame, columns: str, caption: str = "") -> None:
        """The named columns, but for those that are empty here."""
        if frame.empty:
            return
        present = frame.replace("", np.nan).notna().any()
        shown = [column for column in columns.split() if present.get(column, False)]
        table = (
            frame[shown].reset_index(drop=True).set_axis([_COLUMNS[c][0] for c in shown], axis=1)
        )
        formats = dict(_COLUMNS[column] for column in shown)
        self.page.table(table, caption, formats=formats, fold=len(table) > 40)
        self._write(f"tables/{name}.tex", latex_table(table, formats).encode())

    def _write(self, name: str, content: bytes) -> None:
        with atomic_file(self.folder / name) as scratch:
            scratch.write_bytes(content)
        self.files.append(name)
