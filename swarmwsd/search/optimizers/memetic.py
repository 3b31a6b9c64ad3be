"""The rat swarm, repaired so that it works on long documents and rugged landscapes."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.improve import Scratch, new_scratch, regroup, tabu_walk
from swarmwsd.search.kernels.jit import kernel, launch
from swarmwsd.search.kernels.rng import below, uniform
from swarmwsd.search.kernels.state import ROUNDING, State, proceed
from swarmwsd.search.kernels.variation import fittest
from swarmwsd.search.kernels.walk import Walker, ascend, informed_start, new_walker, place
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits, parameter


@dataclass(frozen=True)
class Memetic(Optimizer):
    """A few rats that cross with their leader, mutate, and then search locally.

    The first leader is the informed start, climbed and regrouped. A rat's move redraws up to
    `reach` variables, and `reach` more for each iteration without a gain. Its tabu walk gives up
    after a number of idle steps that doubles each iteration, up to `depth` times the number of
    variables. After `restart` iterations without a gain the rats scatter.
    """

    population: int = parameter(4, 1)
    reach: int = parameter(16, 1, 10**9)
    depth: float = parameter(4.0, 0, 10**6)
    restart: int = parameter(10, 1, 10**9)
    default_limits: ClassVar[Limits] = Limits(stagnation=4)

    def run(self, search: Search) -> None:
        walker = new_walker(search.state)
        deepest = int(self.depth * len(walker.x))
        if (budget := search.limits.max_evaluations) is not None:
            # A tabu step costs a whole neighbourhood, so a small budget is better spent on ascent.
            deepest = min(deepest, budget // (1000 * len(walker.held)))
        search.proven = launch(
            _evolve,
            search.state,
            walker,
            new_scratch(walker),
            search.allocate(1, self.population)[0],
            np.empty(self.population),
            np.empty_like(walker.x),
            self.reach,
            deepest,
            self.restart,
            small=search.is_small and self.population <= 8,
        )


@kernel
def _admit(walker: Walker, rats: np.ndarray, fitness: np.ndarray, r: int) -> None:
    """Move rat r to the walker if that is better, and no rat is already there."""
    found = walker.fitness[0]
    for other in fitness:
        if abs(other - found) <= ROUNDING * abs(found):
            return
    if found > fitness[r]:
        fitness[r] = found
        for i in range(len(rats)):
            rats[i, r] = walker.x[i]


def _evolve(
    state: State,
    walker: Walker,
    scratch: Scratch,
    rats: np.ndarray,
    fitness: np.ndarray,
    child: np.ndarray,
    reach: int,
    deepest: int,
    restart: int,
) -> bool:
    """Search until stopped, and return whether the result is proven optimal."""
    d, n = rats.shape
    coupled = len(state.table) > 0
    informed = informed_start(state, child)
    if place(state, walker, child) and informed and not coupled:
        return True
    ascend(state, walker)
    if coupled:
        regroup(state, walker, scratch)
    for r in range(n):
        fitness[r] = walker.fitness[0] if r == 0 else -np.inf
        for i in range(d):
            rats[i, r] = walker.x[i]

    idle, depth, grouping = 0, 4, coupled
    while proceed(state.ledger, rats):
        idle, depth = idle + 1, min(2 * depth, deepest)
        scatter = idle > restart
        if scatter:
            idle = 1
            for r in range(n):
                fitness[r] = -np.inf
        for r in range(n):
            leader = fittest(fitness)
            share = 1.0 if scatter else uniform(state.rng) * reach * idle / d
            for i in range(d):
                if uniform(state.rng) < share:
                    child[i] = below(state.rng, state.offsets[i + 1] - state.offsets[i])
                else:
                    child[i] = rats[i, leader if below(state.rng, 2) else r]
            if not place(state, walker, child):
                break
            ascend(state, walker)
            tabu_walk(state, walker, scratch, depth)
            if walker.fitness[0] - fitness[leader] > ROUNDING * abs(walker.fitness[0]):
                idle = min(idle, 1)
                ascend(state, walker)  # draws lots among tied candidates
                grouping = grouping and regroup(state, walker, scratch)
            _admit(walker, rats, fitness, r)
    return False
