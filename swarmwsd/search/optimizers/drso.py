"""Discrete rat swarm optimisation, as published."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import bits, pick, reserve, sigmoid, uniform
from swarmwsd.search.kernels.state import State, proceed, progress
from swarmwsd.search.kernels.variation import (
    cross,
    fittest,
    populate,
    redraw,
    repeat,
)
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits, parameter

# sigmoid(C) for C on an even grid over [0, 2]: a look-up costs far less than an exponential.
_C_SHARES = np.array([sigmoid((k + 0.5) / 512) for k in range(1024)])


@dataclass(frozen=True)
class DRSO(Optimizer):
    """Each rat moves by Eq. 5 and 6, which costs six evaluations.

    P = (A ⊙ rat) ⊕ (C ⊙ (leader ⊖ rat)), then rat = leader ⊖ P. R in [1, 5] is drawn once a run,
    C in [0, 2] once a move, and A falls from R to 0 (Eq. 2).
    """

    population: int = parameter(350, 1)
    default_limits: ClassVar[Limits] = Limits(max_iterations=50)

    def run(self, search: Search) -> None:
        n = self.population
        rats, leaders, chase = search.allocate(3, n)
        (children,) = search.allocate(1, 2 * n)
        quota = np.empty(n, np.uint32)
        launch(_swarm, search.state, rats, leaders, chase, children, np.empty(2 * n), quota)


def _swarm(
    state: State,
    rats: np.ndarray,
    leaders: np.ndarray,
    chase: np.ndarray,
    children: np.ndarray,
    fitness: np.ndarray,
    quota: np.ndarray,
) -> None:
    d, n = rats.shape
    r_parameter = 1.0 + 4.0 * uniform(state.rng)
    populate(state, rats, fitness[:n])
    leading = -np.inf
    while proceed(state.ledger, rats):
        winner = fittest(fitness[:n])
        if fitness[winner] > leading:
            leading = fitness[winner]
            repeat(rats[:, winner], leaders)

        cross(state, leaders, rats, True, children, fitness, chase)
        base = reserve(state.rng, n)
        for r in range(n):
            quota[r] = int(_C_SHARES[pick(bits(base, r), len(_C_SHARES))] * d + 0.5)
        redraw(state.rng, state.offsets, quota, chase)

        a_share = sigmoid(r_parameter * (1.0 - progress(state.ledger)))  # Eq. 2 and 4
        for r in range(n):
            quota[r] = int(a_share * d + 0.5)
        redraw(state.rng, state.offsets, quota, rats)

        cross(state, rats, chase, False, children, fitness, chase)  # Eq. 5
        cross(state, leaders, chase, True, children, fitness, rats)  # Eq. 6
