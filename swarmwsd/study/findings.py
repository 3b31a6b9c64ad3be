"""What a study shows, in words: easy landscapes, baselines that win, and the best settings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from swarmwsd.study.results import Results

if TYPE_CHECKING:
    from pandas import DataFrame

BASELINES = ("random", "ascent", "anneal")
CLIMB = "one climb"
EASY = 90.0
"""A landscape is easy if one coordinate ascent solves this percentage of its problems."""
_SAME = 1e-9


def means(results: Results) -> "DataFrame":
    """The runs, averaged over seeds, with the standard deviations of F1 and the gap."""
    keys = ["landscape", "data", "model", "optimizer", "development"]
    groups = results.runs.drop(columns="seed").groupby(keys, sort=False)
    return groups.mean().join(groups[["f1", "gap"]].std().add_suffix("_sd")).reset_index()


def difficulty(landscape: Any) -> str:
    """`separable`, `easy` or `rugged`, for a row of `Results.landscapes`."""
    if landscape["separable"]:
        return "separable"
    return "easy" if landscape["climb_solved"] >= EASY else "rugged"


def against_baselines(results: Results) -> list[dict[str, Any]]:
    """For each landscape, the best plain baseline and the other optimisers that it beats.

    One coordinate ascent is always among the baselines, whether or not the grid lists any.
    """
    families = {label: entrant.family for label, entrant in results.study.optimizers.items()}
    rows = []
    for label, group in means(results).groupby("landscape", sort=False):
        gaps = dict(zip(group["optimizer"], group["gap"], strict=True))
        plain = {CLIMB: results.landscapes.at[label, "climb_gap"]}
        plain |= {name: gap for name, gap in gaps.items() if families[name] in BASELINES}
        swarms = {n: gap for n, gap in gaps.items() if families[n] not in (*BASELINES, "exact")}
        if swarms:
            baseline, swarm = min(plain, key=plain.__getitem__), min(swarms, key=swarms.__getitem__)
            rows.append(
                {
                    "landscape": label,
                    "baseline": baseline,
                    "baseline_gap": plain[baseline],
                    "swarm": swarm,
                    "swarm_gap": swarms[swarm],
                    "beaten": [n for n, gap in swarms.items() if gap > plain[baseline] + _SAME],
                    "all_beaten": swarms[swarm] > plain[baseline] + _SAME,
                }
            )
    return rows


def development_ranking(results: Results) -> "DataFrame":
    """Each fitness and optimiser on the development landscapes, if there are any, best first.

    The order is by mean F1, then gap, then evaluations to the best solution. Generated problems
    have no F1, and count only when no text is marked for development.
    """
    table = means(results)
    table = table[table["development"]]
    if table["f1"].notna().any():
        table = table[table["f1"].notna()]
    measures = ["f1", "gap", "evaluations_to_best"]
    table = table.groupby(["model", "optimizer"], sort=False)[measures].mean().round(9)
    return table.sort_values(measures, ascending=[False, True, True], kind="stable").reset_index()


def findings(results: Results) -> list[str]:
    """The sentences that head every report."""
    landscapes = results.landscapes
    kinds = landscapes.apply(difficulty, axis=1)
    found = []
    if names := list(kinds.index[kinds == "separable"]):
        found.append(
            f"Separable: {_listed(names, len(kinds))}. Each variable's best value is "
            "the optimum, so no search is needed and no optimiser can do better."
        )
    if names := list(kinds.index[kinds == "easy"]):
        solved = int(landscapes.loc[names, "climb_solved"].min())
        share = "all" if solved == 100 else f"at least {solved}%"
        found.append(
            f"Easy: {_listed(names, len(kinds))}. One coordinate ascent solves {share} of the "
            "problems, so a good result there says little about an optimiser."
        )
    found += _baseline_findings(against_baselines(results))
    found += _error_findings(means(results).dropna(subset="f1"))
    if unproven := int((landscapes["problems"] - landscapes["proven"]).sum()):
        found.append(
            f"For {unproven:,} of {landscapes['problems'].sum():,} problems the optimum is not "
            "proven: gaps are measured to the best-known value, and may be too small."
        )
    if results.study.budget.max_evaluations is None:
        used = means(results).groupby("landscape")["evaluations"].agg(lambda e: e.max() / e.min())
        if used.max() > 1.05:
            found.append(
                "The budget is not in evaluations, and some optimisers spent up to "
                f"{round(used.max(), 1):,g} times as many as others."
            )
    if len(ranking := development_ranking(results)):
        best = ranking.iloc[0]
        chosen = " with ".join(filter(None, [best["model"], best["optimizer"]]))
        found.append(f"Best on development data: {chosen}.")
    return found


def _baseline_findings(rows: list[dict[str, Any]]) -> list[str]:
    found = []
    if names := [row["landscape"] for row in rows if row["all_beaten"]]:
        found.append(
            "A plain baseline beats every swarm or evolutionary optimiser on "
            f"{_listed(names, len(rows))}."
        )
    partly = [row for row in rows if row["beaten"] and not row["all_beaten"]]
    if beaten := list(dict.fromkeys(name for row in partly for name in row["beaten"])):
        found.append(
            f"A plain baseline beats {', '.join(beaten)} on at least one "
            f"{'other ' * bool(names)}landscape."
        )
    if ahead := [
        row["landscape"] for row in rows if row["swarm_gap"] < row["baseline_gap"] - _SAME
    ]:
        found.append(
            "The best swarm or evolutionary optimiser has a lower mean gap than every plain "
            f"baseline on {_listed(ahead, len(rows))}."
        )
    elif len(names) < len(rows):
        found.append("No optimiser beats the plain baselines on any landscape.")
    return found


def _error_findings(table: "DataFrame") -> list[str]:
    if table.empty:
        return []
    found = [
        f"Model error: F1 at the optimum is {_span(table['f1_at_optimum'])}; only a better fitness "
        f"raises that. Search error, the F1 lost by missing the optimum, is "
        f"{_span(table['search_error'])} points."
    ]
    if table["search_error"].min() <= -0.05:
        found.append(
            "A negative search error means that a solution of lower or equal fitness had more "
            "right senses. That is luck or a flaw of the fitness, not better search."
        )
    return found


def _span(values: Any) -> str:
    low, high = f"{values.min():z.1f}", f"{values.max():z.1f}"
    return low if low == high else f"{low} to {high}"


def _listed(names: Sequence[str], total: int) -> str:
    if len(names) == total > 1:
        return f"all {total} landscapes"
    return "; ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
