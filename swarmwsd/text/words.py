"""Finding words in a sentence, and reading other tools' part-of-speech tags."""

import regex

from swarmwsd.text.document import Word

_REST = r"[\p{L}\p{N}\p{M}\u00ad]*"
_HAUSA_Y = r"['’‘`](?=[Yy]a(?:[nr]?\b|n[ctu]))"  # 'yan, 'yar, 'yanci: it stands for the hook of ƴ
_WORD = regex.compile(
    rf"(?:[\p{{L}}\p{{N}}]|{_HAUSA_Y}){_REST}(?:['’‘`´\u200c\u200d]\p{{L}}{_REST})*"
)
_UNIVERSAL = {"NOUN": "n", "PROPN": "name", "VERB": "v", "AUX": "auxiliary", "ADJ": "a", "ADV": "r"}
_WORDNET = {"N": "n", "V": "v", "A": "a", "S": "a", "R": "r"}
_PENN = {"NNP": "name", "NN": "n", "VB": "v", "MD": "auxiliary", "JJ": "a", "RB": "r"}


def split_words(text: str) -> list[Word]:
    """Runs of letters and digits in any script. An apostrophe or joiner inside a word stays.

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
