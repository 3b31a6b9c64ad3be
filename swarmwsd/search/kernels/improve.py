"""Local searches that get past what stops coordinate ascent."""

from typing import NamedTuple

import numpy as np

from swarmwsd.search.kernels.jit import kernel
from swarmwsd.search.kernels.rng import below
from swarmwsd.search.kernels.state import ROUNDING, State, copy, spend
from swarmwsd.search.kernels.walk import Walker, ascend, look, move, place, settle

_MOST_PASSES = 8
_SEEDS = 3  # how many of a variable's best alternatives may lead a group
_FOLLOW = 0.4  # a follower is pulled at least this share of the strongest pull
_CREDIT = 0.3  # the share of its pull that a group is allowed for what the others may add


class Scratch(NamedTuple):
    """Working memory of the local searches."""

    peak: np.ndarray  # (d,) the best solution of a tabu walk
    barred: np.ndarray  # (S,) the step until which each candidate is tabu
    pull: np.ndarray  # (S + 1,) how one move would change the field; the last entry is +inf
    group: np.ndarray  # (d,) candidates that may move together
    gains: np.ndarray  # (d,) what each of them would gain


def new_scratch(walker: Walker) -> Scratch:
    """Allocate the working memory that goes with a walker."""
    d, total = len(walker.x), len(walker.held)
    return Scratch(
        np.empty(d, np.uint32),
        np.empty(total, np.int64),
        np.empty(total + 1),
        np.empty(d, np.int64),
        np.empty(d),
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
        needed = peak + ROUNDING * abs(peak) - walker.fitness[0]
        winner, top, ties = -1, -1e308, 0
        for s in range(total):
            gain = field[s] - field[held[s]]
            if gain >= top and (barred[s] < step or gain > needed):
                ties = ties + 1 if gain == top else 1
                if ties == 1 or below(state.rng, ties) == 0:
                    winner, top = s, gain
        if winner < 0:
            break
        barred[held[winner]] = step + 2 + d // 36 + below(state.rng, 5 + d // 14)
        move(state, walker, winner)
        if top > needed:
            settle(state, walker)
            if walker.fitness[0] > peak:
                copy(walker.x, scratch.peak)
                peak, last = walker.fitness[0], step + depth
    place(state, walker, scratch.peak)


@kernel
def _recruit(state: State, walker: Walker, scratch: Scratch, seed: int) -> int:
    """List `seed` and the moves that it makes most attractive, one a variable; return how many.

    A group that gains has a member whose own gain, plus half its pull on the rest, is positive.
    Only that member needs to lead it, so for other seeds the answer is 0.
    """
    field, held, pull, total = walker.field, walker.held, scratch.pull, len(walker.held)
    group, gains = scratch.group, scratch.gains
    new, old = state.table[seed * total :], state.table[held[seed] * total :]
    for s in range(total):
        pull[s] = np.float64(new[s]) - np.float64(old[s])
    own = np.int64(walker.variable[seed])
    for s in range(state.offsets[own], state.offsets[own + 1]):
        pull[s] = 0.0
    pull[total], strongest = np.inf, 0.0
    for s in range(total):
        strongest = max(strongest, pull[s] - pull[held[s]])
    group[0], gains[0], count = seed, field[seed] - field[held[seed]], 1
    for s in range(total):
        if pull[s] - pull[held[s]] > _FOLLOW * strongest:
            if held[s] != held[group[count - 1]]:
                count += 1
            elif pull[s] < pull[group[count - 1]]:
                continue
            group[count - 1], gains[count - 1] = s, field[s] - field[held[s]]
    promise = gains[0]
    for s in group[1:count]:
        promise += (1 + _CREDIT) * (pull[s] - pull[held[s]]) / 2
    return count if promise > 0 else 0


@kernel
def _order(state: State, walker: Walker, scratch: Scratch, count: int) -> int:
    """Order a group greedily; return the length of its best prefix, or 0 if none is promising."""
    group, gains, held, total = scratch.group, scratch.gains, walker.held, len(walker.held)
    gained, record, length, led, bound = 0.0, 0.0, 0, 0.0, 0.0
    for m in range(count):
        if not spend(state.ledger, count - m):
            break
        gained += gains[m]
        if m > 0 and gained + _CREDIT * led * m > record:
            record, length = gained + _CREDIT * led * m, m + 1
        new, old = state.table[group[m] * total :], state.table[held[group[m]] * total :]
        mean = 0.0
        for k in range(m + 1, count):
            s, t = group[k], held[group[k]]
            attraction = np.float64(new[s]) - new[t] - old[s] + old[t]
            mean += attraction / (count - m - 1)
            gains[k] += attraction
            if gains[k] > gains[m + 1]:
                group[k], group[m + 1] = group[m + 1], group[k]
                gains[k], gains[m + 1] = gains[m + 1], gains[k]
        led = mean if m == 0 else led
        bound += mean
        if m > 3 and bound < _FOLLOW * led * m:  # the followers do not attract each other
            break
    return length


@kernel
def regroup(state: State, walker: Walker, scratch: Scratch) -> bool:
    """Move tightly coupled variables together, where no one of them would move alone.

    The uses of one word in a document are such a group. Each promising group is moved and the
    rest may follow; a loss is undone. Returns whether it gained. For tables only.
    It takes at most a quarter of the budget left, and nothing if that cannot pay for one pass.
    """
    field, held, total = walker.field, walker.held, len(walker.held)
    book, cost = state.ledger[0], total - len(walker.x)
    allowance = (book["max_evaluations"] - book["evaluations"]) // 4
    if allowance < _SEEDS * len(walker.x) * cost:
        return False
    last = book["evaluations"] + allowance
    gained, seed, left = False, below(state.rng, total), total
    for _ in range(_MOST_PASSES * total):
        if left == 0 or book["evaluations"] > last:
            break
        seed, left = (seed + 1) % total, left - 1
        i, better = np.int64(walker.variable[seed]), 0
        for s in range(state.offsets[i], state.offsets[i + 1]):
            better += held[s] < total and field[s] > field[seed]
        if held[seed] == total or better >= _SEEDS:
            continue
        if not spend(state.ledger, cost):
            break
        length = _order(state, walker, scratch, _recruit(state, walker, scratch, seed))
        if length:
            before = walker.fitness[0]
            copy(walker.x, scratch.peak)
            for m in range(length):
                move(state, walker, scratch.group[m])
            ascend(state, walker)
            if walker.fitness[0] - before > ROUNDING * abs(before):
                gained, left = True, total
            else:
                place(state, walker, scratch.peak)
    return gained
