"""From stored searches to tables: gaps, F1 and curves."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmwsd.errors import require
from swarmwsd.formats.spreadsheet import write_csv
from swarmwsd.search import Limits
from swarmwsd.storage import atomic_file
from swarmwsd.study.grid import Study
from swarmwsd.study.landscapes import Landscape
from swarmwsd.study.store import Store
from swarmwsd.study.trials import CHECKPOINTS, DIVERSITY_POINTS, Trial

if TYPE_CHECKING:
    from pandas import DataFrame

TARGETS = (10.0, 3.0, 1.0, 0.3, 0.1, 0.0)
"""The gaps, in percent, whose hitting times make up the `reached` curve."""
MEASURES = ("fitness", "f1", "gap", "reached")
TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Results:
    """A finished study as pandas frames. docs/studies.md defines the columns.

    Attributes:
        runs: a row for each landscape, optimiser and seed.
        landscapes: by label: size, F1 at the optimum, what one climb achieves, cost of scoring.
        problems: each problem's optimum or best-known value.
        scores: for each problem and optimiser, means over the seeds.
        curves: mean, lowest and highest over the seeds, at checkpoints of each `axis`.
        diversity: the population's spread at each `progress` through a search.
    """

    study: Study
    settings: Mapping[str, Mapping[str, Any]]
    runs: "DataFrame"
    landscapes: "DataFrame"
    problems: "DataFrame"
    scores: "DataFrame"
    curves: "DataFrame"
    diversity: "DataFrame"

    def write_csv(self, folder: str | Path) -> None:
        """Write `runs.csv`, `problems.csv` and `curves.csv`."""
        for name in ("runs", "problems", "curves"):
            frame = getattr(self, name)
            rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
            with (
                atomic_file(Path(folder) / f"{name}.csv") as scratch,
                scratch.open("w", encoding="utf-8", newline="") as file,
            ):
                write_csv(file, frame.columns, rows)


def collect(
    study: Study,
    landscapes: Mapping[str, Landscape],
    store: Store,
    settings: Mapping[str, Mapping[str, Any]],
) -> Results:
    """Analyse the study's grid, all of which must be in the store."""
    pd = require("pandas", "report")
    prepared, scoring = store.notes("prepared"), store.notes("scoring")
    parts: dict[str, list[Any]] = {
        name: [] for name in ("problems", "scores", "curves", "diversity")
    }
    runs, overview = [], {}
    for label, landscape in landscapes.items():
        about, note = landscape.describe(), prepared[label]
        trials = {
            name: [store.trials(label, name, seed) for seed in study.seeds]
            for name in study.optimizers
        }
        every_run = [run for seeds in trials.values() for run in seeds]
        ruler = Ruler(pd.DataFrame(store.references(label)), every_run, about["instances"])
        costs = {key: note[key] for key in ("scoring_seconds", "scoring_cpu_seconds")}
        overview[label] = about | ruler.overview() | costs | scoring.get(label, {})
        parts["problems"].append(ruler.problems.assign(landscape=label))
        for name, seeds in trials.items():
            curves = _curves(ruler, seeds, study.budget)
            for seed, run, peak in zip(study.seeds, seeds, curves.pop("peaks"), strict=True):
                runs.append(
                    {"landscape": label, "data": about["data"], "model": about["fitness"]}
                    | {"optimizer": name, "seed": seed, "development": about["development"]}
                    | ruler.summary(run)
                    | {"peak_f1": peak, "memory_mb": note["bytes"][name] / 1e6}
                )
            own = {"curves": curves, "scores": _scores(ruler, seeds), "diversity": _spread(seeds)}
            for kind, columns in own.items():
                parts[kind].append(pd.DataFrame({"landscape": label, "optimizer": name, **columns}))
    frames = {name: pd.concat(found, ignore_index=True) for name, found in parts.items()}
    frames["problems"].insert(0, "landscape", frames["problems"].pop("landscape"))
    by_label = pd.DataFrame.from_dict(overview, orient="index").rename_axis("landscape")
    return Results(study, settings, pd.DataFrame(runs), by_label, **frames)


