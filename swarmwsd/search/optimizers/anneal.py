"""Simulated annealing, scored incrementally."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import inlined, launch
from swarmwsd.search.kernels.rng import below, uniform
from swarmwsd.search.kernels.state import State, proceed, progress
from swarmwsd.search.kernels.walk import Walker, look, move, new_walker, place, settle
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits, parameter

_PROBES = 32
_QUENCH = 0.97


@dataclass(frozen=True)
class Anneal(Optimizer):
    """An iteration proposes one change to each variable, and accepts it by the Metropolis rule.

    The temperature falls geometrically from `hot` to `cold` as the budget is spent. Both are in
    units of the mean size of a move, measured at the start. The last 3% accepts no loss.
    """

    hot: float = parameter(0.6, 1e-9, 1e9)
    cold: float = parameter(0.08, 1e-9, 1e9)
    default_limits: ClassVar[Limits] = Limits(max_iterations=1000)

    def run(self, search: Search) -> None:
        start = search.first_population(1).astype(np.uint32).reshape(-1, 1)
        free = np.flatnonzero(search.sizes > 1)
        walker = new_walker(search.state)
        launch(_cool, search.state, walker, start.ravel(), start, free, self.hot, self.cold)


@inlined
def _propose(state: State, walker: Walker, i: int) -> int:
    """Look at a random other candidate of variable i, and return it; -1 once stopped."""
    low = state.offsets[i]
    s = low + below(state.rng, state.offsets[i + 1] - low - 1)
    s += s >= low + walker.x[i]
    return s if look(state, walker, s, s + 1, 1) else -1


def _cool(
    state: State,
    walker: Walker,
    start: np.ndarray,
    column: np.ndarray,
    free: np.ndarray,
    hot: float,
    cold: float,
) -> None:
    field, held = walker.field, walker.held
    place(state, walker, start)
    scale = 0.0
    for _ in range(_PROBES):
        s = _propose(state, walker, free[below(state.rng, len(free))])
        if s >= 0:
            scale += abs(field[s] - field[held[s]]) / _PROBES
    while proceed(state.ledger, column):
        spent = progress(state.ledger)
        temperature = scale * hot * (cold / hot) ** spent if spent < _QUENCH else 0.0
        for i in free:
            s = _propose(state, walker, i)
            if s < 0:
                break
            gain = field[s] - field[held[s]]
            if gain >= 0 or uniform(state.rng) < math.exp(gain / temperature):
                move(state, walker, s)
                if walker.fitness[0] >= state.ledger[0]["fitness"]:
                    settle(state, walker)
