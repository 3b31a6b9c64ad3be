"""Choosing the shipped model's `Weights` on development documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from swarmwsd.fitness import Choices, SameWord, VectorCoherence
from swarmwsd.fitness.bundled import EnglishAnalyzer, LetterCase
from swarmwsd.fitness.bundled.model import BundledModel, Weights
from swarmwsd.fitness.prior import Prior
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.lexicon import WordNet, load_wordnet
from swarmwsd.text import Document, Sentence
from swarmwsd.training.bundled.corpus import gold_mask

FEATURES = ("context", "case", "count", "rank", "coherence", "same_word")
ANALYSER_GRID = {
    "noun_join": (0.003, 0.01, 0.03, 0.1, 0.3),
    "other_join": (0.03, 0.1, 0.2, 0.3, 0.5),
    "own_lemma": (-1.0, 0.0, 1.0, 2.0, 3.0),
}


class Case(NamedTuple):
    """A development document's candidates, which are right, and their `FEATURES` (S, 6)."""

    choices: Choices
    gold: np.ndarray
    features: np.ndarray

    def picks(self, weights: np.ndarray) -> np.ndarray:
        """(d,): each target's best candidate."""
        order = np.lexsort((-self.features @ weights, self.choices.owners))
        return order[self.choices.starts[:-1]]


def make_case(model: BundledModel, tagged: TaggedDocument, wordnet: WordNet) -> Case:
    """Score a document; its two coherence features start at 0."""
    choices, _ = Choices.of(tagged.document, wordnet)
    scorers = (model, LetterCase(wordnet), Prior(1, 0), Prior(0, 1))
    features = np.zeros((len(choices), len(FEATURES)))
    features[:, : len(scorers)] = np.column_stack([scorer.score(choices) for scorer in scorers])
    return Case(choices, gold_mask(choices, tagged.gold), features)


def fit_weights(model: BundledModel, groups: Sequence[Sequence[Case]]) -> np.ndarray:
    """The `FEATURES`' weights of greatest likelihood, so confidences are calibrated too.

    Each group counts by the square root of its size: a small set from another domain still has a
    say. Coherence is measured against the last round's answers, as it is in use.
    """
    weights = np.array([1.0, 1.0, 0.5, 0.0, 0.0, 0.0])
    shares = [sum(len(case.choices.sizes) for case in group) ** -0.5 for group in groups]
    cases = [(case, share) for group, share in zip(groups, shares, strict=True) for case in group]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = 0.0, np.zeros_like(weights)
        for (choices, gold, features), share in cases:
            p = choices.softmax(features @ weights)
            right = np.add.reduceat(p * gold, choices.starts[:-1]) + 1e-12
            total -= share * np.log(right).sum()
            gradient += share * (p - p * gold / right[choices.owners]) @ features
        return total, gradient

    for _ in range(3):
        for case, _ in cases:
            rows, picks = np.arange(len(case.choices)), case.picks(weights)
            for column, coherence in enumerate((VectorCoherence(model.topics), SameWord()), -2):
                table = np.zeros((len(rows), len(picks)), np.float32)
                coherence.add(table, case.choices, rows, picks, 1.0)
                case.features[:, column] = table.sum(axis=1)
        bounds = [(0, None)] * len(weights)
        weights = minimize(loss, weights, jac=True, bounds=bounds, options={"ftol": 1e-12}).x
    return weights


def tune(
    model: BundledModel, groups: Sequence[tuple[Sequence[TaggedDocument], WordNet]]
) -> Weights:
    """Tune on groups of documents, each with an inventory whose counts leave it out."""
    cases = [[make_case(model, tagged, wordnet) for tagged in docs] for docs, wordnet in groups]
    context, *others = fit_weights(model, cases)
    fitted = zip(("temperature", *FEATURES[1:]), (1.0, *others), strict=True)
    weights = Weights(**{name: round(value / context, 3) for name, value in fitted})
    documents = [tagged.document for docs, _ in groups for tagged in docs]
    for name, values in ANALYSER_GRID.items():
        trials = [replace(weights, **{name: value}) for value in values]
        weights = max(trials, key=lambda trial: found_share(model, trial, documents))
    return weights


def found_share(model: BundledModel, weights: Weights, documents: Sequence[Document]) -> float:
    """The share of targets whose span, lemma and part of speech are found in the bare text."""
    analyzer, found = EnglishAnalyzer(load_wordnet(), model, weights), []
    for document in documents:
        bare = tuple(Sentence(sentence.text) for sentence in document.sentences)
        analysed = analyzer.analyze(replace(document, sentences=bare))
        for sentence, own in zip(document.sentences, analysed, strict=True):
            answers = {(t.start, t.end, t.lemma, t.pos) for t in own.targets or ()}
            found += [(t.start, t.end, t.lemma, t.pos) in answers for t in sentence.targets or ()]
    return float(np.mean(found))
