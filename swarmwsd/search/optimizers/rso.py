"""The original, continuous rat swarm optimiser, with positions rounded to candidates."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.rng import bits, fraction, reserve, uniform
from swarmwsd.search.kernels.state import State, copy, evaluate, proceed, progress
from swarmwsd.search.kernels.variation import fittest, populate
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import parameter


@dataclass(frozen=True)
class RSO(Optimizer):
    """Each rat moves by Eq. 1 to 3: P = A rat + C (leader - rat), then rat = |leader - P|.

    These moves drift toward the ends of each axis, so the candidates are put on it in random order.
    """

    population: int = parameter(100, 1)

    def run(self, search: Search) -> None:
        (rats,) = search.allocate(1, self.population)
        order = search.shuffled_candidates()
        positions, leader = np.empty(rats.shape), np.empty(len(rats))
        launch(_chase, search.state, rats, positions, leader, np.empty(self.population), order)


def _chase(
    state: State,
    rats: np.ndarray,
    positions: np.ndarray,
    leader: np.ndarray,
    fitness: np.ndarray,
    order: np.ndarray,
) -> None:
    d, n = rats.shape
    r_parameter = 1.0 + 4.0 * uniform(state.rng)
    populate(state, rats, fitness)
    for i in range(d):
        for s in range(state.offsets[i], state.offsets[i + 1]):
            for r in range(n):
                if rats[i, r] == order[s]:
                    positions[i, r] = s - state.offsets[i]
    leading = -np.inf
    while proceed(state.ledger, rats):
        winner = fittest(fitness)
        if fitness[winner] > leading:
            leading = fitness[winner]
            copy(positions[:, winner], leader)
        a = r_parameter * (1.0 - progress(state.ledger))  # Eq. 2
        for i in range(d):
            axis, base = order[state.offsets[i] : state.offsets[i + 1]], reserve(state.rng, n)
            for r in range(n):
                c = 2.0 * fraction(bits(base, r))
                p = a * positions[i, r] + c * (leader[i] - positions[i, r])  # Eq. 1
                positions[i, r] = min(abs(leader[i] - p), len(axis) - 1.0)  # Eq. 3
                rats[i, r] = axis[np.uint32(positions[i, r] + 0.5)]
        evaluate(state, rats, fitness)
