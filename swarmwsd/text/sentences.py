"""Splitting a stream of text into sentences, and grouping them into bounded windows."""

import re
from collections.abc import Iterable, Iterator

from swarmwsd.text.document import Sentence

LONGEST_SENTENCE = 2_000
"""Characters. A longer one is cut between words, so no input needs more memory than this."""
WINDOW = 20_000
"""Characters that are disambiguated together; coherence reaches no further."""

_ABBREVIATED = (
    "mr mrs ms messrs dr prof st sr jr gen gov sen rep rev lt col sgt capt mt vs etc inc ltd co "
    "corp dept fig vol approx cf jan feb aug sept oct nov dec"
)
ABBREVIATIONS = frozenset(_ABBREVIATED.split())
_BOUNDARY = re.compile(
    r"""(?P<stop>[.!?…։።؟।]+)(?P<closers>["'”’»)\]]*)(?P<space>\s*)|[。！？]+[”」]?\s*|\n[^\S\n]*\n\s*"""
)
_LAST_WORD = re.compile(r"\w+\Z")
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


def split_sentences(pieces: Iterable[str]) -> Iterator[Sentence]:
    """The sentences of the text that `pieces` add up to, however it is cut into pieces.

    Each keeps the space that follows it, so together they are exactly the text.

    >>> [sentence.text for sentence in split_sentences(["Dr. No left. She st", "ayed."])]
    ['Dr. No left. ', 'She stayed.']
    """
    buffer, offset, source = "", 0, iter(pieces)
    finished = False
    while not finished:
        piece = next(source, None)
        finished = piece is None
        buffer, start = buffer + (piece or ""), 0
        while len(buffer) - start > (0 if finished else LONGEST_SENTENCE):
            end = _sentence_end(buffer, start)
            yield Sentence(buffer[start:end], offset=offset + start)
            start = end
        buffer, offset = buffer[start:], offset + start


def _sentence_end(text: str, start: int) -> int:
    limit = start + LONGEST_SENTENCE
    for match in _BOUNDARY.finditer(text, start, limit):
        if match["space"] == "":  # matched all the same, so that a run of stops is read only once
            continue
        if match["stop"] is None or match[0].count("\n") > 1:
            return match.end()
        if match["stop"] == "." and not match["closers"]:
            word = _LAST_WORD.search(text, max(start, match.start() - 8), match.start())
            name = word[0].lower() if word else ""
            if not (name in ABBREVIATIONS or (len(name) == 1 and name.isalpha())):
                return match.end()
        elif not text[match.end() : match.end() + 1].islower():
            return match.end()
    if len(text) <= limit:
        return len(text)
    space = _LAST_SPACE.match(text, start, limit)
    return space.end() if space else limit


def group_windows(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, ...]]:
    """Runs of sentences of up to `WINDOW` characters. A short last run joins the one before."""
    held: list[Sentence] = []
    run: list[Sentence] = []
    size = 0
    for sentence in sentences:
        if run and size + len(sentence.text) > WINDOW:
            if held:
                yield tuple(held)
            held, run, size = run, [], 0
        run.append(sentence)
        size += len(sentence.text)
    runs = [held + run] if size < WINDOW // 10 else [held, run]
    yield from (tuple(run) for run in runs if run)
