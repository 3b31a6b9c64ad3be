"""What a search returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Improvements:
    """Each new best solution of a search, in order: k rows, the last of which is the result."""

    evaluations: np.ndarray  # (k,) the evaluation that found it, from 1
    iterations: np.ndarray  # (k,) the iteration that found it; 0 is the first population
    fitness: np.ndarray  # (k,)
    solutions: np.ndarray  # (k, d)

    def at_evaluations(self, budgets: ArrayLike) -> np.ndarray:
        """The row that was best after each budget; row 0 for a budget too small for any."""
        return np.maximum(np.searchsorted(self.evaluations, budgets, side="right") - 1, 0)

    def at_iterations(self, iterations: ArrayLike) -> np.ndarray:
        """The row that was best at the end of each of these iterations."""
        return np.maximum(np.searchsorted(self.iterations, iterations, side="right") - 1, 0)


@dataclass(frozen=True, eq=False)
class Result:
    """The best solution that a search saw, and how it got there."""

    best: np.ndarray  # (d,) int64
    fitness: float
    evaluations: int
    iterations: int
    proven: bool  # no solution is better
    stop: str  # finished, evaluations, iterations, time, target, stagnation or callback
    seconds: float
    improvements: Improvements
    diversity: np.ndarray | None  # (iterations + 1,) if asked for

    @property
    def trace(self) -> np.ndarray:
        """The best fitness at the end of each iteration, (iterations + 1,)."""
        rows = self.improvements.at_iterations(np.arange(self.iterations + 1))
        return self.improvements.fitness[rows]


@dataclass(frozen=True, eq=False)
class Progress:
    """What a callback is told at the end of each iteration."""

    best: np.ndarray
    fitness: float
    evaluations: int
    iterations: int
    seconds: float
    diversity: float
