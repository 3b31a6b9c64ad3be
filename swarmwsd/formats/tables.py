"""Tables as people save them: CSV, TSV, xlsx and JSON Lines. Every cell is text."""

import csv
import json
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from swarmwsd.errors import InputError, LimitError, require
from swarmwsd.formats.spreadsheet import unguard
from swarmwsd.formats.text import LONGEST_LINE, read_lines

LARGEST_TABLE = 256 * 2**20
"""Bytes; for xlsx, once unpacked."""
MOST_ROWS = 1_048_576
MOST_CELLS = 20_000_000
HEADER_ROWS = 50
"""The header is looked for among this many rows that are not empty."""
SEPARATORS = ",\t;|"
SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
ALIASES = {
    "sentence": ("context", "text"),
    "word": ("lemma", "target", "targetword", "headword"),
    "sense": ("label", "senseid", "goldsenseid"),
    "gloss": ("definition",),
    "pos": ("partofspeech", "upos"),
    "examples": ("example",),
}
"""Other headers that are accepted for a column, when the table lacks the first name."""


class Row(NamedTuple):
    """`number` is the row that a spreadsheet shows, or the line of a JSON Lines file."""

    number: int
    cells: tuple[str, ...]


class DateCell(str):
    """A cell that a spreadsheet stores as a date, which is what it makes of labels like `1.2`."""


@dataclass(frozen=True)
class Table:
    """The header as written, and the rows under it that are not empty, all of its width."""

    name: str
    columns: tuple[str, ...]
    rows: Sequence[Row]

    def has(self, name: str) -> bool:
        """Whether a column has this name, whatever its case, spacing and punctuation."""
        return bool(_places(self.columns, name))

    def index(self, name: str) -> int:
        """The place of the one column with this name."""
        _check_header(self.name, self.columns, [name])
        places = _places(self.columns, name)
        if len(places) > 1:
            raise InputError(f"{self.name} has {len(places)} columns named {name!r}; keep one")
        return places[0]

    def column(self, name: str) -> list[str]:
        """A column's cells as written; all empty if the table has no such column."""
        if not self.has(name):
            return [""] * len(self.rows)
        at = self.index(name)
        return [row.cells[at] for row in self.rows]

    def labels(self, name: str) -> list[str]:
        """A column's cells as names to compare: composed, with no stray space."""
        cells = self.column(name)
        problems = Problems(self.name)
        for row, cell in zip(self.rows, cells, strict=True):
            if isinstance(cell, DateCell):
                problems.add(row.number, f"the {name} became a date; format it as text", cell)
        problems.check()
        cleaned = {cell: clean_label(cell) for cell in set(cells)}
        return [cleaned[cell] for cell in cells]


class Problems:
    """Gathers what is wrong with a table's rows, so that one message can name them all."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._found: dict[str, list[tuple[int, str]]] = {}

    def add(self, row: int, cause: str, detail: str = "") -> None:
        """Note a row. Rows with the same `cause` are listed together."""
        self._found.setdefault(cause, []).append((row, detail))

    def check(self) -> None:
        """Raise an `InputError` if any row was noted."""
        if self._found:
            raise InputError(self._message())

    def warn(self) -> None:
        """Warn if any row was noted."""
        if self._found:
            warnings.warn(self._message(), stacklevel=3)

    def _message(self) -> str:
        lines = []
        for cause, found in self._found.items():
            named = [f"row {row}" + (f" ({d[:80]})" if d else "") for row, d in found[:5]]
            rest = _ranges(row for row, _ in found[5:])
            lines.append(f"{cause}: {', '.join(named + rest)}")
        return f"{self.name}:" + (" " if len(lines) == 1 else "\n  ") + "\n  ".join(lines)


def clean_label(cell: str) -> str:
    """The cell composed, without invisible characters, and with single spaces inside."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell)).split())


def is_table(path: str | Path) -> bool:
    """Whether the file's name says that it is a table."""
    return Path(path).suffix.lower() in SUFFIXES + OTHER_SPREADSHEETS


def read_table(path: str | Path, required: Sequence[str]) -> Table:
    """The table in a file. Its header is the first row that names the `required` columns.

    With none required, it is the first row that has more than one cell.
    """
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise InputError(f"{name}: {suffix} files cannot be read; save it as .xlsx or CSV")
    _check_size(name, Path(path).stat().st_size)
    if suffix in (".xlsx", ".xlsm"):
        return _workbook(Path(path), required)
    lines = list(islice(read_lines(path), 4 * MOST_ROWS + 1))
    if len(lines) > 4 * MOST_ROWS:
        raise _too_large(name)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _json_lines(name, lines, required)
    return _delimited(name, lines, required)


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def _places(columns: Sequence[str], name: str) -> list[int]:
    keys = [_key(column) for column in columns]
    for wanted in (_key(name), *ALIASES.get(name, ())):
        if wanted in keys:
            return [i for i, key in enumerate(keys) if key == wanted]
    return []


def _ranges(numbers: Iterable[int]) -> list[str]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number <= runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [str(first) if first == last else f"{first}-{last}" for first, last in runs]


def _check_header(name: str, header: Sequence[str], required: Sequence[str]) -> None:
    if not header:
        raise InputError(f"{name} is empty")
    if lacking := " or ".join(repr(column) for column in required if not _places(header, column)):
        found = ", ".join(repr(cell[:40]) for cell in header[:20])
        raise InputError(f"{name} has no column {lacking}; its header row holds: {found}")


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"{name} is past the limit for a table ({LARGEST_TABLE >> 20} MB, {MOST_ROWS:,} rows, "
        f"{MOST_CELLS:,} cells); split it"
    )


