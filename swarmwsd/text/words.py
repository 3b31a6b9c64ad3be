"""Finding words in a sentence, and reading other tools' part-of-speech tags."""

import regex

from swarmwsd.text.document import Word

_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad]*(?:['’ʼ][\p{L}][\p{L}\p{M}]*)*")
_UNIVERSAL = {"NOUN": "n", "PROPN": "name", "VERB": "v", "AUX": "auxiliary", "ADJ": "a", "ADV": "r"}
_WORDNET = {"N": "n", "V": "v", "A": "a", "S": "a", "R": "r"}
_PENN = {"NNP": "name", "NN": "n", "VB": "v", "MD": "auxiliary", "JJ": "a", "RB": "r"}


def split_words(text: str) -> list[Word]:
    """Runs of letters and digits in any script. An apostrophe inside a word stays in it.

    >>> [(word.start, word.end) for word in split_words("Har'a, ƙasa!")]
    [(0, 5), (7, 11)]
    """
    return [Word(*match.span()) for match in _WORD.finditer(text)]


def word_tag(tag: str | None) -> str:
    """A `Word.tag` for a Universal, Penn Treebank or WordNet tag; empty for no tag."""
    if not tag:
        return ""
    tag = tag.upper()
    known = _UNIVERSAL.get(tag) or _WORDNET.get(tag) or _PENN.get(tag[:3]) or _PENN.get(tag[:2])
    return known or "function"
