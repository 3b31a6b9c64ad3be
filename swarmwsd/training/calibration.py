"""Turning logits into honest probabilities, and moving each sense's decision threshold."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from swarmwsd.training.examples import Examples
from swarmwsd.training.metrics import macro_f1

_SHIFTS = (0.5, -0.5, 1.0, -1.0, 2.0, -2.0)
_FEWEST = 3


class Calibration(NamedTuple):
    """`logits / temperature + offsets`, where `offsets` (senses,) holds the thresholds."""

    temperature: float
    offsets: np.ndarray

    def log_probabilities(self, logits: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(n, k), over each example's candidate `rows`; minus infinity in the padding."""
        scores = logits.astype(np.float64) / self.temperature + self.offsets[rows]
        return log_softmax(np.where(rows < 0, -np.inf, scores), axis=1)


def fit_temperature(logits: np.ndarray, held_out: Examples, senses: int) -> Calibration:
    """The temperature under which the right senses are likeliest (Guo et al., 2017).

    A weak pull toward 1 keeps a few examples that are all right from giving certainty.
    """
    gold, offsets = held_out.gold, np.zeros(senses)

    def loss(exponent: float) -> float:
        scaled = Calibration(np.exp(exponent), offsets).log_probabilities(logits, held_out.rows)
        return exponent**2 - scaled[gold].sum()

    return Calibration(float(np.exp(minimize_scalar(loss, bounds=(-5, 5)).x)), offsets)


def fit_thresholds(logits: np.ndarray, held_out: Examples, start: Calibration) -> Calibration:
    """Shift one sense at a time, by the least amount that most raises macro-F1.

    A sense with fewer than three held-out examples is left alone.
    """
    scores, offsets = start.log_probabilities(logits, held_out.rows), start.offsets.copy()
    predicted = held_out.choose(scores)
    for sense in np.flatnonzero(np.bincount(held_out.senses) >= _FEWEST):
        at = np.flatnonzero((held_out.rows == sense).any(1))
        rivals, best = held_out.take(at), macro_f1(held_out.senses, predicted)
        own, trial = rivals.rows == sense, predicted.copy()
        kept = 0.0
        for shift in _SHIFTS:
            trial[at] = rivals.choose(scores[at] + shift * own)
            if (value := macro_f1(held_out.senses, trial)) > best + 1e-9:
                best, kept, predicted = value, shift, trial.copy()
        scores[at] += kept * own
        offsets[sense] += kept
    return start._replace(offsets=offsets)
