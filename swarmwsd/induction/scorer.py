"""Disambiguating new text with induced senses."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from swarmwsd.fitness import Choices
from swarmwsd.induction.contexts import Context, Embedder
from swarmwsd.induction.inducer import NO_KNOWN_WORD
from swarmwsd.text import Analyzer, Document, Sentence, Skipped, Target


def scale_of(margin: float) -> float:
    """What turns cosines into log odds, so that a use with this lead has the confidence 0.9."""
    return math.log(9) / max(margin, 1e-3)


def _context(sentence: Sentence, target: Target, word: str, embedder: Embedder) -> Context:
    return Context.of(sentence.text, target.start, target.end, word, embedder.reach)


@dataclass(frozen=True, eq=False)
class NearestPrototype:
    """A `Scorer`. For each inventory row, `prototypes` has (p, h) vectors and `scales` a factor."""

    embedder: Embedder
    prototypes: Sequence[np.ndarray]
    scales: np.ndarray

    def score(self, choices: Choices) -> np.ndarray:
        firsts = choices.senses[choices.starts[:-1]].tolist()
        contexts = [
            _context(sentence, target, choices.inventory.sense(row).lemma, self.embedder)
            for (sentence, target), row in zip(choices.targets, firsts, strict=True)
        ]
        usable = [context for context in dict.fromkeys(contexts) if self.embedder.knows(context)]
        vectors = dict(zip(usable, self.embedder.embed(usable), strict=True))
        cosines = np.zeros(len(choices))
        for i, (owner, row) in enumerate(zip(choices.owners, choices.senses, strict=True)):
            if contexts[owner] in vectors:
                cosines[i] = (self.prototypes[row] @ vectors[contexts[owner]]).max()
        for word in sorted({context.word for context in contexts if context not in vectors}):
            message = f"a use of {word!r} gets the commonest sense, as {NO_KNOWN_WORD}"
            warnings.warn(message, stacklevel=2)
        return (cosines - choices.best(cosines)) * self.scales[choices.senses]


@dataclass(frozen=True)
class KnownContexts:
    """An `Analyzer` that skips the targets of `finder` whose context gives no evidence."""

    finder: Analyzer
    embedder: Embedder

    def analyze(self, document: Document) -> list[Sentence]:
        sentences = []
        for sentence in self.finder.analyze(document):
            targets, skipped = [], list(sentence.skipped)
            for t in sentence.targets or ():
                if t.pin or self.embedder.knows(_context(sentence, t, t.lemma, self.embedder)):
                    targets.append(t)
                else:
                    written = sentence.text[t.start : t.end]
                    skipped.append(Skipped(t.start, t.end, written, NO_KNOWN_WORD, t.id))
            sentences.append(replace(sentence, targets=tuple(targets), skipped=tuple(skipped)))
        return sentences
