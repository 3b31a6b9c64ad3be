"""Harmony search, in its global-best form, which needs no order among candidates."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import bits, pick, reserve
from swarmwsd.search.kernels.state import State, evaluate, proceed
from swarmwsd.search.kernels.variation import blend, fittest, mutate, populate, repeat
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class Harmony(Optimizer):
    """Improvise `population` harmonies an iteration; each replaces the worst in memory if better.

    A variable comes from a random harmony in memory, or from the best with probability `pitch`.
    About `mutations` variables are drawn afresh: the memory considering rate is 1 - mutations / d.
    """

    population: int = parameter(100, 1)
    pitch: float = parameter(0.1, 0, 1)
    mutations: float = parameter(1.5, 0)

    def run(self, search: Search) -> None:
        n = self.population
        rate = np.full(n, self.mutations / len(search.sizes))
        launch(_improvise, search.state, search.allocate(3, n), np.empty((2, n)), rate, self.pitch)


def _improvise(
    state: State, harmonies: np.ndarray, scores: np.ndarray, rate: np.ndarray, pitch: float
) -> None:
    memory, fresh, leaders = harmonies[0], harmonies[1], harmonies[2]
    remembered, fitness = scores[0], scores[1]
    d, n = memory.shape
    populate(state, memory, remembered)
    while proceed(state.ledger, memory):
        for i in range(d):
            base = reserve(state.rng, n)
            for r in range(n):
                fresh[i, r] = memory[i, pick(bits(base, r), n)]
        repeat(memory[:, fittest(remembered)], leaders)
        blend(state.rng, leaders, pitch, fresh)
        mutate(state.rng, state.offsets, rate, fresh)
        evaluate(state, fresh, fitness)
        worst = -1
        for r in range(n):
            if worst < 0:
                worst = 0
                for m in range(n):
                    worst = m if remembered[m] < remembered[worst] else worst
            if fitness[r] > remembered[worst]:
                remembered[worst] = fitness[r]
                for i in range(d):
                    memory[i, worst] = fresh[i, r]
                worst = -1
