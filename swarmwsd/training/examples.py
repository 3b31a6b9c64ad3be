"""Samples beside their candidate senses: what every model is trained on and asked about."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.fitness import Choices
from swarmwsd.formats.samples import Sample
from swarmwsd.lexicon import Inventory


@dataclass(frozen=True, eq=False)
class Examples:
    """n targets with up to k candidates each.

    `rows` (n, k) holds the candidates' inventory rows, padded with -1. `senses` (n,) holds the
    right one's row, or -1 where it is not known.
    """

    samples: Sequence[Sample]
    rows: np.ndarray
    senses: np.ndarray

    @classmethod
    def labelled(cls, samples: Sequence[Sample], inventory: Inventory) -> "Examples":
        """Each sample against its word's senses. A part of speech narrows them if it fits."""
        candidates, senses = [], []
        for sample in samples:
            every = inventory.candidates(sample.word)
            senses.append(next(row for row in every if inventory.keys[row] == sample.sense))
            narrowed = inventory.candidates(sample.word, sample.pos)
            candidates.append(narrowed if senses[-1] in narrowed else every)
        return cls(samples, _padded(candidates), np.array(senses, np.int64))

    @classmethod
    def asked(cls, choices: Choices) -> "Examples":
        """The targets of a document, unlabelled."""
        samples = [Sample(s.text, t.lemma, "", t.start, t.end) for s, t in choices.targets]
        candidates = np.split(choices.senses, choices.starts[1:-1]) if samples else []
        return cls(samples, _padded([c.tolist() for c in candidates]), np.full(len(samples), -1))

    def __len__(self) -> int:
        return len(self.samples)

    def take(self, indices: Sequence[int] | np.ndarray) -> "Examples":
        """The examples at `indices`."""
        at = np.asarray(indices, np.int64)
        return Examples([self.samples[i] for i in at], self.rows[at], self.senses[at])

    @property
    def gold(self) -> np.ndarray:
        """(n, k): true at each example's right candidate."""
        return (self.rows == self.senses[:, None]) & (self.rows >= 0)

    def choose(self, logits: np.ndarray) -> np.ndarray:
        """(n,): the inventory row of the candidate with the highest of `logits` (n, k)."""
        best = np.where(self.rows < 0, -np.inf, logits).argmax(1)
        return self.rows[np.arange(len(self)), best]

    def by_word(self, inventory: Inventory) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each word, the inventory rows of all its senses and the indices of its examples."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for index, sample in enumerate(self.samples):
            groups.setdefault(tuple(inventory.candidates(sample.word)), []).append(index)
        return [(np.array(senses), np.array(members)) for senses, members in groups.items()]

    def gather(self, scores: np.ndarray, senses: np.ndarray, members: np.ndarray) -> np.ndarray:
        """(m, k) logits from one word's `scores` (m, senses); the rest is as `by_word` gives it."""
        return np.take_along_axis(scores, np.searchsorted(senses, self.rows[members]), 1)


def _padded(candidates: Sequence[Sequence[int]]) -> np.ndarray:
    rows = np.full((len(candidates), max(map(len, candidates), default=1)), -1)
    for row, own in zip(rows, candidates, strict=True):
        row[: len(own)] = own
    return rows
