"""The discrete rat swarm's operators, on populations: int arrays (n, d).

These run the same kernels as `drso`. A single solution (d,) stands for n copies of itself.
"""

import numpy as np
from numpy.typing import ArrayLike

from swarmwsd.errors import InputError
from swarmwsd.search.engine import Search
from swarmwsd.search.kernels import variation
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.objectives import Objective, as_objective, check_population, check_sizes

__all__ = ["add", "multiply", "subtract"]


def add(a: ArrayLike, b: ArrayLike, objective: Objective | Search) -> np.ndarray:
    """a ⊕ b: cross each pair at the midpoint and keep the fitter child.

    The children are a[:d // 2] + b[d // 2:], which wins a tie, and its opposite. Pass a `Search`
    in place of the objective to have their evaluations counted.
    """
    return _cross(a, b, objective, interleave=False)


def subtract(a: ArrayLike, b: ArrayLike, objective: Objective | Search) -> np.ndarray:
    """a ⊖ b: like `add`, but the first child has a's even variables and b's odd ones."""
    return _cross(a, b, objective, interleave=True)


def multiply(
    share: ArrayLike, a: ArrayLike, sizes: ArrayLike, rng: np.random.Generator | int
) -> np.ndarray:
    """share ⊙ a: redraw round(share * d) variables of each solution among their own candidates.

    `share` is a number or (n,), from 0 to 1; pass larger numbers through the sigmoid first.
    A redrawn variable may get its old value again.
    """
    sizes, offsets = check_sizes(sizes)
    rows = check_population(a, sizes, "a")
    shares = np.asarray(share, float)
    if shares.shape not in ((), (len(rows),)) or not ((shares >= 0) & (shares <= 1)).all():
        raise InputError(f"share must be from 0 to 1, one or one for each row, not {share!r:.60}")
    quota = np.full(len(rows), shares * len(sizes) + 0.5).astype(np.uint32)
    stream = np.random.default_rng(rng).integers(2**64, size=1, dtype=np.uint64)
    columns = variation.as_columns(rows)
    launch(variation.redraw, stream, offsets, quota, columns)
    return variation.as_rows(columns).reshape(np.shape(a))


def _cross(
    a: ArrayLike, b: ArrayLike, objective: Objective | Search, *, interleave: bool
) -> np.ndarray:
    search = objective if isinstance(objective, Search) else Search(as_objective(objective), seed=0)
    first, second = check_population(a, search.sizes, "a"), check_population(b, search.sizes, "b")
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(f"a has {len(first)} solutions and b has {len(second)}; they must pair up")
    kept, other = map(variation.as_columns, np.broadcast_arrays(first, second))
    d, n = kept.shape
    children = np.empty((d, 2 * n), np.uint32)
    launch(variation.cross, search.state, kept, other, interleave, children, np.empty(2 * n), kept)
    rows = variation.as_rows(kept)
    return rows[0] if np.ndim(a) == np.ndim(b) == 1 else rows
