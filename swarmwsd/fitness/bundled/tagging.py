"""What the bundled model's tagging head sees and says about each word."""

from collections.abc import Sequence

from swarmwsd.text import Word

TAGS = ("n", "v", "a", "r", "name", "auxiliary", "function")
"""The head's classes. One more output says whether a word continues a multiword."""
LOWER, CAPITAL, UNKNOWN = SHAPES = range(3)


def shape(text: str, start: int) -> int:
    """The letter case, which the uncased encoder cannot see, of the word at `start` in a sentence.

    A capital says nothing at the start of a sentence, line or quotation, or in shouted text.
    """
    if not text[start : start + 1].isupper():
        return LOWER
    opens = start == 0 or text[start - 1] in '"“‘\n' or (start < 4 and not text[0].isalpha())
    return UNKNOWN if opens or text[max(start - 12, 0) : start + 12].isupper() else CAPITAL


def shapes(text: str, words: Sequence[Word]) -> list[int]:
    """Each word's `shape`; unknown throughout a headline, where every long word has a capital."""
    long = (text[word.start].isupper() for word in words if word.end - word.start > 3)
    if len(words) > 3 and all(long) and sum(word.end - word.start > 3 for word in words) > 2:
        return [UNKNOWN] * len(words)
    return [shape(text, word.start) for word in words]
