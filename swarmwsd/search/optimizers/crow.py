"""Crow search, with flights made of copied variables."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import below, uniform
from swarmwsd.search.kernels.state import State, copy, evaluate, proceed
from swarmwsd.search.kernels.variation import blend, gather, mutate, populate, remember
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class Crow(Optimizer):
    """Each crow flies from its own hiding place toward that of a random crow.

    It copies each variable with probability `flight` and redraws about `mutations`. With
    probability `awareness` it is noticed, and lands somewhere at random.
    """

    population: int = parameter(30, 1)
    flight: float = parameter(0.3, 0, 1)
    awareness: float = parameter(0.1, 0, 1)
    mutations: float = parameter(1.0, 0)

    def run(self, search: Search) -> None:
        n = self.population
        launch(
            _follow,
            search.state,
            search.allocate(3, n),
            np.full((3, n), -np.inf),
            np.empty(n, np.uint32),
            self.flight,
            self.awareness,
            self.mutations / len(search.sizes),
        )


def _follow(
    state: State,
    flock: np.ndarray,
    numbers: np.ndarray,
    followed: np.ndarray,
    flight: float,
    awareness: float,
    drift: float,
) -> None:
    crows, hides, goals = flock[0], flock[1], flock[2]
    fitness, remembered, rate = numbers[0], numbers[1], numbers[2]
    populate(state, crows, fitness)
    while proceed(state.ledger, crows):
        remember(crows, fitness, hides, remembered)
        for r in range(len(followed)):
            followed[r] = below(state.rng, len(followed))
            rate[r] = 1.0 if uniform(state.rng) < awareness else drift
        gather(hides, followed, goals)
        for i in range(len(crows)):
            copy(hides[i], crows[i])
        blend(state.rng, goals, flight, crows)
        mutate(state.rng, state.offsets, rate, crows)
        evaluate(state, crows, fitness)
