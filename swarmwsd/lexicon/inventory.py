"""What every sense inventory offers.

A *sense* is one meaning of one word, and is known by its row. A *concept* is a meaning that
synonyms share (a synset); glosses, relations and vectors belong to concepts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np


class Sense(NamedTuple):
    """One meaning of one word. `rank` counts from 0 in the dictionary's order."""

    key: str
    lemma: str
    pos: str
    synset: str | None
    offset: str | None
    rank: int
    frequency: int


class Gloss(NamedTuple):
    """What a dictionary says of a concept. `category` names a coarse class of concepts."""

    lemmas: tuple[str, ...]
    definition: str
    examples: tuple[str, ...] = ()
    category: str = ""

    @property
    def text(self) -> str:
        """The synonyms, the definition and the examples as one passage."""
        return f"{', '.join(self.lemmas)}: {'; '.join((self.definition, *self.examples))}"


@dataclass(frozen=True)
class Glossary:
    """A gloss for each concept, and for each relation name its (E, 2) pairs of concepts."""

    glosses: Sequence[Gloss]
    relations: Mapping[str, np.ndarray]


class Inventory(Protocol):
    """An immutable list of words and their senses. Arrays have one entry a sense."""

    identity: str
    """Changes whenever the content does; part of cache keys and signatures."""
    keys: Sequence[str]
    concepts: np.ndarray
    counts: np.ndarray
    ranks: np.ndarray

    def candidates(self, lemma: str, pos: str = "") -> Sequence[int]:
        """The rows of exactly this lemma's senses, in dictionary order; any `pos` if empty."""

    def synset(self, row: int) -> str | None:
        """The name of the sense's concept, if concepts have names."""

    def sense(self, row: int) -> Sense:
        """The sense in a row."""

    def definition(self, row: int) -> str | None:
        """The sense's definition, if one is available."""

    def glossary(self) -> Glossary:
        """Every gloss and relation. Raises `MissingDataError` if they are not installed."""
