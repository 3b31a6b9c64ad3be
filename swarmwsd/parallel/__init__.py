"""Running independent jobs through joblib, on local processes or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import TypeVar

from swarmwsd.errors import InputError, SwarmWSDError

T = TypeVar("T")
R = TypeVar("R")

AHEAD = 16
"""Items read ahead for each worker. joblib alone reads on however slowly results are taken."""


def parallel_map(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    ordered: bool = True,
) -> Iterator[R]:
    """`map`, lazily, on `n_jobs` processes (-1: one a core) or the Dask cluster at `scheduler`.

    Results come in order, or as they finish if not `ordered`. Workers' numerical libraries are
    limited to their share of the cores. A cluster repeats the jobs of a worker that dies.
    """
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, int) or n_jobs == 0:
        raise InputError(f"jobs must be a number of processes, or -1 for all cores, not {n_jobs!r}")
    if n_jobs == 1 and scheduler is None:
        return map(function, items)
    return _on_workers(function, iter(items), n_jobs, scheduler, ordered)


def _on_workers(
    function: Callable[[T], R],
    items: Iterator[T],
    n_jobs: int,
    scheduler: str | None,
    ordered: bool,
) -> Iterator[R]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed, effective_n_jobs

    with ExitStack() as stack:
        backend = None
        if scheduler is not None:
            from swarmwsd.parallel.cluster import connect

            backend = stack.enter_context(connect(scheduler))
        while True:
            workers = backend.effective_n_jobs(-1) if backend else effective_n_jobs(n_jobs)
            if not (window := list(islice(items, AHEAD * workers))):
                return
            pool = Parallel(
                workers,
                backend=backend or "loky",
                return_as="generator" if ordered else "generator_unordered",
                batch_size=1,
                max_nbytes=None,
            )
            results = pool(delayed(function)(item) for item in window)
            try:
                yield from chain(results)  # which, unlike `results`, is not closed on leaving
            except BrokenExecutor as error:
                raise SwarmWSDError(
                    f"a worker process failed; if memory ran out, use fewer jobs. {error}"
                ) from error
            finally:
                with warnings.catch_warnings(action="ignore"):  # that some results went unused
                    results.close()
