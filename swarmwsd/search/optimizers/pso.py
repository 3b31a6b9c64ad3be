"""Particle swarm optimisation for candidates that have no order."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.state import State, evaluate, proceed
from swarmwsd.search.kernels.variation import blend, fittest, mutate, populate, remember, repeat
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class PSO(Optimizer):
    """A particle copies variables instead of adding a velocity.

    Each variable is taken from the particle's own best with probability `cognitive`, then from the
    swarm's best with probability `social`; what is left is inertia. Then about `mutations`
    variables are redrawn.
    """

    population: int = parameter(100, 1)
    cognitive: float = parameter(0.7, 0, 1)
    social: float = parameter(0.1, 0, 1)
    mutations: float = parameter(1.0, 0)

    def run(self, search: Search) -> None:
        n = self.population
        swarm = search.allocate(3, n)
        rate = np.full(n, self.mutations / len(search.sizes))
        scores = np.full((2, n), -np.inf)
        launch(_fly, search.state, swarm, scores, rate, self.cognitive, self.social)


def _fly(
    state: State,
    swarm: np.ndarray,
    scores: np.ndarray,
    rate: np.ndarray,
    cognitive: float,
    social: float,
) -> None:
    particles, memory, leaders = swarm[0], swarm[1], swarm[2]
    fitness, remembered = scores[0], scores[1]
    populate(state, particles, fitness)
    while proceed(state.ledger, particles):
        remember(particles, fitness, memory, remembered)
        repeat(memory[:, fittest(remembered)], leaders)
        blend(state.rng, memory, cognitive, particles)
        blend(state.rng, leaders, social, particles)
        mutate(state.rng, state.offsets, rate, particles)
        evaluate(state, particles, fitness)
