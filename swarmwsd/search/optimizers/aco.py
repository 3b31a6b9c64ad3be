"""Ant colony optimisation: a MAX-MIN ant system with pheromone on each candidate."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import bits, fraction, reserve
from swarmwsd.search.kernels.state import State, evaluate, proceed
from swarmwsd.search.kernels.variation import fittest, populate
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class ACO(Optimizer):
    """Ants choose candidates in proportion to pheromone, and the iteration's best ant lays more.

    The lower bound on pheromone is set so that, once the trails have converged, an ant still
    chooses about `mutations` variables at random.
    """

    population: int = parameter(50, 1)
    evaporation: float = parameter(0.05, 0, 1)
    mutations: float = parameter(2.0, 0)

    def run(self, search: Search) -> None:
        (ants,) = search.allocate(1, self.population)
        trails = np.repeat(1 / search.sizes, search.sizes)
        floor = min(1.0, self.mutations / len(search.sizes))
        numbers = np.empty((2, self.population))
        launch(_forage, search.state, ants, numbers, trails, self.evaporation, floor)


def _forage(
    state: State,
    ants: np.ndarray,
    numbers: np.ndarray,
    trails: np.ndarray,
    evaporation: float,
    floor: float,
) -> None:
    fitness, draws = numbers[0], numbers[1]
    d, n = ants.shape
    populate(state, ants, fitness)
    while proceed(state.ledger, ants):
        winner = fittest(fitness)
        for i in range(d):
            trail, choices = trails[state.offsets[i] : state.offsets[i + 1]], ants[i]
            least, total = floor / len(trail), 0.0
            for s in range(len(trail)):
                laid = evaporation if s == choices[winner] else 0.0
                trail[s] = max((1.0 - evaporation) * trail[s] + laid, least)
                total += trail[s]
            base = reserve(state.rng, n)
            for r in range(n):
                draws[r], choices[r] = fraction(bits(base, r)) * total, 0
            reached = 0.0
            for s in range(len(trail) - 1):
                reached += trail[s]
                for r in range(n):
                    choices[r] += np.uint32(draws[r] >= reached)
        evaluate(state, ants, fitness)
