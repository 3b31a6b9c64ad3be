"""The DRSO paper's preprocessing (its section 3.2)."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from swarmwsd.errors import InputError

_ENGLISH = """
a an the this that these those each every either neither some any no all both few many much more
most other another such own same i me my mine myself we us our ours ourselves you your yours
yourself yourselves he him his himself she her hers herself it its itself they them their theirs
themselves who whom whose which what when where why how am is are was were be been being have has
had having do does did doing can could may might must shall should will would about above after
against among as at before below between by down during for from in into of off on onto out over
through to under until up upon with within without and but or nor so yet if because although though
while whether than then there here not only also too very just again once now s t d m n ll re ve isn
aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn
"""
ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")


def letter_runs(text: str) -> list[str]:
    """The lower-case words of `text`, in any script, without digits or punctuation."""
    runs: list[str] = _LETTERS.findall(unicodedata.normalize("NFC", text).lower())
    return runs


@dataclass(frozen=True)
class Preprocessor:
    """Lower-case words without stop words; nothing is stemmed.

    >>> Preprocessor()("The 2 cranes' nests.")
    ['cranes', 'nests']
    """

    stop_words: frozenset[str] = ENGLISH_STOP_WORDS

    @classmethod
    def of(cls, stop_words: Iterable[str] | None) -> "Preprocessor":
        """A user's words in place of the English list; None keeps that list."""
        if stop_words is None:
            return cls()
        is_list = isinstance(stop_words, Iterable) and not isinstance(stop_words, str)
        words = list(stop_words) if is_list else []
        if not is_list or not all(isinstance(word, str) for word in words):
            raise InputError(f"stop_words must be a list of words, not {stop_words!r}")
        return cls(frozenset(letter_runs(" ".join(words))))

    @property
    def identity(self) -> str | None:
        """A digest of a custom list, for names and cache keys; None for the English one."""
        if self.stop_words == ENGLISH_STOP_WORDS:
            return None
        return hashlib.sha256(" ".join(sorted(self.stop_words)).encode()).hexdigest()[:8]

    def __call__(self, text: str) -> list[str]:
        return [word for word in letter_runs(text) if word not in self.stop_words]
