"""Uniform random sampling, the baseline that every optimiser should beat."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.state import State, evaluate, proceed
from swarmwsd.search.kernels.variation import populate, randomize
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class Random(Optimizer):
    """Draw `population` fresh solutions an iteration."""

    population: int = parameter(100, 1)

    def run(self, search: Search) -> None:
        (samples,) = search.allocate(1, self.population)
        launch(_sample, search.state, samples, np.empty(self.population))


def _sample(state: State, samples: np.ndarray, fitness: np.ndarray) -> None:
    populate(state, samples, fitness)
    while proceed(state.ledger, samples):
        randomize(state.rng, state.offsets, samples)
        evaluate(state, samples, fitness)
