"""The state of one search: the only place that counts evaluations and keeps the best solution.

Kernels hold a population as uint32 (d, n), one solution a column, so that their inner loops run
over the population and vectorise.
"""

from typing import NamedTuple

import numpy as np

from swarmwsd.search.kernels.jit import call_python, inlined, kernel

# Why a search stopped; 0 while it runs.
STOPS = ("finished", "evaluations", "iterations", "time", "target", "stagnation", "callback")
EVALUATIONS, ITERATIONS, TIME, TARGET, STAGNATION, CALLBACK = range(1, 7)

# What a kernel asks of Python. A positive request asks for the fitness of that many batch rows.
POLL, FLUSH, REPORT = 0, -1, -2

UNLIMITED = 2**62
ROUNDING = 1e-11  # relative noise of incremental scoring

_COUNTS = (
    "owner",  # id of the Search that serves requests
    "watched",  # whether to report each iteration
    "evaluations",
    "iterations",
    "next_poll",
    "pending",  # rows of `found` in use
    "stop",
    "max_evaluations",
    "max_iterations",
    "stagnation",
    "improved_at",
    "first_evaluation",  # where the current stage began
    "first_iteration",
    "period",  # iterations of one schedule when no budget sets its length, else 0
)
_VALUES = ("fitness", "target", "clock", "diversity")
LEDGER = np.dtype(
    [(name, np.int64) for name in _COUNTS] + [(name, float) for name in _VALUES], align=True
)


class State(NamedTuple):
    """What every kernel is given."""

    ledger: np.ndarray  # (1,) LEDGER
    rng: np.ndarray  # (1,) uint64
    offsets: np.ndarray  # (d + 1,) where each variable's candidates begin
    unary: np.ndarray  # (S,); empty for a Python fitness
    table: np.ndarray  # (S * S,) pairwise terms; empty if there are none
    starts: np.ndarray  # (m, d) starting points, best first
    found: np.ndarray  # (k, d) recent best solutions
    found_at: np.ndarray  # (k, 3) their evaluation, iteration and fitness
    batch: np.ndarray  # (b, d) solutions for a Python fitness; empty otherwise
    values: np.ndarray  # (b,) its answers


@kernel
def copy(source: np.ndarray, destination: np.ndarray) -> None:
    """Copy a vector; slice assignment would allocate."""
    for i in range(len(source)):
        destination[i] = source[i]


@kernel
def best_row(state: State) -> int:
    """The row of `found` that holds the best solution so far."""
    return state.ledger[0]["pending"] - 1


@inlined
def spend(ledger: np.ndarray, count: int) -> bool:
    """Charge `count` evaluations, or stop the search if they cannot all be paid."""
    book = ledger[0]
    if book["evaluations"] >= book["next_poll"]:
        call_python(book["owner"], POLL)
    if book["stop"] == 0 and book["evaluations"] + count > book["max_evaluations"]:
        book["stop"] = EVALUATIONS
    if book["stop"] != 0:
        return False
    book["evaluations"] += count
    return True


@kernel
def offer(state: State, solution: np.ndarray, fitness: float, evaluation: int) -> None:
    """Keep a solution that is at least as good as the best; only real gains enter the trace."""
    book = state.ledger[0]
    if fitness < book["fitness"]:
        return
    if fitness - book["fitness"] > ROUNDING * abs(fitness):
        if book["pending"] == len(state.found):
            call_python(book["owner"], FLUSH)
        state.found_at[book["pending"], 0] = evaluation
        state.found_at[book["pending"], 1] = book["iterations"]
        book["pending"] += 1
        book["improved_at"] = book["iterations"]
    row = book["pending"] - 1
    for i in range(len(solution)):
        state.found[row, i] = solution[i]
    state.found_at[row, 2] = book["fitness"] = fitness
    if fitness >= book["target"]:
        book["stop"] = TARGET


