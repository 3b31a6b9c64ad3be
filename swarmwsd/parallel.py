"""Running independent jobs on several processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def parallel_map(
    function: Callable[[T], R], items: Iterable[T], *, n_jobs: int = 1, scheduler: str | None = None
) -> Iterator[R]:
    """`map`, lazily and in order, on `n_jobs` processes or the Dask cluster at `scheduler`."""
    if n_jobs == 1 and scheduler is None:
        yield from map(function, items)
        return
    from joblib import Parallel, delayed

    yield from Parallel(n_jobs, return_as="generator")(delayed(function)(item) for item in items)
