"""WordNet 3.0 as an inventory.

Keys, canonical ids, order, counts and irregular forms come from a small index inside the package,
so answers never depend on which copy of WordNet is installed, or on having one. Glosses and
relations are read from the installed copy.
"""

import warnings
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from swarmwsd.errors import MissingDataError, SwarmWSDError
from swarmwsd.lexicon.inventory import Glossary, Sense
from swarmwsd.lexicon.wordnet_files import FILES, KEY_POS, WordNetFiles, key_pos

INDEX = Path(__file__).parents[1] / "data" / "wordnet-index.npz"


class WordNet:
    """The `Inventory` of WordNet 3.0. Sense order and counts derive from SemCor.

    >>> wordnet = load_wordnet()
    >>> wordnet.sense(wordnet.candidates("bank", "n")[0]).synset
    'bank.n.01'

    Rows are sorted by lemma, part of speech and sense number. `proper` marks the senses whose
    lemma is written with a capital, and `irregular` maps (form, pos) to lemmas.
    """

    identity = "wordnet-3.0"

    def __init__(self, files: WordNetFiles | None = None) -> None:
        self._given_files = files
        with np.load(INDEX) as index:
            arrays = dict(index)
        for array in arrays.values():
            array.flags.writeable = False
        self.keys: Sequence[str] = tuple(_lines(arrays["keys"]))
        self.concepts: np.ndarray = arrays["concepts"]
        self.counts: np.ndarray = arrays["counts"]
        self.ranks: np.ndarray = arrays["ranks"]
        self.proper: np.ndarray = arrays["proper"]
        self._heads, self._offsets = arrays["heads"], arrays["offsets"]
        self.irregular: dict[tuple[str, str], list[str]] = {}
        for pos, form, *lemmas in map(str.split, _lines(arrays["irregular"])):
            self.irregular.setdefault((form, pos), []).extend(lemmas)
        self._entry = lru_cache(1 << 14)(self._find_entry)
        self._name = lru_cache(1 << 15)(self._concept_name)
        self._definition = lru_cache(1 << 14)(self._read_definition)

    def __reduce__(self) -> tuple[object, tuple[object, ...]]:
        return (load_wordnet, ()) if self._given_files is None else (WordNet, (self._given_files,))

    def candidates(self, lemma: str, pos: str = "") -> Sequence[int]:
        return self._entry(lemma).get(pos, ())

    def has_prefix(self, prefix: str) -> bool:
        """Whether any lemma begins with `prefix`."""
        at = bisect_left(self.keys, prefix)
        return at < len(self.keys) and self.keys[at].startswith(prefix)

    def row(self, key: str) -> int | None:
        """The row of a sense key, or None if WordNet 3.0 does not have it."""
        rows = self.candidates(key.partition("%")[0])
        return next((row for row in rows if self.keys[row] == key), None)

    def synset(self, row: int) -> str:
        return self._name(self.concepts.item(row))

    def sense(self, row: int) -> Sense:
        key, concept = self.keys[row], self.concepts.item(row)
        pos = key_pos(key)
        offset = f"{self._offsets.item(concept):08d}-{pos}"
        rank, count = self.ranks.item(row), self.counts.item(row)
        return Sense(key, key.partition("%")[0], pos, self._name(concept), offset, rank, count)

    def definition(self, row: int) -> str | None:
        return self._definition(row)

    def glossary(self) -> Glossary:
        return self._glossary

    def _find_entry(self, lemma: str) -> dict[str, range]:
        """A lemma's rows for each part of speech, and under "" all of them."""
        stem = lemma.lower().replace(" ", "_") + "%"
        start = end = bisect_left(self.keys, stem)
        entry: dict[str, range] = {}
        while end < len(self.keys) and self.keys[end].startswith(stem):
            pos, end = KEY_POS[self.keys[end][len(stem)]], end + 1
            entry[pos] = range(entry[pos].start if pos in entry else end - 1, end)
        return entry and {**entry, "": range(start, end)}

    def _concept_name(self, concept: int) -> str:
        """The name that NLTK gives from 3.9.2 on, which numbers satellites among themselves."""
        head = self._heads.item(concept)
        lemma, _, rest = self.keys[head].partition("%")
        number = self.ranks.item(head) + 1
        if rest[0] == "5":
            number = sum("%5" in key for key in self.keys[head + 1 - number : head + 1])
        return f"{lemma}.{' nvars'[int(rest[0])]}.{number:02d}"

    @cached_property
    def _usable_files(self) -> WordNetFiles | None:
        """The installed copy, for definitions. Answers do not need one, so a bad one only warns."""
        try:
            files = self._given_files or WordNetFiles.find()
        except MissingDataError:
            return None
        try:
            files.offset(self.keys[0])
        except SwarmWSDError as error:
            warnings.warn(f"definitions are left out: {error}", stacklevel=1)
            return None
        return files

    def _read_definition(self, row: int) -> str | None:
        return self._usable_files.definition(self.keys[row]) if self._usable_files else None

    @cached_property
    def _glossary(self) -> Glossary:
        files = self._given_files or WordNetFiles.find()
        heads = [self.keys[head] for head in self._heads.tolist()]
        concept_at = {(key_pos(key), files.offset(key)): i for i, key in enumerate(heads)}
        glosses, pairs = [], dict[str, set[tuple[int, int]]]()
        for place, concept in concept_at.items():
            gloss, links = files.synset(*place)
            glosses.append(gloss)
            for relation, pos, offset in links:
                pairs.setdefault(relation, set()).add((concept, concept_at[pos, offset]))
        return Glossary(glosses, {name: np.array(sorted(pairs[name])) for name in sorted(pairs)})


@cache
def load_wordnet() -> WordNet:
    """The process's one `WordNet`."""
    return WordNet()


def write_index(files: WordNetFiles, path: Path) -> None:
    """Build the package's sense index from Princeton's own copy, whose offsets are canonical."""
    senses = sorted(
        files.senses(), key=lambda s: (s[0][: s[0].index("%") + 1], key_pos(s[0]), s[2])
    )
    places = sorted({(key_pos(key), offset) for key, offset, _, _ in senses})
    concept_at = {place: concept for concept, place in enumerate(places)}
    lemmas = [[w.replace(" ", "_") for w in files.synset(*place).gloss.lemmas] for place in places]
    concepts = [concept_at[key_pos(key), offset] for key, offset, _, _ in senses]
    heads, proper = np.zeros(len(places), np.int32), []
    for row, ((key, *_), concept) in enumerate(zip(senses, concepts, strict=True)):
        lemma = key.partition("%")[0]
        proper.append(lemma not in lemmas[concept])
        if lemma == lemmas[concept][0].lower():
            heads[concept] = row
    irregular = [
        f"{pos} {line}"
        for pos, name in FILES.items()
        for line in files.read(f"{name}.exc").decode().splitlines()
    ]
    np.savez_compressed(
        path,
        keys=np.frombuffer("\n".join(sense[0] for sense in senses).encode(), np.uint8),
        concepts=np.array(concepts, np.int32),
        ranks=np.array([sense[2] - 1 for sense in senses], np.int16),
        counts=np.array([sense[3] for sense in senses], np.int32),
        proper=np.array(proper),
        heads=heads,
        offsets=np.array([offset for _, offset in places], np.int32),
        irregular=np.frombuffer("\n".join(irregular).encode(), np.uint8),
    )


def _lines(array: np.ndarray) -> list[str]:
    return array.tobytes().decode().split("\n")
