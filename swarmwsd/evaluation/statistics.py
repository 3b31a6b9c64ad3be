"""Intervals, paired tests and calibration, on numpy alone.

Instances fall into a handful of outcomes (right, wrong, unanswered, partly right), so resampling
draws the count of each outcome, and its cost does not grow with the data set.
"""

from dataclasses import dataclass
from math import lgamma, log

import numpy as np
from numpy.typing import ArrayLike

from swarmwsd.errors import InputError
from swarmwsd.evaluation.scoring import Score

RESAMPLES = 10_000


@dataclass(frozen=True)
class Comparison:
    """Two systems on the same instances. `difference` is the first's F1 less the second's.

    `p_value` is a two-sided paired permutation test of that difference. `mcnemar` is the exact
    test on the instances that `only_first` or `only_second` gets wholly right.
    """

    difference: float
    interval: tuple[float, float]
    p_value: float
    mcnemar: float
    only_first: int
    only_second: int


def bootstrap_interval(
    credit: ArrayLike, *, level: float = 0.95, seed: int = 0
) -> tuple[float, float]:
    """The percentile interval of F1 over resampled instances.

    `credit` (n,) is as `credits` gives it, or booleans, for which F1 is accuracy in percent.
    """
    outcomes, counts = _outcomes(credit)
    return _interval(_f1(_resample(counts, seed) @ outcomes), level)


def compare(
    first: ArrayLike, second: ArrayLike, *, level: float = 0.95, seed: int = 0
) -> Comparison:
    """Test whether two systems' `credits` (n,), or booleans, differ by more than chance."""
    first, second = np.asarray(first, float), np.asarray(second, float)
    outcomes, counts = _outcomes(first, second)
    a, b = outcomes[:, :2], outcomes[:, 2:]
    difference = Score.of(first).f1 - Score.of(second).f1
    drawn = _resample(counts, seed)
    swapped = np.random.default_rng(seed).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    moved = swapped @ (b - a)
    chance = _f1(counts @ a + moved) - _f1(counts @ b - moved)
    as_large = int(np.sum(np.abs(chance) >= abs(difference) - 1e-9))
    right_a, right_b = first == 1, second == 1
    return Comparison(
        difference,
        _interval(_f1(drawn @ a) - _f1(drawn @ b), level),
        (as_large + 1) / (RESAMPLES + 1),
        mcnemar(right_a, right_b),
        int(np.sum(right_a & ~right_b)),
        int(np.sum(right_b & ~right_a)),
    )


def mcnemar(first: ArrayLike, second: ArrayLike) -> float:
    """The exact two-sided p-value for two systems that are right (n,) on the same instances."""
    first, second = np.asarray(first, bool), np.asarray(second, bool)
    _check_paired(first, second)
    n, wins = int(np.sum(first != second)), int(np.sum(first & ~second))
    ways = [
        lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) for k in range(min(wins, n - wins) + 1)
    ]
    return min(1.0, 2 * float(np.exp(np.logaddexp.reduce(ways) - n * log(2))))


def calibration_error(confidence: ArrayLike, right: ArrayLike, *, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy in equal bins."""
    confidence, right = np.asarray(confidence, float), np.asarray(right, float)
    _check_paired(confidence, right)
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / max(len(right), 1))


def _check_paired(*arrays: np.ndarray) -> None:
    if len({array.shape for array in arrays}) > 1:
        lengths = " and ".join(str(len(array)) for array in arrays)
        raise InputError(f"paired results must be equally long, not {lengths}")


def _outcomes(*systems: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows (k, 2 a system) of F1's numerator and denominator, and their counts."""
    credits = [np.asarray(credit, float) for credit in systems]
    _check_paired(*credits)
    columns = [part for c in credits for part in (200 * np.nan_to_num(c), 2.0 - np.isnan(c))]
    return np.unique(np.column_stack(columns), axis=0, return_counts=True)


def _resample(counts: np.ndarray, seed: int) -> np.ndarray:
    if not len(counts):
        return np.zeros((1, 0))
    return np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)


def _f1(sums: np.ndarray) -> np.ndarray:
    return sums[:, 0] / np.maximum(sums[:, 1], 1)


def _interval(values: np.ndarray, level: float) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return low, high
