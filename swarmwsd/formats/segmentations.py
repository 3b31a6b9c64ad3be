"""Lists of words with their morphemes, as SIGMORPHON and Morpho Challenge publish them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from swarmwsd.errors import InputError
from swarmwsd.formats.text import read_lines, source_name

JOINER = " @@"
SEPARATORS = ("@@", "/", "+", "|", "-", " ")
_DELIMITERS = "\t;,"
_HEADERS = frozenset(["word", "words", "form", "wordform", "word form", "token"])


class Segmentation(NamedTuple):
    """A word and its morphemes. Canonical ones, such as `try` and `ed`, need not add up to it."""

    word: str
    morphs: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.word}\t{JOINER.join(self.morphs)}"


def read_words(path: str | Path) -> Iterator[str]:
    """The first column of each line, so that a list with answers can be segmented as it is."""
    return (_cells(line)[0] for line in read_lines(path))


def read_segmentations(path: str | Path) -> list[Segmentation]:
    """A file of `word<TAB>morphemes` lines; see `parse_segmentations`."""
    return parse_segmentations(read_lines(path), source_name(path))


def parse_segmentations(lines: Iterable[str], name: str) -> list[Segmentation]:
    """The words in `lines`; messages call their source `name`.

    Morphemes have one of `SEPARATORS` between them: whichever is added to the most words. Later
    columns are ignored, and so are alternatives after a comma and a space, and any title above a
    header. A semicolon or a comma may stand for the tab throughout.

    >>> parse_segmentations(["word\\tmorphemes", "re-reads\\tre-/read/s"], "list")
    [Segmentation(word='re-reads', morphs=('re-', 'read', 's'))]
    """
    lines, rows = list(lines), list[tuple[str, str]]()
    between = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    skip = next((n for n, line in enumerate(lines[:20], 1) if _is_header(_cells(line, between))), 0)
    if any(mark in _cells(line, between)[1] for line in lines[:skip][:-1] for mark in "@/+|"):
        skip = 0  # words came first, so that was no header
    for number, line in enumerate(lines[skip:], skip + 1):
        word, text = _cells(line, between)
        if not (word or text) or (word.startswith("#") and (not text or word.startswith("# "))):
            continue
        if not (word and text):
            raise InputError(
                f"{name}, line {number}: expected a word, a tab and its morphemes, "
                f"such as 'walk{JOINER}ed', but found {line.strip()[:40]!r}"
            )
        rows.append((word, text if ", " in word else text.split(", ")[0]))
    added = {s: sum(text.count(s) > word.count(s) for word, text in rows) for s in SEPARATORS}
    separator = max(SEPARATORS, key=added.__getitem__)
    if rows and not added[separator]:
        raise InputError(f"{name} splits no word; put ' @@', '/' or '+' between morphemes")
    return [
        Segmentation(word, tuple(filter(None, map(str.strip, text.split(separator)))) or (word,))
        for word, text in rows
    ]


def _is_header(cells: list[str]) -> bool:
    word, text = map(str.lower, cells)
    return word in _HEADERS and bool(text) and text[:2] != word[:2]


def _cells(line: str, between: str = "\t") -> list[str]:
    """The first two columns, without a spreadsheet's quotes. A lone quotation mark is a word."""
    cells = (cell.strip() for cell in (line + between).split(between)[:2])
    return [c[1:-1].replace('""', '"') if len(c) > 2 and c[0] == c[-1] == '"' else c for c in cells]
