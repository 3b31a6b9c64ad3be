"""The candidate senses of a document's targets, laid out flat for scorers to fill in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from swarmwsd.errors import InputError
from swarmwsd.lexicon import Inventory, Sense
from swarmwsd.text import Document, Sentence, Skipped, Target


class Candidate(NamedTuple):
    """One sense that one target might have. `row` is the sense's row in the inventory."""

    sentence: Sentence
    target: Target
    sense: Sense
    row: int


@dataclass(frozen=True, eq=False)
class Choices:
    """d targets and their S candidates. Iterating gives each `Candidate` in order.

    `senses` (S,) holds inventory rows, target after target; `sizes` (d,) how many each has.
    """

    document: Document
    inventory: Inventory
    targets: Sequence[tuple[Sentence, Target]]
    senses: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, document: Document, inventory: Inventory) -> tuple["Choices", list[Skipped]]:
        """Look up the document's targets. Those that the inventory lacks are returned apart."""
        targets, rows, skipped = [], [], []
        for sentence, target in document.targets():
            if found := _candidates(target, inventory):
                targets.append((sentence, target))
                rows.append(found)
                continue
            known = inventory.candidates(target.lemma)
            reason = "not in the inventory" + (" with this part of speech" if known else "")
            start, end = sentence.offset + target.start, sentence.offset + target.end
            skipped.append(
                Skipped(start, end, sentence.text[target.start : target.end], reason, target.id)
            )
        senses = np.fromiter(chain.from_iterable(rows), np.int64)
        sizes = np.fromiter(map(len, rows), np.int64)
        return cls(document, inventory, targets, senses, sizes), skipped

    def __len__(self) -> int:
        return len(self.senses)

    def __iter__(self) -> Iterator[Candidate]:
        for owner, row in zip(self.owners.tolist(), self.senses.tolist(), strict=True):
            sentence, target = self.targets[owner]
            yield Candidate(sentence, target, self.inventory.sense(row), row)

    @cached_property
    def starts(self) -> np.ndarray:
        """(d + 1,): target i owns the candidates `starts[i]:starts[i + 1]`."""
        return np.concatenate([[0], np.cumsum(self.sizes)])

    @cached_property
    def owners(self) -> np.ndarray:
        """(S,): each candidate's target."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def concepts(self) -> np.ndarray:
        """(S,): each candidate's concept."""
        return self.inventory.concepts[self.senses]

    @cached_property
    def sentence_ids(self) -> np.ndarray:
        """(d,): the index of each target's sentence in the document."""
        index = {id(sentence): i for i, sentence in enumerate(self.document.sentences)}
        return np.array([index[id(sentence)] for sentence, _ in self.targets], np.int64)

    @cached_property
    def word_ids(self) -> np.ndarray:
        """(d,): equal for targets that share a lemma."""
        ids: dict[str, int] = {}
        return np.array([ids.setdefault(t.lemma, len(ids)) for _, t in self.targets], np.int64)

    @cached_property
    def repeated(self) -> np.ndarray:
        """(d,): whether another target of the same sentence has the target's lemma."""
        pairs = self.sentence_ids * len(self.sizes) + self.word_ids
        _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        return counts[places] > 1

    def best(self, scores: np.ndarray) -> np.ndarray:
        """(S,): for each candidate, the highest of its target's `scores`."""
        return np.maximum.reduceat(scores, self.starts[:-1])[self.owners]

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        """(S,): `scores` as probabilities within each target."""
        odds = np.exp(scores - self.best(scores))
        return odds / np.add.reduceat(odds, self.starts[:-1])[self.owners]


class Scorer(Protocol):
    """Says how well each candidate fits its context; higher is better.

    >>> class ShortKeys:
    ...     def score(self, choices):
    ...         return [-len(candidate.sense.key) for candidate in choices]
    """

    def score(self, choices: Choices) -> ArrayLike:
        """(S,): a finite score for each candidate."""


def _candidates(target: Target, inventory: Inventory) -> Sequence[int]:
    if target.pin is None:
        return target.among or inventory.candidates(target.lemma, target.pos)
    rows = inventory.candidates(target.lemma)
    for row in rows:
        if target.pin in (inventory.keys[row], inventory.synset(row)):
            return [row]
    senses = ", ".join(inventory.keys[row] for row in rows) or "none"
    raise InputError(f"cannot pin {target.lemma!r} to {target.pin!r}; its senses are: {senses}")
