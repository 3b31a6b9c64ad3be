"""Local searches that get past what stops coordinate ascent."""

from typing import NamedTuple

import numpy as np

from swarmwsd.search.kernels.jit import kernel
from swarmwsd.search.kernels.rng import below
from swarmwsd.search.kernels.state import ROUNDING, State, copy
from swarmwsd.search.kernels.walk import Walker, ascend, look, move, place, settle

GROUP_LIMIT = 64


class Scratch(NamedTuple):
    """Working memory of the local searches."""

    peak: np.ndarray  # (d,) the best solution of a tabu walk
    barred: np.ndarray  # (S,) the step until which each candidate is tabu
    pull: np.ndarray  # (S + 1,)
    group: np.ndarray  # (GROUP_LIMIT,) candidates
    gains: np.ndarray  # (GROUP_LIMIT,)


def new_scratch(walker: Walker) -> Scratch:
    """Allocate the working memory that goes with a walker."""
    return Scratch(
        np.empty_like(walker.x),
        np.empty(len(walker.held), np.int64),
        np.empty_like(walker.field),
        np.empty(GROUP_LIMIT, np.int64),
        np.empty(GROUP_LIMIT),
    )


@kernel
def tabu_walk(state: State, walker: Walker, scratch: Scratch, depth: int) -> None:
    """Take the best move that undoes no recent one, until `depth` steps find nothing better.

    The walker ends on the best solution of the walk.
    """
    field, held, barred = walker.field, walker.held, scratch.barred
    d, total = len(walker.x), len(held)
    for s in range(total):
        barred[s] = 0
    copy(walker.x, scratch.peak)
    peak, step, last = walker.fitness[0], 0, depth
    while step < last and look(state, walker, 0, total, total - d):
        step += 1
        winner, top, ties = -1, -1e300, 0
        for s in range(total):
            gain = field[s] - field[held[s]]
            if gain >= top and (
                barred[s] < step or walker.fitness[0] + gain > peak + ROUNDING * abs(peak)
            ):
                ties = ties + 1 if gain == top else 1
                if ties == 1 or below(state.rng, ties) == 0:
                    winner, top = s, gain
        if winner < 0:
            break
        barred[held[winner]] = step + 2 + d // 16 + below(state.rng, 4 + min(d, 8 + d // 16))
        move(state, walker, winner)
        if walker.fitness[0] > peak + ROUNDING * abs(peak):
            settle(state, walker)
            if walker.fitness[0] > peak + ROUNDING * abs(peak):
                copy(walker.x, scratch.peak)
                peak, last = walker.fitness[0], step + depth
    if place(state, walker, scratch.peak) and last > depth:
        ascend(state, walker)
