"""One optimiser on one problem with one seed, reduced to what the analysis needs."""

import time
import tracemalloc
from typing import NamedTuple

import numpy as np

from swarmwsd.search import Limits, Optimizer, maximize
from swarmwsd.study.landscapes import Case, blame

CHECKPOINTS = np.unique(np.append(0, np.logspace(0, 15, 301).round()).astype(np.int64))
"""Twenty a decade. A stored trace is exact after these numbers of evaluations or iterations."""
DIVERSITY_POINTS = 51

_warm: set[tuple[object, ...]] = set()


class Job(NamedTuple):
    """A search to run. `label` is the optimiser's."""

    landscape: str
    label: str
    optimizer: Optimizer
    seed: int
    case: Case
    diversity: bool


class Trial(NamedTuple):
    """A finished search.

    `trace` (k, 4) has the evaluation, iteration, fitness and number of right senses of each
    improvement that is the best at some checkpoint; the last row is the result. `diversity` is
    sampled evenly from the first iteration to the last, or empty.
    """

    landscape: str
    optimizer: str
    seed: int
    problem: int
    evaluations: int
    iterations: int
    seconds: float
    cpu_seconds: float
    trace: np.ndarray
    diversity: np.ndarray


def run_jobs(budget: Limits, jobs: list[Job]) -> list[Trial]:
    """Run the searches, in whichever process this is."""
    return [_trial(job, budget) for job in jobs]


def _trial(job: Job, budget: Limits) -> Trial:
    objective = job.case.objective
    kind = (job.label, type(objective), getattr(getattr(objective, "pairwise", None), "dtype", 0))
    with blame(f"{job.label} on {job.landscape}, problem {job.case.number}"):
        if kind not in _warm and objective.sizes.max(initial=0) > 1:  # keep compiling untimed
            _rehearse(job.optimizer, job.case, budget)
            _warm.add(kind)
        began = time.thread_time()
        result = maximize(
            objective, job.optimizer, seed=job.seed, diversity=job.diversity, **vars(budget)
        )
        cpu_seconds = time.thread_time() - began
    steps = result.improvements
    rows = np.union1d(steps.at_evaluations(CHECKPOINTS), steps.at_iterations(CHECKPOINTS))
    columns = [steps.evaluations[rows], steps.iterations[rows], steps.fitness[rows]]
    diversity = np.empty(0)
    if result.diversity is not None and len(result.diversity) > 1:
        places = np.linspace(0, len(result.diversity) - 1, DIVERSITY_POINTS)
        diversity = np.interp(places, np.arange(len(result.diversity)), result.diversity)
    return Trial(
        job.landscape,
        job.label,
        job.seed,
        job.case.number,
        result.evaluations,
        result.iterations,
        result.seconds,
        cpu_seconds,
        np.column_stack([*columns, job.case.correct(steps.solutions[rows])]),
        diversity,
    )


def footprint(optimizer: Optimizer, case: Case, budget: Limits) -> int:
    """The most bytes that the first iterations of a search hold, beyond the problem's tables."""
    _rehearse(optimizer, case, budget)
    tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        _rehearse(optimizer, case, budget)
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not tracing:
            tracemalloc.stop()


def _rehearse(optimizer: Optimizer, case: Case, budget: Limits) -> None:
    evaluations = min(budget.max_evaluations or 20_000, 20_000)
    maximize(case.objective, optimizer, max_iterations=4, max_evaluations=evaluations)