def _check_size(name: str, size: int) -> None:
    if size > LARGEST_TABLE:
        raise _too_large(name)


def _filled(rows: Iterable[Sequence[str]]) -> Iterator[Row]:
    for number, cells in enumerate(rows, 1):
        if any(map(str.strip, cells)):
            yield Row(number, tuple(cells))


def _fit(cells: Sequence[str], required: Sequence[str]) -> tuple[int, int]:
    """How well a row does as the header: the required names in it, then its width."""
    return sum(bool(_places(cells, name)) for name in required), sum(map(bool, cells))


def _header(rows: Iterable[Row], required: Sequence[str]) -> Row:
    """The first row with all the names, or else the one that comes closest."""
    best = Row(0, ())
    for row in islice(rows, HEADER_ROWS):
        found, width = _fit(row.cells, required)
        if found == len(required) and (required or width > 1):
            return row
        most, widest = _fit(best.cells, required)
        if (found, min(width, 2)) > (most, min(widest, 2)):
            best = row
    return best


def _table(name: str, rows: Iterator[Row], required: Sequence[str], *, ragged: bool) -> Table:
    """Cells beyond the header get a nameless column if `ragged`; otherwise they are an error."""
    header = _header(rows, required).cells
    _check_header(name, header, required)
    body, width, problems = [], len(header), Problems(name)
    for row in rows:
        if any(map(str.strip, row.cells[width:])):
            if ragged:
                width = max(i for i, cell in enumerate(row.cells) if cell.strip()) + 1
            else:
                cause = "more cells than the header has; put quotes around text with a separator"
                problems.add(row.number, cause, f"{len(row.cells)} for {width}")
        if row.cells != header:  # joined files repeat it
            body.append(row if len(row.cells) <= width else Row(row.number, row.cells[:width]))
        if len(body) > MOST_ROWS or len(body) * width > MOST_CELLS:
            raise _too_large(name)
    problems.check()
    header += ("",) * (width - len(header))
    body = [Row(number, cells + ("",) * (width - len(cells))) for number, cells in body]
    kept = [i for i in range(width) if header[i].strip() or any(r.cells[i].strip() for r in body)]
    if len(kept) < width:
        body = [Row(number, tuple(cells[i] for i in kept)) for number, cells in body]
    return Table(name, tuple(header[i] for i in kept), body)


def _delimited(name: str, lines: list[str], required: Sequence[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    top = list(islice(filter(str.strip, lines), HEADER_ROWS))

    def header(separator: str) -> tuple[str, ...]:
        rows = (next(csv.reader([ln], delimiter=separator, skipinitialspace=True)) for ln in top)
        return _header(_filled(rows), required).cells

    separator = max(SEPARATORS, key=lambda separator: _fit(header(separator), required))
    padded = any(separator.join(header(separator)) in line for line in top)
    return _table(name, _filled(_split(name, lines, separator, not padded)), required, ragged=False)


def _split(name: str, lines: list[str], separator: str, padded: bool) -> Iterator[list[str]]:
    """Rows of cells. Spreadsheets quote cells in TSV; most other programs leave quotes as text."""
    if separator == "\t":
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter="\t", strict=True))
            if not any("\t" in cell and "\n" in cell for row in rows for cell in row):
                yield from rows
                return
        yield from (line.rstrip("\r\n").split("\t") for line in lines)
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


def _json_lines(name: str, lines: list[str], required: Sequence[str]) -> Table:
    columns: dict[str, str] = {}
    records, problems = list[tuple[int, Mapping[str, Any]]](), Problems(name)
    keys: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str, parse_constant=lambda _: None)
            text = {key: _text(value) for key, value in record.items()}
            "".join([*text, *text.values()]).encode()  # an escape may stand for half a character
        except (ValueError, RecursionError, AttributeError) as error:
            detail = error.msg if isinstance(error, json.JSONDecodeError) else ""
            problems.add(number, "each line must be one JSON object", detail)
            continue
        for key in text:
            if key not in keys:
                keys[key] = columns.setdefault(_key(key), key)
        records.append((number, {keys[key]: value for key, value in text.items()}))
        if len(records[-1][1]) < len(text):
            problems.add(number, "two keys differ only in case or spacing")
        if len(records) > MOST_ROWS or len(records) * len(columns) > MOST_CELLS:
            raise _too_large(name)
    problems.check()
    header = tuple(columns.values())
    rows = [Row(n, tuple(record.get(key, "") for key in header)) for n, record in records]
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    _check_header(name, header, required)
    return Table(name, header, list(filled))


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, date | time | timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, float):
        return f"{value:.15g}"
    return json.dumps(value, ensure_ascii=False)


def _workbook(path: Path, required: Sequence[str]) -> Table:
    openpyxl = require("openpyxl", "tables")

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # some programs record a wrong size
        cells = islice(sheet.iter_rows(values_only=True), MOST_ROWS)
        return _filled([_text(value) for value in row] for row in cells)

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        try:
            _check_size(str(path), sum(f.file_size for f in zipfile.ZipFile(file).infolist()))
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            fits = {s: _fit(_header(rows(s), required).cells, required) for s in book.worksheets}
            sheets = [sheet for sheet in fits if fits[sheet][0] == len(required)]
            sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
            if len(sheets) > 1:
                titles = ", ".join(repr(sheet.title) for sheet in sheets)
                raise InputError(f"{path} has this table on several sheets ({titles}); keep one")
            sheet = sheets[0] if sheets else max(fits, key=fits.__getitem__)
            return _table(str(path), rows(sheet), required, ragged=True)
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for a damaged file
            raise InputError(f"{path} is damaged, or is not an xlsx workbook: {error}") from error
