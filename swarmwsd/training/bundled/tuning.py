"""Choosing the shipped model's `Weights` on development documents."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from swarmwsd.fitness import Coherence, SameWord, Scorer
from swarmwsd.fitness.bundled import EnglishAnalyzer, LetterCase
from swarmwsd.fitness.bundled.model import BundledModel, Weights
from swarmwsd.fitness.prior import Prior
from swarmwsd.fitness.tuning import Labelled, Logit
from swarmwsd.lexicon import load_wordnet
from swarmwsd.text import Document, Sentence

ANALYSER_GRID = {
    "noun_join": (0.01, 0.03, 0.1, 0.2, 0.3),
    "other_join": (0.1, 0.2, 0.3, 0.5, 0.7, 0.85),
    "tagger": (0.5, 1.0, 2.0, 4.0, 8.0),
    "own_lemma": (-1.0, 0.0, 1.0, 2.0, 3.0),
}


def tune(model: BundledModel, data: Sequence[Labelled]) -> Weights:
    """Fit the fitness's weights by likelihood, then the analyser's one at a time."""
    logit = Logit(data)
    scorers: dict[str, Scorer] = {
        "context": model,
        "case": LetterCase(load_wordnet()),
        "count": Prior(1, 0),
        "rank": Prior(0, 1),
        "unseen": Prior(0, 0, 1),
    }
    couplings: dict[str, Coherence] = {
        "coherence": model.coherence,
        "same_word": SameWord(),
    }
    columns = [np.concatenate([s.score(c) for c in logit.documents]) for s in scorers.values()]
    unary = np.column_stack(columns)
    scores = unary @ logit.fit(unary)
    support = [logit.support(coherence, scores, "document") for coherence in couplings.values()]
    fitted = dict(
        zip([*scorers, *couplings], logit.fit(np.column_stack([unary, *support])), strict=True)
    )
    context = fitted.pop("context")
    fitted["temperature"] = 1.0
    weights = Weights(**{name: round(float(value / context), 3) for name, value in fitted.items()})
    documents = [choices.document for choices in logit.documents]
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
