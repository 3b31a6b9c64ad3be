"""What to maximise: tables of unary and pairwise terms, or any Python function."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from swarmwsd.errors import InputError, LimitError

MAX_CANDIDATES = 10_000_000
MAX_SPREAD = 1e12  # of the largest pairwise term over the typical one


class Objective(Protocol):
    """A fitness over d variables, where variable i takes a value in `range(sizes[i])`."""

    sizes: np.ndarray

    def __call__(self, population: np.ndarray, /) -> np.ndarray:
        """Score a population, int (n, d) -> float (n,)."""


def _as_array(values: ArrayLike, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must be a regular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold numbers, not {values!r:.60}")
    return array


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.setflags(write=False)
    return view


def check_sizes(sizes: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes, int64 (d,), and where each variable's candidates begin, (d + 1,)."""
    array = _as_array(sizes, "sizes")
    if array.ndim != 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < 1)):
        raise InputError(f"sizes must list a whole number >= 1 for each variable: {sizes!r:.80}")
    array = array.astype(np.int64)
    offsets = np.zeros(len(array) + 1, np.int64)
    array.cumsum(out=offsets[1:])
    if not 0 <= offsets[-1] <= MAX_CANDIDATES:
        raise LimitError(f"sizes add up to more than {MAX_CANDIDATES:,} candidates")
    return _read_only(array), _read_only(offsets)


def check_population(population: ArrayLike, sizes: np.ndarray, name: str) -> np.ndarray:
    """Return one solution (d,) or several (n, d) as int64 (n, d), all within range."""
    array = np.atleast_2d(_as_array(population, name))
    if array.ndim != 2 or array.shape[1] != len(sizes):
        raise InputError(f"{name} must have shape (n, {len(sizes)}), not {np.shape(population)}")
    if array.size and array.dtype.kind == "f":
        raise InputError(f"{name} must hold whole numbers, not {array.dtype}")
    outside = (array < 0) | (array >= sizes)
    if outside.any():
        row, i = np.argwhere(outside)[0]
        raise InputError(
            f"{name} gives variable {i} the value {array[row, i]}; it takes 0 to {sizes[i] - 1}"
        )
    return array.astype(np.int64, copy=False)


def check_fitness(values: Any, population: np.ndarray) -> np.ndarray:
    """Return what a Python fitness answered as finite floats (n,), or name what is wrong."""
    array = _as_array(values, "what the fitness function returns")
    if array.shape != (len(population),):
        raise InputError(
            f"the fitness function returned shape {array.shape} for {len(population)} solutions; "
            f"expected shape ({len(population)},). For a function of one solution, use "
            "FunctionObjective(function, sizes, batch=False)"
        )
    finite = np.isfinite(array)
    if not finite.all():
        row = finite.argmin()
        raise InputError(
            f"the fitness function returned {'NaN' if np.isnan(array[row]) else array[row]} for "
            f"{population[row].tolist()!s:.200}; give forbidden solutions a finite penalty"
        )
    return array.astype(np.float64, copy=False)


class FunctionObjective:
    """A Python fitness: int (n, d) -> (n,), or with `batch=False`, (d,) -> float."""

    def __init__(
        self, function: Callable[[np.ndarray], Any], sizes: ArrayLike, *, batch: bool = True
    ) -> None:
        if not callable(function):
            raise InputError("FunctionObjective takes the function first, then the sizes")
        self.function = function
        self.batch = batch
        self.sizes, _ = check_sizes(sizes)

    def __call__(self, population: ArrayLike, /) -> np.ndarray:
        """Score a population, int (n, d) -> float (n,)."""
        return self.score(check_population(population, self.sizes, "population"))

    def score(self, population: np.ndarray) -> np.ndarray:
        """Score int64 (n, d) known to be in range. The function gets a copy, to keep or change."""
        given = population.copy()
        values = self.function(given) if self.batch else [self.function(x) for x in given]
        return check_fitness(values, population)


