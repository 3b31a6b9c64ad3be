"""A search in progress: the Python side of the kernels' state, and what an optimiser works with."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from swarmwsd.errors import InputError, LimitError
from swarmwsd.search.kernels import state as core
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.kernels.variation import as_columns
from swarmwsd.search.objectives import (
    FunctionObjective,
    PairwiseObjective,
    check_population,
    check_sizes,
)
from swarmwsd.search.result import Improvements, Progress, Result
from swarmwsd.search.settings import Limits

if TYPE_CHECKING:
    from swarmwsd.search.optimizers import Optimizer

MAX_POPULATION_CELLS = 200_000_000

_NO_UNARY, _NO_TABLE = np.frombuffer(b"", np.float64), np.frombuffer(b"", np.float32)
_NO_BATCH, _NO_VALUES = np.empty((0, 0), np.int64), np.empty(0)
_NO_POPULATION = np.empty((0, 0), np.uint32)
_NO_LIMITS = Limits()


def _new_state(objective: PairwiseObjective | FunctionObjective, seed: int) -> core.State:
    """Lay out a problem for the kernels, with a random stream drawn from the seed and content."""
    d = len(objective.sizes)
    content = hashlib.blake2b(b"%d:" % seed + objective.sizes.tobytes(), digest_size=8)
    unary, table, batch, values = _NO_UNARY, _NO_TABLE, _NO_BATCH, _NO_VALUES
    if isinstance(objective, PairwiseObjective):
        offsets, unary = objective.offsets, objective.unary
        content.update(unary.tobytes())
        if objective.pairwise is not None and d > 1:
            table = objective.pairwise.ravel()
            content.update(table[offsets[1] : offsets[-1]].astype(np.float64).tobytes())  # one row
    else:
        offsets = check_sizes(objective.sizes)[1]
        rows = min(4096, 1 + 2**22 // (d + 1))
        batch, values = np.empty((rows, d), np.int64), np.empty(rows)
    return core.State(
        ledger=np.zeros(1, core.LEDGER),
        rng=np.frombuffer(bytearray(content.digest()), np.uint64),
        offsets=offsets,
        unary=unary,
        table=table,
        starts=np.empty((0, d), np.uint32),
        found=np.empty((32, d), np.uint32),
        found_at=np.empty((32, 3)),
        batch=batch,
        values=values,
    )


class Search:
    """One problem, one evaluation counter, one random stream and the best solution so far.

    An optimiser written in Python needs only this loop:

        fitness = search.evaluate(population := search.first_population(50))
        while search.proceed(population):
            ...  # vary the population with search.rng, and evaluate it
    """

    def __init__(
        self,
        objective: PairwiseObjective | FunctionObjective,
        *,
        seed: int,
        target: float = math.inf,
        callback: Callable[[Progress], Any] | None = None,
        diversity: bool = False,
    ) -> None:
        self.objective = objective
        self.sizes = objective.sizes
        self.state = _new_state(objective, seed)
        self.limits = _NO_LIMITS
        self.proven = False
        self._callback = callback
        self._diversity: list[float] | None = [] if diversity else None
        self._reported = -1
        self._flushed: list[tuple[np.ndarray, np.ndarray]] = []
        self._began = self._polled = time.perf_counter()
        self.stage_origin = (0, 0, self._began)  # evaluations, iterations and clock at `run`
        self._seconds = math.inf
        self._poll_every = 16
        book = self._book = self.state.ledger[0]
        book["owner"] = id(self)
        book["watched"] = diversity or callback is not None
        book["fitness"] = -math.inf
        book["target"] = target - 1e-9 * abs(target) if math.isfinite(target) else target
        book["max_evaluations"] = book["next_poll"] = core.UNLIMITED

    @cached_property
    def rng(self) -> np.random.Generator:
        """A NumPy generator on this problem's stream."""
        return np.random.default_rng(self.state.rng.tolist())

    @property
    def best(self) -> np.ndarray:
        """The best solution so far, (d,)."""
        return self.state.found[core.best_row(self.state)].astype(np.int64)

    @property
    def fitness(self) -> float:
        """Its fitness; -inf before the first evaluation."""
        return float(self._book["fitness"])

    @property
    def evaluations(self) -> int:
        """Evaluations spent."""
        return int(self._book["evaluations"])

    @property
    def iterations(self) -> int:
        """The number of the current iteration; 0 until `proceed` is first called."""
        return int(self._book["iterations"])

    @property
    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return float(core.progress(self.state.ledger))

    @property
    def stop(self) -> str | None:
        """The rule that has stopped the search, if any has."""
        return core.STOPS[self._book["stop"]] if self._book["stop"] else None

    @property
    def is_small(self) -> bool:
        """Whether a default local search ends sooner than Numba loads; see `kernels.jit`."""
        return 0 < len(self.state.unary) <= 150 and self.limits == _NO_LIMITS

    def first_population(self, size: int) -> np.ndarray:
        """The starting points, then random solutions: int (size, d)."""
        population = self.rng.integers(self.sizes, size=(size, len(self.sizes)))
        population[: len(self.state.starts)] = self.state.starts[:size]
        return population

    def evaluate(self, population: ArrayLike) -> np.ndarray:
        """Score and count a population (n, d). Rows past the end of the budget get -inf."""
        columns = self._columns(population)
        fitness = np.empty(columns.shape[1])
        launch(core.evaluate, self.state, columns, fitness)
        return fitness

    def proceed(self, population: ArrayLike | None = None) -> bool:
        """Begin the next iteration, or return False. The population gives the diversity."""
        if population is None or not self._book["watched"]:
            return bool(core.proceed(self.state.ledger, _NO_POPULATION))
        return bool(launch(core.proceed, self.state.ledger, self._columns(population)))

    def _columns(self, population: ArrayLike) -> np.ndarray:
        return as_columns(check_population(population, self.sizes, "population"))

    def submit(self, solution: np.ndarray) -> bool:
        """Score and count one solution (d,) without a kernel. False if the budget is spent."""
        paid = core.spend(self.state.ledger, 1)
        if paid:
            core.offer(self.state, solution, self.objective(solution)[0], self.evaluations)
        return paid

    def shuffled_candidates(self) -> np.ndarray:
        """Each variable's values in random order, end to end, (S,)."""
        return np.concatenate([self.rng.permutation(size) for size in self.sizes])

    def allocate(self, count: int, size: int) -> np.ndarray:
        """Room for `count` populations of `size` as the kernels hold them, (count, d, size)."""
        if count * size * (len(self.sizes) + 4) > MAX_POPULATION_CELLS:
            raise LimitError(
                f"a population of {size:,} with {len(self.sizes):,} variables needs more than "
                f"{MAX_POPULATION_CELLS * 4 // 10**6} MB; choose a smaller population"
            )
        return np.zeros((count, len(self.sizes), size), np.uint32)

    def start_from(self, starts: np.ndarray) -> None:
        """Make these solutions (m, d), best first, the starting points of what runs next."""
        self.state = self.state._replace(starts=np.array(starts, np.uint32, order="C"))

    def run(self, optimizer: "Optimizer", limits: Limits, start: np.ndarray | None = None) -> None:
        """Run an optimiser until `limits`, counted from now, or its own if none are given."""
        self.limits = limits
        if not limits.budgeted and limits.stagnation is None:
            limits = optimizer.default_limits
        book, evaluations, iterations = self._book, self.evaluations, self.iterations
        book["stop"] = book["clock"] = 0
        book["first_evaluation"] = evaluations
        book["first_iteration"] = book["improved_at"] = iterations
        book["max_evaluations"] = _after(evaluations, limits.max_evaluations)
        book["max_iterations"] = _after(iterations, limits.max_iterations)
        book["stagnation"] = _after(0, limits.stagnation)
        book["period"] = 0 if limits.budgeted else optimizer.default_limits.max_iterations or 50
        self.stage_origin = (evaluations, iterations, time.perf_counter())
        self._seconds = math.inf if limits.max_seconds is None else limits.max_seconds
        self._poll_every = 100_000 if limits.max_seconds is None else 1
        book["next_poll"] = evaluations + self._poll_every
        if self.state.offsets[-1] == len(self.sizes):  # there is only one solution
            self.submit(self.sizes - 1)
            self.proven = True
            return
        if start is not None:
            self.start_from(start[np.argsort(-self.evaluate(start), kind="stable")])
        if not book["stop"]:
            optimizer.run(self)

    @contextmanager
    def early_stop(self, stagnation: int) -> Iterator[None]:
        """Let a warm-up end after `stagnation` idle iterations without ending the search."""
        before, self._book["stagnation"] = self._book["stagnation"], stagnation
        yield
        self._book["stagnation"] = before
        if self._book["stop"] in (core.STAGNATION, core.ITERATIONS):
            self._book["stop"] = 0

    def serve(self, request: int) -> None:
        """Answer a kernel's request; see `kernels.state`."""
        state = self.state
        if request > 0 and isinstance(self.objective, FunctionObjective):
            state.values[:request] = self.objective.score(state.batch[:request])
        elif request == core.FLUSH:
            self._flushed.append((state.found.copy(), state.found_at.copy()))
            self._book["pending"] = 0
        elif request == core.REPORT:
            self._report()
        else:
            self._poll()

    def _poll(self) -> None:
        """Read the clock. Being back in Python also lets Ctrl-C through."""
        now, book = time.perf_counter(), self._book
        if now - self._polled < min(0.05, self._seconds / 500):
            self._poll_every = min(2 * self._poll_every, 2**32)
        else:
            self._poll_every = max(1, self._poll_every // 2)
        self._polled = now
        book["next_poll"] = book["evaluations"] + self._poll_every
        elapsed = now - self.stage_origin[2]
        book["clock"] = elapsed / self._seconds if elapsed < self._seconds else 1.0
        if elapsed >= self._seconds and not book["stop"]:
            book["stop"] = core.TIME

    def _report(self) -> None:
        book = self._book
        if self._reported == book["iterations"] or not book["pending"]:
            return
        self._reported = self.iterations
        spread = float(book["diversity"])
        if self._diversity is not None:
            self._diversity.append(spread)
        if self._callback is not None:
            seconds = time.perf_counter() - self._began
            now = Progress(
                self.best, self.fitness, self.evaluations, self.iterations, seconds, spread
            )
            if self._callback(now) and not book["stop"]:
                book["stop"] = core.CALLBACK

    def result(self) -> Result:
        """Close the books."""
        pending = self._book["pending"]
        if not pending:
            raise InputError("the optimiser ended without calling search.evaluate")
        stop = self.stop or "finished"
        if self._book["watched"]:
            self._report()
        solutions, at = self.state.found[:pending], self.state.found_at[:pending]
        if self._flushed:
            solutions = np.concatenate([rows for rows, _ in self._flushed] + [solutions])
            at = np.concatenate([rows for _, rows in self._flushed] + [at])
        when = at[:, :2].astype(np.int64)
        return Result(
            best=self.best,
            fitness=self.fitness,
            evaluations=self.evaluations,
            iterations=self.iterations,
            proven=self.proven,
            stop=stop,
            seconds=time.perf_counter() - self._began,
            improvements=Improvements(when[:, 0], when[:, 1], at[:, 2], solutions.astype(np.int32)),
            diversity=None if self._diversity is None else np.array(self._diversity),
        )


def _after(spent: int, allowed: int | None) -> int:
    return core.UNLIMITED if allowed is None else min(core.UNLIMITED, spent + allowed)
