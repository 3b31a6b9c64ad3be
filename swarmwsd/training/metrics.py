"""How well a model labelled a set of examples."""

from dataclasses import dataclass

import numpy as np

TAIL = 10
"""A sense with fewer training rows than this is in the tail."""


@dataclass(frozen=True)
class Metrics:
    """Percentages. Precision and recall are macro averages; `tail_f1` is NaN with no tail.

    Macro averages run over the senses that are right or predicted at least once, as
    scikit-learn's do. Every example gets one answer, so `micro_f1` equals `accuracy`.
    """

    accuracy: float
    precision: float
    recall: float
    micro_f1: float
    macro_f1: float
    tail_f1: float


def per_sense(gold: np.ndarray, predicted: np.ndarray, senses: int) -> np.ndarray:
    """(3, senses): precision, recall and F1 in percent; NaN for a sense in neither array (n,)."""
    right, actual, answered = (
        np.bincount(rows, minlength=senses) for rows in (gold[gold == predicted], gold, predicted)
    )
    totals = np.stack([answered, actual, (answered + actual) / 2])
    return np.where(actual + answered > 0, 100 * right / np.maximum(totals, 0.5), np.nan)


def macro_f1(gold: np.ndarray, predicted: np.ndarray) -> float:
    """The mean F1 of the senses that occur, in percent."""
    return _mean(per_sense(gold, predicted, max(gold.max(), predicted.max()) + 1)[2])


def measure(gold: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> Metrics:
    """Compare inventory rows (n,). `counts` gives each sense's number of training rows."""
    precision, recall, f1 = per_sense(gold, predicted, len(counts))
    accuracy = _mean(100.0 * (gold == predicted))
    return Metrics(
        accuracy, _mean(precision), _mean(recall), accuracy, _mean(f1), _mean(f1[counts < TAIL])
    )


def _mean(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan
