"""Coordinate ascent."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import below
from swarmwsd.search.kernels.state import State, proceed
from swarmwsd.search.kernels.walk import Walker, ascend, informed_start, new_walker, place
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits


@dataclass(frozen=True)
class Ascent(Optimizer):
    """Climb from the informed start; each further iteration climbs from a random solution."""

    default_limits: ClassVar[Limits] = Limits(max_iterations=1)

    def run(self, search: Search) -> None:
        start = np.empty((len(search.sizes), 1), np.uint32)
        small = search.is_small
        search.proven = launch(
            _climb, search.state, new_walker(search.state), start.ravel(), start, small=small
        )


def _climb(state: State, walker: Walker, start: np.ndarray, column: np.ndarray) -> bool:
    informed = informed_start(state, start)
    if place(state, walker, start) and informed and len(state.table) == 0:
        return True
    climbed = False
    while proceed(state.ledger, column):
        if climbed:
            for i in range(len(start)):
                start[i] = below(state.rng, state.offsets[i + 1] - state.offsets[i])
            place(state, walker, start)
        ascend(state, walker)
        climbed = True
    return False