class Ruler:
    """Measures solutions of one landscape's P problems against their references.

    A gap is the share, in percent, of the way from a random solution's fitness to the best that
    is still to go. Problems whose solutions are all equally fit have none, and are left out of
    every mean of gaps.
    """

    def __init__(self, problems: "DataFrame", runs: list[list[Trial]], instances: int) -> None:
        finals = np.stack([_finals(run) for run in runs])
        found = finals[finals[:, :, 2].argmax(axis=0), np.arange(len(problems))]
        best, typical = problems["best"].to_numpy(), problems["typical"].to_numpy()
        self.slack = TOLERANCE * np.maximum(np.abs(best), np.abs(typical))
        better = found[:, 2] > best + self.slack
        self.best = np.where(better, found[:, 2], best)
        self.span = self.best - typical
        self.open = self.span > self.slack
        self.problems = problems.assign(
            best=self.best,
            correct=np.where(better, found[:, 3].astype(int), problems["correct"]),
            proven=problems["proven"].astype(bool) & ~better,
            separable=problems["separable"].astype(bool),
        )
        self.per_credit = 200 / (problems["scored"].sum() + instances) if instances else np.nan
        self.optimum_f1 = self.problems["correct"].sum() * self.per_credit

    def gaps(self, fitness: np.ndarray, problem: np.ndarray | slice = slice(None)) -> np.ndarray:
        short = self.best[problem] - fitness
        counted = self.open[problem] & (short > self.slack[problem])
        return np.divide(100 * short, self.span[problem], out=np.zeros(len(short)), where=counted)

    def outcome(self, fitness: np.ndarray, correct: np.ndarray) -> dict[str, float]:
        """The quality of one solution to each problem, given their values (P,)."""
        gaps = self.gaps(fitness)[self.open] if self.open.any() else np.zeros(1)
        return {
            "fitness": fitness.mean(),
            "gap": gaps.mean(),
            "solved": 100 * np.mean(gaps == 0),
            "f1": correct.sum() * self.per_credit,
        }

    def overview(self) -> dict[str, Any]:
        problems = self.problems
        climb = self.outcome(problems["climb"].to_numpy(), problems["climb_correct"].to_numpy())
        return {
            "problems": len(problems),
            "proven": int(problems["proven"].sum()),
            "variables": problems["variables"].mean(),
            "separable": bool(problems["separable"].all()),
            "optimum": self.best.mean(),
            "f1_at_optimum": self.optimum_f1,
            **{f"climb_{name}": value for name, value in climb.items()},
            "climb_evaluations": problems["climb_evaluations"].mean(),
        }

    def summary(self, run: list[Trial]) -> dict[str, Any]:
        """A row of `runs.csv`."""
        finals = _finals(run)
        outcome = self.outcome(finals[:, 2], finals[:, 3])
        return outcome | {
            "optimum": self.best.mean(),
            "proven": bool(self.problems["proven"].all()),
            "f1_at_optimum": self.optimum_f1,
            "search_error": self.optimum_f1 - outcome["f1"],
            "problems": len(run),
            "evaluations": sum(trial.evaluations for trial in run),
            "iterations": max(trial.iterations for trial in run),
            "best_iteration": int(finals[:, 1].max()),
            "evaluations_to_best": finals[:, 0].mean(),
            "seconds": sum(trial.seconds for trial in run),
            "cpu_seconds": sum(trial.cpu_seconds for trial in run),
        }

    def curves(self, run: list[Trial], axis: int, points: np.ndarray) -> np.ndarray:
        """(points, MEASURES): the best after that many evaluations (0) or iterations (1)."""
        trace = np.concatenate([trial.trace for trial in run])
        problem = np.repeat(np.arange(len(run)), [len(trial.trace) for trial in run])
        gaps, share = self.gaps(trace[:, 2], problem), self.open[problem] / max(self.open.sum(), 1)
        reached = 100 * (gaps[:, None] <= TARGETS).mean(axis=1)
        values = np.column_stack(
            [trace[:, 2] / len(run), trace[:, 3], gaps * share, reached * share]
        )
        first = np.diff(problem, prepend=-1) > 0
        gains = np.where(first[:, None], values, np.diff(values, axis=0, prepend=0))
        curves = np.zeros((len(points), len(MEASURES)))
        np.add.at(curves, np.searchsorted(points, trace[:, axis]), gains)
        curves = curves.cumsum(axis=0).round(10) * [1, self.per_credit, 1, 1]
        curves[points < trace[first, axis].max(), :3] = np.nan  # some problem has no solution yet
        return curves


def _finals(run: list[Trial]) -> np.ndarray:
    return np.stack([trial.trace[-1] for trial in run])


def _curves(ruler: Ruler, seeds: list[list[Trial]], budget: Limits) -> dict[str, Any]:
    """The columns of one optimiser's curves, and as `peaks` each seed's highest F1."""
    evaluations = max(trial.evaluations for run in seeds for trial in run)
    if budget == Limits(budget.max_evaluations):  # a search that ends early has still had it
        evaluations = budget.max_evaluations or evaluations
    iterations = max(max(trial.iterations for run in seeds for trial in run), 1)
    points = [np.append(CHECKPOINTS[top > CHECKPOINTS], top) for top in (evaluations, iterations)]
    points[0] = points[0][1:]
    values = np.stack(
        [
            np.concatenate([ruler.curves(run, axis, points[axis]) for axis in (0, 1)])
            for run in seeds
        ]
    )
    columns = {
        "peaks": np.fmax.reduce(values[:, len(points[0]) :, MEASURES.index("f1")], axis=1),
        "axis": np.repeat(["evaluations", "iterations"], [len(part) for part in points]),
        "at": np.concatenate(points),
    }
    for name, measure in zip(MEASURES, values.transpose(2, 0, 1), strict=True):
        columns |= {
            name: measure.mean(0),
            f"{name}_low": measure.min(0),
            f"{name}_high": measure.max(0),
        }
    return columns


def _scores(ruler: Ruler, seeds: list[list[Trial]]) -> dict[str, Any]:
    finals = np.stack([_finals(run) for run in seeds])
    gaps = np.mean([ruler.gaps(final[:, 2]) for final in finals], axis=0)
    return {
        "problem": ruler.problems["problem"],
        "variables": ruler.problems["variables"],
        "gap": np.where(ruler.open, gaps, np.nan),
        "correct": finals[:, :, 3].mean(axis=0),
        "cpu_seconds": np.median([[trial.cpu_seconds for trial in run] for run in seeds], axis=0),
    }


def _spread(seeds: list[list[Trial]]) -> dict[str, Any]:
    found = [
        trial.diversity for run in seeds for trial in run if np.isfinite(trial.diversity).any()
    ]
    mean = np.mean(found, axis=0) if found else np.nan
    return {"progress": np.linspace(0, 100, DIVERSITY_POINTS), "diversity": mean}
