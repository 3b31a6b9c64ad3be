"""Rank tests over problems: Friedman, then Wilcoxon for each pair with Holm's correction."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

ALPHA = 0.05
LEAST_PROBLEMS = 5
DECIMALS = 9  # sums in another order must not break ties


def blocks(scores: pd.DataFrame, measure: str = "gap") -> pd.DataFrame:
    """A row for each problem that has a gap, and a column for each optimiser."""
    table = scores[scores["gap"].notna()].pivot(
        index=["landscape", "problem"], columns="optimizer", values=measure
    )
    return table.reindex(columns=scores["optimizer"].unique()).astype(float).round(DECIMALS)


def mean_ranks(gaps: pd.DataFrame) -> pd.Series:
    """Each optimiser's rank, 1 for the smallest gap, averaged over the problems."""
    return gaps.rank(axis=1).mean()


def friedman(table: pd.DataFrame) -> tuple[float, float]:
    """The statistic and p-value; NaN with too few problems or fewer than three optimisers."""
    if len(table) < LEAST_PROBLEMS or table.shape[1] < 3:
        return np.nan, np.nan
    if not np.ptp(table.to_numpy(), axis=1).any():
        return 0.0, 1.0
    statistic, p_value = stats.friedmanchisquare(*table.to_numpy().T)
    return float(statistic), float(p_value)


def wilcoxon_holm(gaps: pd.DataFrame) -> pd.DataFrame:
    """For each pair: the problems that either wins, and the two-sided p-value after correction."""
    rows = []
    for first, second in combinations(mean_ranks(gaps).sort_values(kind="stable").index, 2):
        differences = (gaps[second] - gaps[first]).round(DECIMALS).to_numpy()
        unequal = differences[differences != 0]
        p_value = stats.wilcoxon(unequal).pvalue if len(unequal) else 1.0
        wins, losses = int((unequal > 0).sum()), int((unequal < 0).sum())
        rows.append((first, second, wins, len(gaps) - len(unequal), losses, p_value))
    pairs = pd.DataFrame(rows, columns=["first", "second", "wins", "ties", "losses", "p"])
    return pairs.assign(p=multipletests(pairs["p"], method="holm")[1])


def p_matrix(pairs: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The pairs' p-values as a symmetric table."""
    matrix = pd.DataFrame(1.0, index=names, columns=names)
    for first, second, p_value in zip(pairs["first"], pairs["second"], pairs["p"], strict=True):
        matrix.loc[first, second] = matrix.loc[second, first] = p_value
    return matrix
