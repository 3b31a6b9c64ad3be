"""Operators on whole populations, uint32 (d, n)."""

import numpy as np

from swarmwsd.search.kernels.jit import kernel
from swarmwsd.search.kernels.rng import bits, fraction, pick, reserve
from swarmwsd.search.kernels.state import State, evaluate


def as_columns(rows: np.ndarray) -> np.ndarray:
    """Copy a population (n, d) into the kernels' layout."""
    return np.array(rows.T, np.uint32, order="C")


def as_rows(columns: np.ndarray) -> np.ndarray:
    """Copy a population out of the kernels' layout, as int64 (n, d)."""
    return np.array(columns.T, np.int64, order="C")


@kernel
def randomize(rng: np.ndarray, offsets: np.ndarray, population: np.ndarray) -> None:
    """Fill a population with uniformly random solutions."""
    d, n = population.shape
    for i in range(d):
        base, size = reserve(rng, n), offsets[i + 1] - offsets[i]
        for r in range(n):
            population[i, r] = pick(bits(base, r), size)


@kernel
def populate(state: State, population: np.ndarray, fitness: np.ndarray) -> None:
    """Make and score a first population: the starting points, then random solutions."""
    randomize(state.rng, state.offsets, population)
    for r in range(min(len(state.starts), len(fitness))):
        for i in range(len(population)):
            population[i, r] = state.starts[r, i]
    evaluate(state, population, fitness)


@kernel
def fittest(fitness: np.ndarray) -> int:
    """The index of the first highest value."""
    winner = 0
    for r in range(len(fitness)):
        if fitness[r] > fitness[winner]:
            winner = r
    return winner


@kernel
def repeat(solution: np.ndarray, population: np.ndarray) -> None:
    """Make every column a copy of one solution."""
    for i in range(len(solution)):
        value = solution[i]
        for r in range(population.shape[1]):
            population[i, r] = value


@kernel
def cross(
    state: State,
    a: np.ndarray,
    b: np.ndarray,
    interleave: bool,
    children: np.ndarray,
    fitness: np.ndarray,
    out: np.ndarray,
) -> None:
    """Score both children of each pair, (d, 2n), and keep the fitter in `out` and `fitness[:n]`.

    The first child takes the first half of its variables from `a`, or the even ones if
    `interleave`. `out` may be `a` or `b`.
    """
    d, n = a.shape
    for i in range(d):
        straight = i % 2 == 0 if interleave else i < d // 2
        one, other = (a[i], b[i]) if straight else (b[i], a[i])
        first, second = children[i], children[i, n:]
        for r in range(n):
            first[r], second[r] = one[r], other[r]
    evaluate(state, children, fitness)
    rival = fitness[n:]
    for i in range(d):
        first, second, kept = children[i], children[i, n:], out[i]
        for r in range(n):
            holder, challenger = first[r], second[r]
            kept[r] = challenger if rival[r] > fitness[r] else holder
    for r in range(n):
        fitness[r] = max(fitness[r], rival[r])


@kernel
def redraw(rng: np.ndarray, offsets: np.ndarray, quota: np.ndarray, population: np.ndarray) -> None:
    """Redraw exactly `quota[r]` random variables of each column; this uses up `quota`, uint32."""
    d, n = population.shape
    for i in range(d):
        base, size, row = reserve(rng, n), offsets[i + 1] - offsets[i], population[i]
        for r in range(n):
            word = bits(base, r)
            chosen = pick(word >> np.uint64(32), d - i) < quota[r]  # selection sampling
            old, new = row[r], pick(word, size)
            row[r] = new if chosen else old
            quota[r] -= np.uint32(chosen)


@kernel
def mutate(rng: np.ndarray, offsets: np.ndarray, rate: np.ndarray, population: np.ndarray) -> None:
    """Redraw each variable of column r with probability `rate[r]`."""
    d, n = population.shape
    for i in range(d):
        base, size, row = reserve(rng, n), offsets[i + 1] - offsets[i], population[i]
        for r in range(n):
            word = bits(base, r)
            old, new = row[r], pick(word, size)
            row[r] = new if fraction(word) < rate[r] else old


@kernel
def blend(rng: np.ndarray, donors: np.ndarray, share: float, population: np.ndarray) -> None:
    """Uniform crossover in place: take each variable from the donor with probability `share`."""
    d, n = population.shape
    for i in range(d):
        base, row, donor = reserve(rng, n), population[i], donors[i]
        for r in range(n):
            old, new = row[r], donor[r]
            row[r] = new if fraction(bits(base, r)) < share else old


@kernel
def gather(population: np.ndarray, chosen: np.ndarray, out: np.ndarray) -> None:
    """Copy the `chosen` columns to `out`."""
    for i in range(len(population)):
        row, copied = population[i], out[i]
        for r in range(len(chosen)):
            copied[r] = row[chosen[r]]


@kernel
def remember(
    population: np.ndarray, fitness: np.ndarray, memory: np.ndarray, remembered: np.ndarray
) -> None:
    """Replace each column of `memory` that the same column of `population` equals or beats."""
    for r in range(len(fitness)):
        if fitness[r] >= remembered[r]:
            remembered[r] = fitness[r]
            for i in range(len(population)):
                memory[i, r] = population[i, r]
