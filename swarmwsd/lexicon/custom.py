"""An inventory made from the user's own words and senses."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from swarmwsd.errors import InputError
from swarmwsd.lexicon.inventory import Gloss, Glossary, Sense
from swarmwsd.text.normalize import plain


class Entry(NamedTuple):
    """One sense of one word. `key` need only be unique within the word.

    Entries with the same non-empty `synset` share a concept. `forms` lists inflected forms.
    """

    lemma: str
    key: str
    gloss: str = ""
    pos: str = ""
    frequency: int = 0
    synset: str = ""
    examples: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()


def fold(lemma: str) -> str:
    """The form under which a lemma is looked up: in `plain` spelling, with `_` between words."""
    return "_".join(plain(lemma).split())


class CustomInventory:
    """An `Inventory` of `entries`; `links` holds (relation, synset, synset) triples.

    >>> inventory = CustomInventory([Entry("kai", "head"), Entry("kai", "bring")])
    >>> [inventory.keys[row] for row in inventory.candidates("Kai")]
    ['head', 'bring']
    """

    def __init__(self, entries: Iterable[Entry], links: Iterable[Sequence[str]] = ()) -> None:
        self.entries = tuple(entries)
        self.links = tuple(tuple(link) for link in links)
        self.keys: Sequence[str] = tuple(entry.key for entry in self.entries)
        self._rows: dict[str, list[int]] = {}
        self._concept_ids: dict[str | int, int] = {}
        ranks, concepts = [], []
        for row, entry in enumerate(self.entries):
            rows = self._rows.setdefault(fold(entry.lemma), [])
            if any(self.keys[other] == entry.key for other in rows):
                raise InputError(f"the word {entry.lemma!r} has the sense {entry.key!r} twice")
            ranks.append(sum(self.entries[other].pos == entry.pos for other in rows))
            rows.append(row)
            concepts.append(
                self._concept_ids.setdefault(entry.synset or row, len(self._concept_ids))
            )
        self.ranks = np.array(ranks, np.int32)
        self.concepts = np.array(concepts, np.int32)
        self.counts = np.array([entry.frequency for entry in self.entries], np.int32)
        self.identity = "custom-" + hashlib.sha256(self.to_json().encode()).hexdigest()[:12]

    def to_json(self) -> str:
        """The whole inventory, for a model folder."""
        return json.dumps({"entries": self.entries, "links": self.links}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> "CustomInventory":
        """The inverse of `to_json`."""
        stored = json.loads(text)
        rows = ([tuple(f) if isinstance(f, list) else f for f in row] for row in stored["entries"])
        return cls(map(Entry._make, rows), stored["links"])

    def candidates(self, lemma: str, pos: str = "") -> Sequence[int]:
        rows = self._rows.get(fold(lemma), ())
        return [row for row in rows if not pos or self.entries[row].pos in ("", pos)]

    def synset(self, row: int) -> str | None:
        return self.entries[row].synset or None

    def sense(self, row: int) -> Sense:
        entry, rank = self.entries[row], int(self.ranks[row])
        return Sense(
            entry.key, entry.lemma, entry.pos, self.synset(row), None, rank, entry.frequency
        )

    def definition(self, row: int) -> str | None:
        return self.entries[row].gloss or None

    def glossary(self) -> Glossary:
        glosses: dict[int, Gloss] = {}
        for entry, concept in zip(self.entries, self.concepts.tolist(), strict=True):
            gloss = glosses.get(concept, Gloss((), entry.gloss, entry.examples))
            glosses[concept] = gloss._replace(lemmas=(*gloss.lemmas, entry.lemma))
        pairs: dict[str, list[tuple[int, int]]] = {}
        ids = self._concept_ids
        for relation, source, target in self.links:
            if source in ids and target in ids:
                pairs.setdefault(relation, []).append((ids[source], ids[target]))
        relations = {name: np.array(found, np.int32) for name, found in pairs.items()}
        return Glossary(list(glosses.values()), relations)