@kernel
def sum_tables(state: State, population: np.ndarray, count: int, out: np.ndarray) -> None:
    """Add up the unary and pairwise terms of the first `count` columns."""
    d, offsets, width = len(population), state.offsets, np.uint64(len(state.unary))
    for r in range(count):
        out[r] = 0.0
    for i in range(d):
        mine, unary = population[i], state.unary[offsets[i] :]
        for r in range(count):
            out[r] += unary[mine[r]]
        if len(state.table) == 0:
            continue
        rows = state.table[offsets[i] * len(state.unary) :]
        rest = d - (d - i - 1) % 4
        for j in range(i + 1, rest, 4):  # four variables a pass halves the memory traffic
            xa, xb, xc, xd = population[j], population[j + 1], population[j + 2], population[j + 3]
            a, b = rows[offsets[j] :], rows[offsets[j + 1] :]
            c, e = rows[offsets[j + 2] :], rows[offsets[j + 3] :]
            for r in range(count):
                row = mine[r] * width
                out[r] += (np.float64(a[row + xa[r]]) + b[row + xb[r]]) + (
                    np.float64(c[row + xc[r]]) + e[row + xd[r]]
                )
        for j in range(rest, d):
            xa, a = population[j], rows[offsets[j] :]
            for r in range(count):
                out[r] += a[mine[r] * width + xa[r]]


@kernel
def evaluate(state: State, population: np.ndarray, out: np.ndarray) -> None:
    """Score the columns of `population`. Those that the budget cannot pay for get -inf."""
    book = state.ledger[0]
    before = book["evaluations"]
    count = min(len(out), max(1, book["max_evaluations"] - before))
    if not spend(state.ledger, count):
        count = 0
    if len(state.batch):
        for first in range(0, count, len(state.batch)):
            rows = min(len(state.batch), count - first)
            for r in range(rows):
                for i in range(len(population)):
                    state.batch[r, i] = population[i, first + r]
            call_python(book["owner"], rows)
            copy(state.values[:rows], out[first:])
    else:
        sum_tables(state, population, count, out)
    record = book["fitness"]
    for r in range(count):
        if out[r] > record:
            record = out[r]
            offer(state, population[:, r], record, before + r + 1)
    for r in range(count, len(out)):
        out[r] = -np.inf


@kernel
def diversity(population: np.ndarray) -> float:
    """The share of variables on which neighbouring members differ."""
    d, n = population.shape
    different = 0
    for i in range(d):
        for r in range(n - 1):
            different += population[i, r] != population[i, r + 1]
    return different / max(1, d * (n - 1))


@kernel
def proceed(ledger: np.ndarray, population: np.ndarray) -> bool:
    """Close the current iteration, and open the next unless a stopping rule holds."""
    book = ledger[0]
    if book["watched"]:
        book["diversity"] = diversity(population)
        call_python(book["owner"], REPORT)
    elif book["iterations"] % 1024 == 1023:
        call_python(book["owner"], POLL)
    if book["stop"] == 0:
        if book["evaluations"] >= book["max_evaluations"]:
            book["stop"] = EVALUATIONS
        elif book["iterations"] >= book["max_iterations"]:
            book["stop"] = ITERATIONS
        elif book["iterations"] - book["improved_at"] >= book["stagnation"]:
            book["stop"] = STAGNATION
        else:
            book["iterations"] += 1
    return book["stop"] == 0


@kernel
def progress(ledger: np.ndarray) -> float:
    """How much of the tightest budget is spent, from 0 to 1; schedules follow it."""
    book = ledger[0]
    done = book["iterations"] - book["first_iteration"]
    if book["period"]:
        return ((done - 1) % book["period"] + 1) / book["period"]
    spent = book["evaluations"] - book["first_evaluation"]
    return max(
        done / max(1, book["max_iterations"] - book["first_iteration"]),
        spent / max(1, book["max_evaluations"] - book["first_evaluation"]),
        book["clock"],
    )
