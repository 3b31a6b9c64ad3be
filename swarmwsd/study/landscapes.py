"""Landscapes: the sets of problems that a study's optimisers are run on."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from swarmwsd.errors import InputError, SwarmWSDError
from swarmwsd.evaluation import check_gold
from swarmwsd.fitness import Fitness
from swarmwsd.pipeline import Disambiguator, load_fitness
from swarmwsd.search import FunctionObjective, PairwiseObjective
from swarmwsd.study.corpora import Corpus, Source
from swarmwsd.study.grid import Generated, Model, Study


class Case(NamedTuple):
    """One problem. `right` (S,) marks the gold values, and `scored` counts labelled variables."""

    number: int
    objective: PairwiseObjective | FunctionObjective
    right: np.ndarray | None = None
    scored: int = 0

    def correct(self, solutions: np.ndarray) -> np.ndarray:
        """(n,): how many variables each of the solutions (n, d) gets right."""
        if self.right is None:
            return np.zeros(len(solutions), np.int64)
        sizes = self.objective.sizes
        return self.right[solutions + (np.cumsum(sizes) - sizes)].sum(axis=1)

    @property
    def nbytes(self) -> int:
        table = getattr(self.objective, "pairwise", None)
        return 1000 + 9 * int(self.objective.sizes.sum()) + (0 if table is None else table.nbytes)


@dataclass(frozen=True, eq=False)
class TextLandscape:
    """One data set under one fitness: a problem for each sentence or document."""

    data_label: str
    source: Source
    corpus: Corpus
    fitness_label: str
    model: Model
    fitness: Fitness

    def describe(self) -> dict[str, Any]:
        return {
            "data": self.data_label,
            "fitness": self.fitness_label,
            "scope": self.fitness.scope,
            "development": self.source.development,
            "instances": len(self.corpus.gold),
            "words": self.corpus.words,
            "file": self.source.path.name,
        }

    def cases(self) -> Iterator[Case]:
        wsd, gold = Disambiguator(self.fitness), self.corpus.gold
        problems = (p for document in self.corpus.documents for p in wsd.problems(document))
        for number, problem in enumerate(problems):
            keys = [gold.get(str(id), ()) for id in problem.ids]
            owners = np.repeat(np.arange(len(keys)), problem.objective.sizes).tolist()
            right = [key in keys[i] for i, key in zip(owners, problem.candidate_keys, strict=True)]
            yield Case(number, problem.objective, np.array(right), sum(map(bool, keys)))


@dataclass(frozen=True, eq=False)
class GeneratedLandscape:
    """Problems with no language behind them, and so no F1."""

    label: str
    generated: Generated

    def describe(self) -> dict[str, Any]:
        blank = {"fitness": "", "scope": "", "instances": 0, "words": 0, "file": ""}
        return {"data": self.label, "development": self.generated.development, **blank}

    def cases(self) -> Iterator[Case]:
        settings = self.generated
        for number in range(settings.count):
            objective = settings.function(seed=settings.first + number, **settings.parameters)
            if not isinstance(objective, PairwiseObjective | FunctionObjective):
                raise InputError(
                    "a generator must return a PairwiseObjective or a FunctionObjective, "
                    f"not {type(objective).__name__}"
                )
            yield Case(number, objective)


Landscape = TextLandscape | GeneratedLandscape


def open_landscapes(study: Study) -> dict[str, Landscape]:
    """Read the data and load the models, so that whatever is wrong with them shows at once."""
    corpora = {label: source.read() for label, source in study.data.items()}
    _check_apart(study, corpora)
    landscapes: dict[str, Landscape] = {}
    loaded: dict[str, Fitness] = {}
    for name, model in study.fitnesses.items():
        with blame(f"fitness {name}"):
            fitness = make_fitness(model, loaded)
        for label, corpus in corpora.items():
            check_gold(corpus.gold, fitness.inventory, source=f"the gold keys of {label}")
            landscapes[f"{label} / {name}"] = TextLandscape(
                label, study.data[label], corpus, name, model, fitness
            )
    for label, generated in study.generated.items():
        if landscapes.setdefault(label, new := GeneratedLandscape(label, generated)) is not new:
            raise InputError(f"two landscapes are called {label!r}; give one another label")
    return landscapes


def _check_apart(study: Study, corpora: dict[str, Corpus]) -> None:
    """Warn if settings would be chosen on sentences that they are then reported on."""
    texts = {
        label: {s.text for document in corpus.documents for s in document.sentences}
        for label, corpus in corpora.items()
    }
    for tuned, tested in permutations(texts, 2):
        if study.data[tuned].development and not study.data[tested].development:
            shared = sum(len(text.split()) > 5 for text in texts[tuned] & texts[tested])
            if shared:
                message = f"{tested} shares {shared} sentences with the development data {tuned}"
                warnings.warn(message, stacklevel=4)


def make_fitness(model: Model, loaded: dict[str, Fitness]) -> Fitness:
    """The model's fitness. Variants of one model share it through `loaded`."""
    spec = model.spec if isinstance(model.spec, str) else id(model.spec)
    key = repr((spec, model.inventory, model.options))
    if key not in loaded:
        loaded[key] = load_fitness(model.spec, model.inventory, **model.options)
    fitness = loaded[key].scaled(unary=model.unary, coherence=model.coherence)
    if not (fitness.terms or fitness.couplings):
        raise InputError("no term is left: unary = 0 needs a fitness with coherence")
    return replace(fitness, scope=model.scope or fitness.scope)


@contextmanager
def blame(part: str) -> Iterator[None]:
    """Say which part of the grid an error comes from."""
    try:
        yield
    except SwarmWSDError as error:
        raise type(error)(f"{part}: {error}") from error
