"""Running a study: check everything, search whatever the store lacks, then report."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

from swarmwsd.errors import InputError, require, unknown
from swarmwsd.parallel import parallel_map
from swarmwsd.study.grid import Study
from swarmwsd.study.landscapes import Case, Landscape, TextLandscape, blame, open_landscapes
from swarmwsd.study.reference import references
from swarmwsd.study.results import Results, collect
from swarmwsd.study.resume import claim, settings_of
from swarmwsd.study.scoring_cost import measure_scoring
from swarmwsd.study.store import Store, open_store
from swarmwsd.study.trials import Job, footprint, run_jobs

T = TypeVar("T")

FIGURE_FORMATS = ("svg", "pdf")
KEPT_BYTES = 2**30
"""Problems stay in memory between checking and searching up to this size; the rest are rebuilt."""
BUNDLE_SECONDS = 0.5
DIVERSITY_PROBLEMS = 10


def run_study(
    study: Study,
    folder: str | Path,
    *,
    n_jobs: int = 1,
    scheduler: str | None = None,
    extend: bool = False,
    figures: str | None = "svg",
    progress: bool = False,
) -> Results:
    """Run the searches that `folder` lacks, and write the CSV files and the report there.

    Args:
        n_jobs, scheduler: local processes, or the address of a Dask scheduler.
        extend: accept a grid with more or fewer data sets, fitnesses, optimisers or seeds than
            the one that the folder was started with.
        figures: `svg` or `pdf`, the format of the figure files; None writes the CSV files alone.
    """
    if figures is not None and figures not in FIGURE_FORMATS:
        raise unknown("figure format", figures, FIGURE_FORMATS)
    for module in ("pandas", "jinja2", "scikit_posthocs") if figures else ("pandas",):
        require(module, "report")
    spread = partial(parallel_map, n_jobs=n_jobs, scheduler=scheduler, ordered=False)
    list(spread(int, []))  # a bad worker count or address fails before models load
    landscapes = open_landscapes(study)
    with open_store(Path(folder)) as store:
        settings = settings_of(study, landscapes)
        claim(store, settings, extend=extend)
        _Runner(study, store, spread, progress).run(landscapes)
        results = collect(study, landscapes, store, settings)
        results.write_csv(folder)
        if figures:
            _report(results, store, Path(folder), figures)
    return results


def _report(results: Results, store: Store, folder: Path, figures: str) -> None:
    """Write the report, and remove an earlier one's figures and tables that no longer apply."""
    from swarmwsd.study.report import write_report

    files = write_report(results, folder, figures)
    stale = set(store.notes("report").get("files", [])) - set(files)
    for path in list(folder.glob("*/*")):
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    store.add_notes("report", {"files": files})


class _Runner:
    """Prepares every landscape before it searches any, so that bad input shows early."""

    def __init__(
        self, study: Study, store: Store, spread: Callable[..., Iterator[Any]], progress: bool
    ) -> None:
        self.study, self.store, self.spread = study, store, spread
        self.bar = partial(tqdm, disable=None if progress else True, leave=False)
        self.kept: dict[str, list[Case]] = {}
        self.room = KEPT_BYTES
        self.pace: dict[tuple[str, str], float] = {}

    def run(self, landscapes: Mapping[str, Landscape]) -> None:
        missing = {}
        for label, landscape in self.bar(landscapes.items(), "Preparing", unit="landscape"):
            with blame(label):
                if label not in self.store.notes("prepared") or self._missing(label):
                    self._prepare(label, landscape)
                    missing[label] = self._missing(label)
                if (
                    self.study.measure_scoring
                    and isinstance(landscape, TextLandscape)
                    and label not in self.store.notes("scoring")
                ):
                    self.store.add_notes("scoring", {label: measure_scoring(landscape)})
        jobs = (job for label in missing for job in self._jobs(label, landscapes[label]))
        bundles = _bundles(jobs, lambda job: self.pace.get((job.landscape, job.label), 1.0))
        with self.bar(desc="Searching", total=sum(missing.values()), unit="search") as bar:
            for trials in self.spread(partial(run_jobs, self.study.budget), bundles):
                self.store.add_trials(trials)
                for trial in trials:
                    key, share = (trial.landscape, trial.optimizer), trial.seconds / BUNDLE_SECONDS
                    self.pace[key] = max(share, 0.9 * self.pace.get(key, 0.0), 1e-3)
                bar.update(len(trials))

    def _missing(self, label: str) -> int:
        done, count = self.store.finished(label), self.store.notes("prepared")[label]["problems"]
        searches = product(self.study.optimizers, self.study.seeds, range(count))
        return sum(search not in done for search in searches)

    def _prepare(self, label: str, landscape: Landscape) -> None:
        """Build the problems, find their optima, and try each optimiser on the largest."""
        known = {reference.problem for reference in self.store.references(label)}
        survey = _Survey(self.room)
        new = (case for case in survey.watch(landscape.cases()) if case.number not in known)
        bundles = _bundles(new, lambda case: max(case.nbytes / 2**17, 1 / 64))
        for found in self.spread(partial(references, self.study.budget), bundles):
            self.store.add_references(label, found)
        if survey.largest is None:
            raise InputError("there is no problem to solve: the inventory has none of the targets")
        if survey.room >= 0:
            self.kept[label], self.room = survey.cases, survey.room
        note = self.store.notes("prepared").get(label) or {
            "problems": survey.count,
            "scoring_seconds": survey.seconds,
            "scoring_cpu_seconds": survey.cpu_seconds,
            "bytes": {},
        }
        for name, entrant in self.study.optimizers.items():
            if name not in note["bytes"]:
                with blame(name):
                    note["bytes"][name] = footprint(
                        entrant.optimizer, survey.largest, self.study.budget
                    )
        self.store.add_notes("prepared", {label: note})

    def _jobs(self, label: str, landscape: Landscape) -> Iterator[Job]:
        done, seeds = self.store.finished(label), self.study.seeds
        stride = -(-self.store.notes("prepared")[label]["problems"] // DIVERSITY_PROBLEMS)
        for case in self.kept.pop(label, None) or landscape.cases():
            for (name, entrant), seed in product(self.study.optimizers.items(), seeds):
                if (name, seed, case.number) not in done:
                    watched = seed == seeds[0] and case.number % stride == 0
                    yield Job(label, name, entrant.optimizer, seed, case, watched)


class _Survey:
    """Times the building of problems as they pass, and keeps them while there is `room`."""

    def __init__(self, room: int) -> None:
        self.room, self.count, self.seconds, self.cpu_seconds = room, 0, 0.0, 0.0
        self.cases: list[Case] = []
        self.largest: Case | None = None

    def watch(self, cases: Iterator[Case]) -> Iterator[Case]:
        began, cpu = time.perf_counter(), time.process_time()
        for case in cases:
            self.seconds += time.perf_counter() - began
            self.cpu_seconds += time.process_time() - cpu
            self.count += 1
            self.room -= case.nbytes
            self.cases.append(case)
            if self.room < 0:
                self.cases.clear()
            if self.largest is None or case.nbytes > self.largest.nbytes:
                self.largest = case
            yield case
            began, cpu = time.perf_counter(), time.process_time()


def _bundles(items: Iterable[T], share: Callable[[T], float]) -> Iterator[list[T]]:
    """Runs of items whose shares add up to 1: worth sending to a worker, and little to lose."""
    bundle, filled = [], 0.0
    for item in items:
        bundle.append(item)
        filled += share(item)
        if filled >= 1:
            yield bundle
            bundle, filled = [], 0.0
    if bundle:
        yield bundle
