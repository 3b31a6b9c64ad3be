"""The words around a target, for the models that have no tokenizer of their own."""

from typing import NamedTuple

from swarmwsd.formats.samples import Sample
from swarmwsd.lexicon.inflection import UNSPACED
from swarmwsd.text.normalize import Normalizer

_CHARACTERS_A_WORD = 20


class Context(NamedTuple):
    """Normalised words in reading order. `form` is the target, with its affixes."""

    left: list[str]
    form: str
    right: list[str]

    @classmethod
    def of(cls, sample: Sample, normalizer: Normalizer, side: int) -> "Context":
        """Up to `side` words on each side."""
        text, reach = sample.sentence, side * _CHARACTERS_A_WORD
        left = tokens(text[max(sample.start - reach, 0) : sample.start], normalizer)
        right = tokens(text[sample.end : sample.end + reach], normalizer)
        return cls(left[-side:], normalizer.spelling(sample.form), right[:side])

    @property
    def words(self) -> list[str]:
        return [*self.left, self.form, *self.right]


def tokens(text: str, normalizer: Normalizer) -> list[str]:
    """Normalised words, or single characters in a script that has no spaces."""
    words = normalizer.tokens(text)
    if text.isascii() or not UNSPACED.search(text):
        return words
    return [piece for word in words for piece in (word if UNSPACED.search(word) else [word])]
