"""A generational genetic algorithm, with a fixed or a self-adaptive mutation rate."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import kernel, launch
from swarmwsd.search.kernels.rng import below, bits, pick, reserve, uniform
from swarmwsd.search.kernels.state import State, evaluate, proceed
from swarmwsd.search.kernels.variation import blend, fittest, gather, mutate, populate
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class GA(Optimizer):
    """Tournament selection, uniform crossover, mutation, and one elite.

    `mutations` is the expected number of variables redrawn in a child.
    """

    population: int = parameter(100, 2)
    tournament: int = parameter(2, 1, 1000)
    mutations: float = parameter(1.0, 0)

    def run(self, search: Search) -> None:
        self._breed(search, 0.0)

    def _breed(self, search: Search, adaptation: float) -> None:
        n = self.population
        launch(
            _evolve,
            search.state,
            search.allocate(3, n),
            np.empty(n),
            np.full((2, n), self.mutations / len(search.sizes)),
            np.empty(n, np.uint32),
            self.tournament,
            adaptation,
        )


@dataclass(frozen=True)
class AdaptiveGA(GA):
    """Each child inherits its mutation rate, times or over a factor of up to 1 + `adaptation`."""

    adaptation: float = parameter(0.3, 0, 100)

    def run(self, search: Search) -> None:
        self._breed(search, self.adaptation)


@kernel
def _select(rng: np.ndarray, fitness: np.ndarray, tournament: int, chosen: np.ndarray) -> None:
    n = len(fitness)
    for bout in range(tournament):
        base = reserve(rng, n)
        for r in range(n):
            rival = pick(bits(base, r), n)
            holder = chosen[r] if bout else rival
            chosen[r] = rival if fitness[rival] > fitness[holder] else holder


def _evolve(
    state: State,
    populations: np.ndarray,
    fitness: np.ndarray,
    rates: np.ndarray,
    chosen: np.ndarray,
    tournament: int,
    adaptation: float,
) -> None:
    parents, children, mates = populations[0], populations[1], populations[2]
    rate, inherited = rates[0], rates[1]
    d, n = parents.shape
    populate(state, parents, fitness)
    while proceed(state.ledger, parents):
        _select(state.rng, fitness, tournament, chosen)
        gather(parents, chosen, mates)
        _select(state.rng, fitness, tournament, chosen)
        gather(parents, chosen, children)
        if adaptation > 0:
            for r in range(n):
                factor = 1.0 + adaptation * uniform(state.rng)
                factor = factor if below(state.rng, 2) else 1.0 / factor
                # Without a floor, selection drives the rate to zero and the search halts.
                inherited[r] = min(max(rate[chosen[r]] * factor, 0.5 / d), 1.0)
            rate, inherited = inherited, rate
        blend(state.rng, mates, 0.5, children)
        mutate(state.rng, state.offsets, rate, children)
        elite = fittest(fitness)
        for i in range(d):
            children[i, 0] = parents[i, elite]
        evaluate(state, children, fitness)
        parents, children = children, parents
