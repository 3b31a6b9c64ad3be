"""Writing CSV in which text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?|[+-]")


def guard(cell: object) -> object:
    """The cell, with an apostrophe before any text that a spreadsheet would run as a formula.

    >>> [guard(cell) for cell in ("=1+1", "-3.5", "a-b")]
    ["'=1+1", '-3.5', 'a-b']
    """
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def unguard(cell: str) -> str:
    """The inverse of `guard`, so that a file written here reads back as it was."""
    return cell[1:] if cell.startswith("'") and guard(cell[1:]) == cell else cell


class CsvWriter:
    """Like `csv.writer`, with every cell guarded. Open the file with `newline=""`."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._writer = csv.writer(self)  # it quotes a lone CR only if rows end in CRLF

    def write(self, row: str) -> None:
        """Where `csv.writer` sends each finished row."""
        self._file.write(row.removesuffix("\r\n") + "\n")

    def writerow(self, cells: Iterable[object]) -> None:
        """Write one row. None is an empty cell."""
        self._writer.writerow(map(guard, cells))

    def writerows(self, rows: Iterable[Iterable[object]]) -> None:
        """Write each row."""
        for row in rows:
            self.writerow(row)


def csv_writer(file: TextIO) -> CsvWriter:
    """A writer for rows that come one at a time."""
    return CsvWriter(file)


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a whole table."""
    writer = CsvWriter(file)
    writer.writerow(header)
    writer.writerows(rows)
