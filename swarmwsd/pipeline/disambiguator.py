"""The library's front door."""

import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd import __version__
from swarmwsd.errors import InputError
from swarmwsd.fitness import Choices, Fitness
from swarmwsd.lexicon import Inventory
from swarmwsd.parallel import parallel_map
from swarmwsd.parallel.blas import one_blas_thread
from swarmwsd.pipeline.answers import annotate
from swarmwsd.pipeline.inputs import Pins, apply_pins, from_text, from_tokens
from swarmwsd.pipeline.problem import Problem, build_problems
from swarmwsd.pipeline.resolve import FitnessSpec, anchored, default_analyzer, load_fitness
from swarmwsd.search import Optimizer, get_optimizer, maximize
from swarmwsd.text import Analyzer, Annotations, Document, Skipped, Target
from swarmwsd.text.sentences import WINDOW, group_windows, split_sentences

_in_this_worker: dict[str, "Disambiguator"] = {}


class _Work:
    """A text, and those of its bounded windows that are still to be done."""

    def __init__(self, text: str | Document) -> None:
        self.document = text if isinstance(text, Document) else from_text(text)
        runs = group_windows(self.document.sentences)
        self.windows = deque(Document(run, self.document.id) for run in runs)


class Disambiguator:
    """Chooses a sense for each word. One instance may be shared between threads.

    >>> wsd = Disambiguator()
    >>> [a.synset for a in wsd("A crane lifted the beams.", targets=[(2, 7)])]
    ['crane.n.04']

    Args:
        fitness: a name, recipe, model folder, `Scorer`, `Fitness`, or a mapping of them to weights.
        optimizer: a name from `swarmwsd.search`, or an optimiser with its parameters.
        scope: `sentence` or `document`: which words are searched together. Default: the fitness's.
        inventory: an `Inventory` or its file. Default: a model's own, or WordNet 3.0.
        threshold: words whose confidence is lower are skipped.
        analyzer: finds targets in raw text, in place of the fitness's own.
        max_evaluations: the budget of each problem. Default: the optimiser's own stop.
    """

    def __init__(
        self,
        fitness: FitnessSpec = "bundled",
        optimizer: str | Optimizer = "memetic",
        *,
        seed: int = 0,
        scope: str | None = None,
        inventory: Inventory | str | Path | None = None,
        threshold: float = 0.0,
        analyzer: Analyzer | None = None,
        max_evaluations: int | None = None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(f"threshold must be between 0 and 1, not {threshold}")
        self._token = uuid.uuid4().hex
        self._arguments = {
            "fitness": anchored(fitness),
            "optimizer": optimizer,
            "seed": seed,
            "scope": scope,
            "inventory": anchored(inventory),
            "threshold": threshold,
            "analyzer": analyzer,
            "max_evaluations": max_evaluations,
        }
        self.optimizer = get_optimizer(optimizer) if isinstance(optimizer, str) else optimizer
        loaded = load_fitness(fitness, inventory)
        self.fitness: Fitness = replace(
            loaded, scope=scope or loaded.scope, analyzer=analyzer or loaded.analyzer
        )
        self.inventory = loaded.inventory
        self.seed, self.threshold, self.max_evaluations = seed, threshold, max_evaluations

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers get the arguments, not the loaded model, and load it once."""
        return _restore, (self._token, self._arguments)

    @property
    def signature(self) -> str:
        """Everything that decides the answers."""
        fields = {
            "swarmwsd": __version__,
            "fitness": self.fitness.name,
            "inventory": self.inventory.identity,
            "optimizer": self._arguments["optimizer"],
            "scope": self.fitness.scope,
            "seed": self.seed,
            "threshold": self.threshold or None,
            "evaluations": self.max_evaluations,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items() if value is not None)

    def __call__(
        self,
        text: str | Document,
        *,
        targets: Iterable[Target | Sequence[Any]] | None = None,
        pins: Pins | None = None,
    ) -> Annotations:
        """Annotate a text.

        `targets` restricts the work to `(start, end[, lemma[, tag]])` spans. `pins` fixes senses:
        it maps a start offset, word or lemma to a sense key or synset name.
        """
        document = text if targets is None else from_text(text, targets)
        used: set[int | str] = set()
        annotations = self._annotate(_Work(document), pins, used)
        for name in (pins or {}).keys() - used:
            raise InputError(f"the pin {name!r} matches no word that gets a sense")
        return annotations

    def tokens(
        self,
        tokens: Sequence[str],
        tags: Sequence[str | None] | None = None,
        *,
        pins: Pins | None = None,
    ) -> Annotations:
        """Annotate one sentence's tokens. Offsets refer to the tokens joined by spaces."""
        return self(from_tokens(tokens, tags), pins=pins)

    def pipe(
        self,
        texts: Iterable[str | Document],
        *,
        pins: Pins | None = None,
        n_jobs: int = 1,
        scheduler: str | None = None,
        read_ahead: bool = False,
    ) -> Iterator[Annotations]:
        """Annotate separate texts, lazily and in order. `pins` apply wherever they match.

        They run on `n_jobs` processes, or on the Dask cluster whose address is `scheduler`. In one
        process, `read_ahead` takes each next text early, to encode it meanwhile; a list always is.
        """
        if isinstance(texts, str):
            raise InputError("pipe takes several texts; call the Disambiguator itself for one")
        if n_jobs == 1 and scheduler is None:
            works = map(_Work, texts)
            if read_ahead or isinstance(texts, Sequence):
                pairs = pairwise(chain(works, [_Work("")]))
                return (self._annotate(work, pins, set(), then.windows) for work, then in pairs)
            return (self._annotate(work, pins, set()) for work in works)
        work = partial(_annotate_all, self, pins)
        done = parallel_map(work, _bundles(texts), n_jobs=n_jobs, scheduler=scheduler)
        return chain.from_iterable(done)

    def stream(
        self,
        pieces: Iterable[str],
        *,
        id: str = "",
        pins: Pins | None = None,
        n_jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterator[Annotations]:
        """Annotate one text of any length, given in pieces such as an open file's lines.

        Yields a window at a time, in flat memory, with the answers that one call would give.
        """
        windows = (Document(run, id) for run in group_windows(split_sentences(pieces)))
        return self.pipe(windows, pins=pins, n_jobs=n_jobs, scheduler=scheduler, read_ahead=True)

    def problems(self, text: str | Document) -> Iterator[Problem]:
        """The optimisation problems behind a text, for studies of the search itself."""
        for window in self._analysed(_Work(text).windows):
            choices, _ = Choices.of(window, self.inventory)
            if len(choices):
                unary = sum(self.fitness.unary(choices).values(), np.zeros(len(choices)))
                yield from build_problems(self.fitness, choices, unary)

    @cached_property
    def _analyzer(self) -> Analyzer:
        return self.fitness.analyzer or default_analyzer(self.inventory)

    def _analysed(
        self, windows: deque[Document], then: Sequence[Document] = ()
    ) -> Iterator[Document]:
        """Take each window and find its targets, while scorers begin on the one after it."""
        while windows:
            window = windows.popleft()
            if waiting := windows or then:
                for scorer in self.fitness.early_scorers:
                    scorer.begin(waiting[0])
            sentences = window.sentences
            if any(s.targets is None or not all(t.lemma for t in s.targets) for s in sentences):
                window = replace(window, sentences=tuple(self._analyzer.analyze(window)))
            yield window

    def _annotate(
        self, work: _Work, pins: Pins | None, used: set[int | str], then: Sequence[Document] = ()
    ) -> Annotations:
        document = work.document
        whole = Annotations(text=document.text, start=document.start, id=document.id)
        with one_blas_thread() if self.fitness.early_scorers else nullcontext():
            for window in self._analysed(work.windows, then):
                if pins:
                    pinned = (apply_pins(sentence, pins, used) for sentence in window.sentences)
                    window = replace(window, sentences=tuple(pinned))
                part = self._solve(window)
                whole += part
                whole.skipped += part.skipped
                whole.fitness += part.fitness
                whole.evaluations += part.evaluations
        return whole

    def _solve(self, window: Document) -> Annotations:
        choices, missing = Choices.of(window, self.inventory)
        result = Annotations(skipped=missing)
        result.skipped += [
            Skipped(sentence.offset + s.start, sentence.offset + s.end, s.text, s.reason, s.id)
            for sentence in window.sentences
            for s in sentence.skipped
        ]
        if len(choices):
            parts = self.fitness.unary(choices)
            chosen = self._search(choices, parts, result)
            for a in annotate(choices, parts, chosen, self.fitness.temperature):
                if a.confidence >= self.threshold:
                    result.append(a)
                else:
                    result.skipped.append(Skipped(a.start, a.end, a.text, "low confidence", a.id))
        result.skipped.sort(key=lambda skipped: skipped.start)
        return result

    def _search(
        self, choices: Choices, parts: dict[str, np.ndarray], totals: Annotations
    ) -> np.ndarray:
        """Each target's chosen candidate. Adds `neighbours` to `parts` and costs to `totals`."""
        unary = sum(parts.values(), np.zeros(len(choices)))
        chosen = np.empty(len(choices.sizes), np.int64)
        for problem in build_problems(self.fitness, choices, unary):
            found = maximize(
                problem.objective,
                self.optimizer,
                seed=self.seed,
                max_evaluations=self.max_evaluations,
            )
            totals.fitness += found.fitness
            totals.evaluations += found.evaluations
            picks = chosen[problem.first : problem.last] = problem.chosen(found.best)
            if self.fitness.couplings:
                rows = np.arange(choices.starts[problem.first], choices.starts[problem.last])
                support = self.fitness.support(choices, rows, picks)
                parts.setdefault("neighbours", np.zeros(len(choices)))[rows] += support
        return chosen


def disambiguate(
    text: str,
    *,
    targets: Iterable[Target | Sequence[Any]] | None = None,
    pins: Pins | None = None,
) -> Annotations:
    """Annotate English text with the bundled model; see `Disambiguator.__call__`."""
    return _default()(text, targets=targets, pins=pins)


@cache
def _default() -> Disambiguator:
    return Disambiguator()


def _restore(token: str, arguments: dict[str, Any]) -> Disambiguator:
    wsd = _in_this_worker.get(token)
    if wsd is None:
        _in_this_worker.clear()
        wsd = _in_this_worker[token] = Disambiguator(**arguments)
    return wsd


def _annotate_all(
    wsd: Disambiguator, pins: Pins | None, texts: list[str | Document]
) -> list[Annotations]:
    return list(wsd.pipe(texts, pins=pins))


def _bundles(texts: Iterable[str | Document]) -> Iterator[list[str | Document]]:
    """Enough text at a time to be worth sending to a worker."""
    bundle, size = [], 0
    for text in texts:
        bundle.append(text)
        size += len(text.text if isinstance(text, Document) else text) + 1
        if size >= WINDOW // 4:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle
