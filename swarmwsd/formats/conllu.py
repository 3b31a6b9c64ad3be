"""CoNLL-U, the format of Universal Dependencies. Lines that we do not label are kept as written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from swarmwsd.errors import InputError
from swarmwsd.formats.text import read_lines, source_name

COLUMNS = 10
_NOT_A_WORD = re.compile(r"[0-9]+[-.][0-9]+")
"""The ID of a multiword token or an empty node."""


class Token(NamedTuple):
    """A syntactic word. A missing label is empty; `feats` is `Name=Value|...`, sorted."""

    form: str
    lemma: str = ""
    upos: str = ""
    feats: str = ""


class Block(NamedTuple):
    """A sentence's `lines`, with the blank line after it. `tokens[i]` is on line `rows[i]`."""

    lines: list[str]
    rows: list[int]
    tokens: list[Token]

    def labelled(self, tokens: Sequence[Token]) -> str:
        """The block's text, with the lemma, UPOS and features of `tokens` in place of its own."""
        lines = list(self.lines)
        for row, token in zip(self.rows, tokens, strict=True):
            cells = lines[row].split("\t")
            cells[2], cells[3], cells[5] = (label or "_" for label in token[1:])
            lines[row] = "\t".join(cells)
        return "\n".join(lines) + "\n"


def read_conllu(path: str | Path) -> Iterator[Block]:
    """The sentences of a file, or of standard input (`-`), as they are read."""
    return parse_conllu(read_lines(path), source_name(path))


def parse_conllu(lines: Iterable[str], name: str) -> Iterator[Block]:
    """The sentences in `lines`; messages call their source `name`."""
    block = Block([], [], [])
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n") if line.strip() else ""
        if line and not line.startswith("#"):
            token = _token(line, len(block.tokens) + 1, f"{name}, line {number}")
            if token:
                block.rows.append(len(block.lines))
                block.tokens.append(token)
        block.lines.append(line)
        if not line:
            yield block
            block = Block([], [], [])
    if block.lines:
        yield block


def _token(line: str, expected: int, place: str) -> Token | None:
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) < COLUMNS or any(cells[COLUMNS:]):
        raise InputError(
            f"{place}: CoNLL-U has {COLUMNS} columns with tabs between them, not {len(cells)}"
        )
    index, form, lemma, upos, _, feats = cells[:6]
    if index != str(expected):
        if _NOT_A_WORD.fullmatch(index):
            return None
        hint = "; a blank line must come between sentences" if index == "1" else ""
        raise InputError(f"{place}: the ID should be {expected}, not {index[:20]!r}{hint}")
    if not form:
        raise InputError(f"{place}: the word's form is empty")
    features = sorted(feats.split("|"), key=str.lower) if feats != "_" else []
    return Token(
        form, "" if lemma == "_" != form else lemma, "" if upos == "_" else upos, "|".join(features)
    )
