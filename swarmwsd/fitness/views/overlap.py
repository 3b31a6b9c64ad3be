"""Rare words that the text shares with a gloss or with the glosses next to it."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from swarmwsd.encoders import cached_arrays
from swarmwsd.errors import require
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.preprocessing import Preprocessor
from swarmwsd.fitness.views.graph import concept_graph
from swarmwsd.lexicon import Inventory

STEM = 5
"""A word's first letters stand for all its forms, which needs no grammar of the language."""
OWN_GLOSS = 0.3
"""The weight of a concept's own gloss, on top of its share as its own neighbour."""


class OverlapView:
    """TF-IDF cosines of the sentence and of the document, the target word aside."""

    role = "context"

    def __init__(self, inventory: Inventory) -> None:
        key = {"version": [1, STEM, OWN_GLOSS], "inventory": inventory.identity}
        arrays = cached_arrays("overlap", key, lambda: _build(inventory))
        stems = arrays["stems"].tobytes().decode().split("\n")
        self._columns, self._idf = {stem: i for i, stem in enumerate(stems)}, arrays["idf"]
        shape = (len(arrays["indptr"]) - 1, len(stems))
        parts = (arrays["data"], arrays["indices"], arrays["indptr"])
        self._glosses = _sparse().csr_array(parts, shape=shape)

    def features(self, choices: Choices) -> dict[str, np.ndarray]:
        present = _present((_stems(s.text) for s in choices.document.sentences), self._columns)
        lemmas = _present((_stems(target.lemma) for _, target in choices.targets), self._columns)
        senses = self._glosses[choices.concepts]
        senses = senses - senses * lemmas[choices.owners]
        sentences = _unit(present * self._idf)[choices.sentence_ids[choices.owners]]
        document = np.log1p(present.sum(axis=0)) * self._idf
        return {
            "sentence_words": (senses * sentences).sum(axis=1),
            "document_words": senses @ document / max(float(np.linalg.norm(document)), 1e-9),
        }


def _build(inventory: Inventory) -> dict[str, np.ndarray]:
    bags = [_stems(gloss.text) for gloss in inventory.glossary().glosses]
    stems = sorted(set().union(*bags)) or [""]
    present = _present(bags, {stem: i for i, stem in enumerate(stems)})
    idf = np.log(len(bags) / np.maximum(present.sum(axis=0), 1)).astype(np.float32)
    own = _unit(present * idf)
    spread = _unit(OWN_GLOSS * own + concept_graph(inventory) @ own)
    return {
        "stems": np.frombuffer("\n".join(stems).encode(), np.uint8),
        "idf": idf,
        "data": spread.data.astype(np.float32),
        "indices": spread.indices.astype(np.int32),
        "indptr": spread.indptr.astype(np.int32),
    }


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in Preprocessor()(text)}


def _present(bags: Iterable[set[str]], columns: Mapping[str, int]) -> Any:
    """Sparse (bags, stems): 1 where a bag has the stem."""
    rows = [sorted(columns[stem] for stem in bag if stem in columns) for bag in bags]
    indices = np.array([column for row in rows for column in row], np.int32)
    parts = (np.ones(len(indices), np.float32), indices, np.cumsum([0, *map(len, rows)]))
    return _sparse().csr_array(parts, shape=(len(rows), len(columns)))


def _unit(matrix: Any) -> Any:
    lengths = np.sqrt((matrix * matrix).sum(axis=1)) + 1e-9
    return (_sparse().diags_array(1 / lengths) @ matrix).tocsr()


def _sparse() -> Any:
    return require("scipy.sparse", "encoders")