class PairwiseObjective:
    """fitness(x) = sum_i unary[x_i] + sum_{i<j} pairwise[x_i, x_j].

    The candidates of all variables are numbered end to end, S = sum(sizes) of them. `unary` is
    (S,). `pairwise` is symmetric (S, S), or None for a separable problem; its blocks within one
    variable are ignored. A C-ordered float32 or float64 table is not copied, so leave it unchanged.
    """

    def __init__(self, sizes: ArrayLike, unary: ArrayLike, pairwise: ArrayLike | None = None):
        self.sizes, self.offsets = check_sizes(sizes)
        total = int(self.offsets[-1])
        self.unary = _read_only(_as_array(unary, "unary").astype(np.float64))
        if self.unary.shape != (total,):
            raise InputError(
                f"unary must have shape ({total},), the sum of sizes, not {self.unary.shape}"
            )
        if not np.isfinite(self.unary).all():
            raise InputError(f"unary[{np.isfinite(self.unary).argmin()}] is NaN or infinite")
        self.pairwise = None if pairwise is None else self._check_table(pairwise, total)

    def _check_table(self, pairwise: ArrayLike, total: int) -> np.ndarray:
        table = _as_array(pairwise, "pairwise")
        if table.shape != (total, total):
            raise InputError(f"pairwise must have shape ({total}, {total}), not {table.shape}")
        table = np.ascontiguousarray(table, np.float32 if table.dtype == np.float32 else np.float64)
        if total == 0 or _looks_sound(table):
            return _read_only(table)
        table = table.copy()
        for low, high in zip(self.offsets[:-1], self.offsets[1:], strict=True):
            table[low:high, low:high] = 0
        if not np.isfinite(table).all():
            s, t = np.argwhere(~np.isfinite(table))[0]
            raise InputError(f"pairwise[{s}, {t}] is NaN or infinite; use a finite penalty")
        size = np.abs(table)
        typical = float(np.median(size[size > 0])) if size.any() else 0.0
        if float(size.max()) > MAX_SPREAD * typical:
            raise InputError(
                f"pairwise holds a term of size {size.max():g}, which would round away its typical "
                f"term, {typical:g}; use a smaller penalty"
            )
        uneven = np.abs(table - table.T) > 1e-5 * (size + typical)
        if uneven.any():
            s, t = np.unravel_index(uneven.argmax(), uneven.shape)
            raise InputError(
                f"pairwise must be symmetric, but [{s}, {t}] is {table[s, t]:g} and [{t}, {s}] is "
                f"{table[t, s]:g}; for a table with one triangle filled, pass table + table.T"
            )
        return _read_only(table)

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpickled arrays would be writable, which Numba compiles as another type.
        return type(self), (self.sizes, self.unary, self.pairwise)

    @property
    def separable(self) -> bool:
        """Whether each variable can be chosen alone."""
        return self.pairwise is None or len(self.sizes) < 2

    def __call__(self, population: ArrayLike, /) -> np.ndarray:
        """Score a population, int (n, d) -> float (n,), outside any search and its budget."""
        chosen = check_population(population, self.sizes, "population") + self.offsets[:-1]
        fitness = self.unary[chosen].sum(axis=1)
        if self.pairwise is not None:
            for i in range(len(self.sizes) - 1):
                fitness += self.pairwise[chosen[:, i, None], chosen[:, i + 1 :]].sum(1, np.float64)
        return fitness


def as_objective(objective: Objective) -> PairwiseObjective | FunctionObjective:
    """Return one of the two kinds that the engine runs, wrapping a user's own class."""
    if isinstance(objective, PairwiseObjective | FunctionObjective):
        return objective
    if not (callable(objective) and hasattr(objective, "sizes")):
        raise InputError(
            "objective must be a PairwiseObjective or FunctionObjective(function, sizes), "
            f"not {type(objective).__name__}"
        )
    return FunctionObjective(objective, objective.sizes)


def _looks_sound(table: np.ndarray) -> bool:
    """Whether a table is plainly finite, moderate and symmetric; if not, it gets a closer look."""
    with np.errstate(all="ignore"):
        if len(table) <= 256 and (table == table.T).all():
            return bool(np.vdot(table, table) < 1e16)
        # Freivalds' test, which avoids the cache misses of transposing a large table: a symmetric
        # table maps a vector alike from either side.
        probe = np.sin(np.arange(1, len(table) + 1) ** 2).astype(table.dtype)
        right, left = table @ probe, probe @ table
        size = np.abs(right)
        rounding = 300 * np.finfo(table.dtype).eps * (size + size.mean())
        return bool(size.max() < 1e8 and (np.abs(right - left) <= rounding).all())
