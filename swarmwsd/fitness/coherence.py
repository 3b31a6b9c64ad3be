"""Terms that couple the senses of different words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from swarmwsd.fitness.choices import Choices

_BLOCK = 1024
"""Rows multiplied at a time, so that no second table of full size is made."""


class Coherence(Protocol):
    """A symmetric reward for choosing two candidates together."""

    def add(
        self,
        out: np.ndarray,
        choices: Choices,
        rows: np.ndarray,
        columns: np.ndarray,
        weight: float,
    ) -> None:
        """Add `weight` times the reward of each pair of candidates to `out` (rows, columns).

        `rows` and `columns` are ascending indices into `choices`, within one problem, and `rows`
        covers its every target. Pairs within one target must get nothing.
        """


@dataclass(frozen=True)
class VectorCoherence:
    """Each sense's mean dot product with the senses chosen for the problem's other lemmas.

    `vectors` maps concepts (n,) to unit vectors (n, h). Repeats of one lemma are left to
    `SameWord`: a sense is always nearest to itself, which says nothing about the topic. A lemma
    that is repeated within one sentence takes no part, since the topic would pull both uses alike.
    The mean counts `padding` more words, so that a few neighbours do not get a document's say.
    """

    vectors: Callable[[np.ndarray], np.ndarray]
    padding: int = 0

    def add(
        self,
        out: np.ndarray,
        choices: Choices,
        rows: np.ndarray,
        columns: np.ndarray,
        weight: float,
    ) -> None:
        others = max(choices.owners[rows[-1]] - choices.owners[rows[0]] + self.padding, 1)
        scales = np.float32(np.sqrt(abs(weight) / others)) * ~choices.repeated[:, None]

        def scaled(picks: np.ndarray) -> np.ndarray:
            return self.vectors(choices.concepts[picks]) * scales[choices.owners[picks]]

        left = scaled(rows)
        right = left if columns is rows else scaled(columns)
        words, combine = choices.word_ids[choices.owners], np.add if weight > 0 else np.subtract
        for start in range(0, len(rows), _BLOCK):
            block = slice(start, start + _BLOCK)
            product = left[block] @ right.T
            product[equal_pairs(words[rows[block]], words[columns])] = 0
            combine(out[block], product, out=out[block])


@dataclass(frozen=True)
class SameWord:
    """One sense per discourse: the share of a lemma's other uses that take the same sense.

    Uses within one sentence are not coupled, since a word repeated so closely is often a contrast.
    """

    def add(
        self,
        out: np.ndarray,
        choices: Choices,
        rows: np.ndarray,
        columns: np.ndarray,
        weight: float,
    ) -> None:
        i, j = equal_pairs(choices.senses[rows], choices.senses[columns])
        first, second = choices.owners[rows[i]], choices.owners[columns[j]]
        apart = choices.sentence_ids[first] != choices.sentence_ids[second]
        uses = np.bincount(choices.word_ids[choices.owners[rows[0]] : choices.owners[rows[-1]] + 1])
        out[i[apart], j[apart]] += weight / np.maximum(uses[choices.word_ids[first[apart]]] - 1, 1)


def equal_pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.nonzero(left[:, None] == right)` in time that grows with the matches alone."""
    order = np.argsort(right, kind="stable")
    first = np.searchsorted(right, left, "left", order)
    counts = np.searchsorted(right, left, "right", order) - first
    i = np.repeat(np.arange(len(left)), counts)
    return i, order[np.arange(len(i)) + (first - np.cumsum(counts) + counts)[i]]
