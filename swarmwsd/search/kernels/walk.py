"""One solution that changes a variable at a time, scored incrementally.

`field[s] - field[t]` is what the fitness gains when a variable changes from candidate t to s. With
tables, a move keeps the whole field true in O(S). With a Python fitness, `look` fills the part that
is about to be read. Either way, each neighbour looked at costs one evaluation.
"""

from typing import Any, NamedTuple

import numpy as np

from swarmwsd.search.kernels.jit import call_python, inlined, kernel
from swarmwsd.search.kernels.rng import below
from swarmwsd.search.kernels.state import ROUNDING, State, copy, offer, spend


class Walker(NamedTuple):
    """A solution and the scores of its neighbours."""

    x: np.ndarray  # (d,) uint32
    fitness: np.ndarray  # (1,); NaN until first placed
    field: np.ndarray  # (S + 1,); the last entry is +inf
    held: np.ndarray  # (S,) the candidate that s would replace; S if s itself is chosen
    variable: np.ndarray  # (S,) the variable of each candidate


def new_walker(state: State) -> Walker:
    """Allocate a walker; `place` must be its first move."""
    total = int(state.offsets[-1])
    return Walker(
        np.empty(len(state.offsets) - 1, np.uint32),
        np.array([np.nan]),
        np.empty(total + 1),
        np.empty(total, np.uint32),
        np.empty(total, np.uint32),
    )


@kernel
def _shift(field: np.ndarray, new: np.ndarray, old: np.ndarray, weight: float) -> None:
    for s in range(len(field)):
        field[s] += np.float64(new[s]) - weight * np.float64(old[s])


@inlined
def _assign(state: State, walker: Walker, i: int, candidate: int, weight: float) -> None:
    low, high, total = state.offsets[i], state.offsets[i + 1], len(walker.held)
    if len(state.table):
        new, old = state.table[candidate * total :], state.table[(low + walker.x[i]) * total :]
        _shift(walker.field[:low], new, old, weight)
        _shift(walker.field[high:total], new[high:], old[high:], weight)
    walker.x[i] = candidate - low
    for s in range(low, high):
        walker.held[s] = total if s == candidate else candidate


@inlined
def move(state: State, walker: Walker, candidate: int) -> None:
    """Step to a neighbour that has been looked at."""
    if len(state.batch):
        walker.fitness[0] = walker.field[candidate]
    else:
        walker.fitness[0] += walker.field[candidate] - walker.field[walker.held[candidate]]
    i: Any = np.int64(walker.variable[candidate])
    _assign(state, walker, i, candidate, 1.0)


@kernel
def settle(state: State, walker: Walker) -> None:
    """Offer the walker's solution, with the rounding errors of its moves taken out."""
    if len(state.batch) == 0:
        twice = 0.0
        for i in range(len(walker.x)):
            s = state.offsets[i] + walker.x[i]
            twice += state.unary[s] + walker.field[s]
        walker.fitness[0] = twice / 2
    offer(state, walker.x, walker.fitness[0], state.ledger[0]["evaluations"])


@kernel
def place(state: State, walker: Walker, solution: np.ndarray) -> bool:
    """Jump to any solution, for one evaluation. False if the search has stopped."""
    if not spend(state.ledger, 1):
        return False
    first = np.isnan(walker.fitness[0])
    if first:
        copy(state.unary, walker.field)
        walker.field[len(walker.held)] = np.inf
        for i in range(len(solution)):
            walker.x[i] = solution[i]
            for s in range(state.offsets[i], state.offsets[i + 1]):
                walker.variable[s] = i
    for i in range(len(solution)):
        if first or solution[i] != walker.x[i]:
            _assign(state, walker, i, state.offsets[i] + solution[i], 0.0 if first else 1.0)
    if len(state.batch):
        copy(solution, state.batch[0])
        call_python(state.ledger[0]["owner"], 1)
        walker.fitness[0] = state.values[0]
    settle(state, walker)
    return True


@kernel
def _ask_neighbours(state: State, walker: Walker, low: int, high: int, count: int) -> None:
    book = state.ledger[0]
    evaluation = book["evaluations"] - count
    for first in range(low, high, len(state.batch)):
        last, rows = min(high, first + len(state.batch)), 0
        for s in range(first, last):
            if walker.held[s] < len(walker.held):
                i = walker.variable[s]
                copy(walker.x, state.batch[rows])
                state.batch[rows, i] = s - state.offsets[i]
                walker.field[walker.held[s]] = walker.fitness[0]
                rows += 1
        if rows:
            call_python(book["owner"], rows)
        rows = 0
        for s in range(first, last):
            if walker.held[s] < len(walker.held):
                walker.field[s] = state.values[rows]
                evaluation += 1
                if walker.field[s] > book["fitness"]:
                    offer(state, state.batch[rows], walker.field[s], evaluation)
                rows += 1


@inlined
def look(state: State, walker: Walker, low: int, high: int, count: int) -> bool:
    """Pay for and score the `count` neighbours among candidates low to high. False once stopped."""
    if not spend(state.ledger, count):
        return False
    if len(state.batch):
        _ask_neighbours(state, walker, low, high, count)
    return True


@kernel
def highest(rng: np.ndarray, scores: np.ndarray, low: int, high: int) -> int:
    """The index of the highest score from low to high; ties are drawn by lot."""
    winner, ties = low, 1
    for s in range(low + 1, high):
        if scores[s] > scores[winner]:
            winner, ties = s, 1
        elif scores[s] == scores[winner]:
            ties += 1
            if below(rng, ties) == 0:
                winner = s
    return winner


@kernel
def informed_start(state: State, solution: np.ndarray) -> bool:
    """Choose where to begin: the best starting point, else the best unary terms, else at random.

    Reading the unary terms costs what one sweep of `ascend` does. Returns whether they were read.
    """
    if len(state.starts):
        copy(state.starts[0], solution)
        return False
    book = state.ledger[0]
    cost = state.offsets[-1] - len(solution)
    informed = len(state.unary) > 0 and book["evaluations"] + cost < book["max_evaluations"]
    if informed:
        book["evaluations"] += cost
        book["next_poll"] += cost
    for i in range(len(solution)):
        low, high = state.offsets[i], state.offsets[i + 1]
        if informed:
            solution[i] = highest(state.rng, state.unary, low, high) - low
        else:
            solution[i] = below(state.rng, high - low)
    return informed


@kernel
def ascend(state: State, walker: Walker) -> None:
    """Give each variable in turn its best candidate, until a whole sweep gains nothing."""
    d = len(walker.x)
    i = below(state.rng, d)
    while state.ledger[0]["stop"] == 0:
        before = walker.fitness[0]
        for _ in range(d):
            i = i + 1 if i + 1 < d else 0
            low, high = state.offsets[i], state.offsets[i + 1]
            if high - low > 1 and look(state, walker, low, high, high - low - 1):
                winner = highest(state.rng, walker.field, low, high)
                if winner != low + walker.x[i]:
                    move(state, walker, winner)
        settle(state, walker)
        if walker.fitness[0] - before <= ROUNDING * abs(before):
            return
