"""Packing neighbouring sentences into passages, so that each is read with its context."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swarmwsd.text.document import Sentence


class Passage(NamedTuple):
    """Sentences `first`, `first + 1`, ... joined by spaces; `shifts` says where each begins."""

    text: str
    first: int
    shifts: list[int]


def join(sentences: Sequence[Sentence], first: int, last: int) -> Passage:
    """The passage of `sentences[first:last]`."""
    shifts, size = [], 0
    for sentence in sentences[first:last]:
        shifts.append(size)
        size += len(sentence.text) + 1
    return Passage(" ".join(sentence.text for sentence in sentences[first:last]), first, shifts)


def pack(sentences: Sequence[Sentence], limit: int) -> Iterator[Passage]:
    """Passages of up to `limit` characters; a longer sentence stands alone."""
    first, size = 0, 0
    for index, sentence in enumerate(sentences):
        if index > first and size + len(sentence.text) > limit:
            yield join(sentences, first, index)
            first, size = index, 0
        size += len(sentence.text) + 1
    if sentences:
        yield join(sentences, first, len(sentences))
