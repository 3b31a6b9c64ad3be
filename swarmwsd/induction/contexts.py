"""The words around one use of a word, and what turns them into a vector."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

_SIDE_CHARACTERS = 300  # bounds the window in scripts that have no spaces


class Context(NamedTuple):
    """A dictionary `word`, and the text on each side of one of its uses."""

    before: str
    word: str
    after: str

    @classmethod
    def of(cls, text: str, start: int, end: int, word: str, reach: int) -> "Context":
        """The context of `text[start:end]`: `reach` words each way, with single spaces.

        >>> Context.of("on the  muddy banks, all day", 14, 19, "bank", 2)
        Context(before='the muddy ', word='bank', after=', all')
        """
        left = text[max(start - _SIDE_CHARACTERS, 0) : start]
        right = text[end : end + _SIDE_CHARACTERS]
        before = " ".join(left.split()[-reach:]) + " " * left[-1:].isspace()
        after = " " * right[:1].isspace() + " ".join(right.split()[:reach])
        return cls(before.lstrip(), word, after.rstrip())


class Embedder(Protocol):
    """Places contexts so that uses of one sense lie close together."""

    name: str
    reach: int
    """Words of context on each side."""

    def knows(self, context: Context) -> bool:
        """Whether the context has a word to go by."""

    def embed(self, contexts: Sequence[Context]) -> np.ndarray:
        """(n, h): a unit vector for each context, all of which it `knows`."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Write any arrays into a model folder, and return the rest for its manifest."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """The rows of `vectors` (..., h) at length 1; rows of zeros stay so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
