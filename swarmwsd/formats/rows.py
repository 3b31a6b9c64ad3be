"""The rows of cells in each kind of table file, before any header is looked for."""

import csv
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from swarmwsd.errors import InputError, LimitError, require
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.spreadsheet import unguard
from swarmwsd.formats.text import LONGEST_LINE

LARGEST_TABLE = 256 * 2**20
"""Bytes; for xlsx, once unpacked."""
MOST_ROWS = 1_048_576
MOST_CELLS = 20_000_000
_FIXED_DIGITS = re.compile(r"0+(?:\.(0+))?")
_JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


class Row(NamedTuple):
    """`number` is the row that a spreadsheet shows, or the line of a JSON Lines file."""

    number: int
    cells: tuple[str, ...]


class DateCell(str):
    """A cell that a spreadsheet stores as a date, which is what it makes of labels like `1.2`."""


class Sheet(NamedTuple):
    """One sheet of a workbook. Each call of `rows` starts from its top."""

    title: str
    visible: bool
    rows: Callable[[], Iterator[Row]]


def check_size(name: str, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
    """Refuse a table that is past a limit."""
    if size > LARGEST_TABLE or rows > MOST_ROWS or cells > MOST_CELLS:
        raise LimitError(
            f"{name} is past the limit for a table ({LARGEST_TABLE >> 20} MB, {MOST_ROWS:,} rows, "
            f"{MOST_CELLS:,} cells); split it"
        )


def filled(name: str, rows: Iterable[Sequence[str]]) -> Iterator[Row]:
    """The rows that are not empty, numbered from 1."""
    count = 0
    for number, cells in enumerate(rows, 1):
        count += len(cells)
        check_size(name, rows=number, cells=count)
        if any(map(str.strip, cells)):
            yield Row(number, tuple(cells))


def split_cells(name: str, lines: list[str], separator: str, padded: bool) -> Iterator[list[str]]:
    """Each row's cells. `padded` says that a space follows each separator."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    if separator == "\t":
        yield from _split_at_tabs(name, lines)
        return
    number = 1
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=True):
            yield list(map(unguard, cells))
            number += 1
    except csv.Error as error:
        raise InputError(
            f"{name}, row {number}: a quotation mark is not closed, or is not doubled inside a "
            f"quoted cell ({error})"
        ) from None


def _split_at_tabs(name: str, lines: list[str]) -> Iterable[list[str]]:
    """Spreadsheets quote cells in TSV, but most other programs leave quotation marks as text."""
    check_size(name, cells=sum(line.count("\t") for line in lines))
    with suppress(csv.Error):
        rows = list(csv.reader(lines, delimiter="\t", strict=True))
        if not any("\t" in cell and "\n" in cell for row in rows for cell in row):
            return rows
    return (line.rstrip("\r\n").split("\t") for line in lines)


def json_records(name: str, lines: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each object of JSON Lines, or of one JSON array, with its number. Numbers stay as written."""
    problems = Problems(name)
    items: Iterable[Any] = lines
    if next(filter(None, map(str.lstrip, lines)), "").startswith("["):
        with suppress(ValueError, RecursionError):
            items = _JSON.decode("".join(lines))
    for number, item in enumerate(items, 1):
        if isinstance(item, str) and not item.strip():
            continue
        try:
            found = _JSON.decode(item) if items is lines else item
            record = {key: _text(value) for key, value in found.items()}
            "".join([*record, *record.values()]).encode()  # an escape may be half a character
        except (ValueError, RecursionError, AttributeError) as error:
            problems.add(number, "each line must be one JSON object", getattr(error, "msg", ""))
        else:
            yield number, record
    problems.check()


@contextmanager
def open_workbook(path: Path) -> Iterator[list[Sheet]]:
    """The sheets of an xlsx file. A formula gives the value that was last shown for it."""
    openpyxl = require("openpyxl", "tables")
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which do not matter
        try:
            check_size(str(path), size=sum(f.file_size for f in zipfile.ZipFile(file).infolist()))
            yield [
                Sheet(sheet.title, sheet.sheet_state == "visible", partial(_rows, path, sheet))
                for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            ]
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for a damaged file
            raise InputError(f"{path} is damaged, or is not an xlsx workbook: {error}") from error


def _rows(path: Path, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record a wrong size
    return filled(str(path), ([*map(_shown, row)] for row in sheet.rows))


def _shown(cell: Any) -> str:
    """The cell as its owner sees it: a label formatted as `01` or `1.10` keeps its zeros."""
    value = cell.value
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if type(value) in (int, float) and (digits := _FIXED_DIGITS.fullmatch(cell.number_format)):
        shown = f"{value:0{len(digits[0])}.{len(digits[1] or '')}f}"
        if float(shown) == value:
            return shown
    return _text(value)


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, date | time | timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, float):
        return f"{value:.15g}"
    return json.dumps(value, ensure_ascii=False)
