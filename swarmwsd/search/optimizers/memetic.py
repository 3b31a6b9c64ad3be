"""The rat swarm, repaired so that it works on long documents and rugged landscapes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.improve import Scratch, new_scratch, tabu_walk
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import below, uniform
from swarmwsd.search.kernels.state import State, best_row, proceed
from swarmwsd.search.kernels.walk import Walker, ascend, informed_start, new_walker, place
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits, parameter


@dataclass(frozen=True)
class Memetic(Optimizer):
    """A few rats that cross with the leader, mutate, and then search locally."""

    population: int = parameter(4, 1)
    default_limits: ClassVar[Limits] = Limits(stagnation=3)

    def run(self, search: Search) -> None:
        walker = new_walker(search.state)
        search.proven = launch(
            _evolve,
            search.state,
            walker,
            new_scratch(walker),
            search.allocate(1, self.population)[0],
            np.empty(self.population),
            np.empty_like(walker.x),
            small=search.is_small,
        )


def _evolve(
    state: State,
    walker: Walker,
    scratch: Scratch,
    rats: np.ndarray,
    fitness: np.ndarray,
    child: np.ndarray,
) -> bool:
    d, n = rats.shape
    informed = informed_start(state, child)
    if place(state, walker, child) and informed and len(state.table) == 0:
        return True
    ascend(state, walker)
    for r in range(n):
        fitness[r] = -np.inf
        for i in range(d):
            rats[i, r] = walker.x[i]
    while proceed(state.ledger, rats):
        for r in range(n):
            leader = state.found[best_row(state)]
            share = uniform(state.rng) * min(1.0, 40 / d)
            for i in range(d):
                child[i] = leader[i] if below(state.rng, 2) else rats[i, r]
                if uniform(state.rng) < share:
                    child[i] = below(state.rng, state.offsets[i + 1] - state.offsets[i])
            if not place(state, walker, child):
                break
            ascend(state, walker)
            tabu_walk(state, walker, scratch, min(2 * d, 50))
            fitness[r] = walker.fitness[0]
            for i in range(d):
                rats[i, r] = walker.x[i]
    return False
