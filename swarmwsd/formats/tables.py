"""Tables as people save them: CSV, TSV, xlsx and JSON Lines. Every cell is text."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.rows import (
    DateCell,
    Row,
    check_size,
    filled,
    json_records,
    open_workbook,
    split_cells,
)
from swarmwsd.formats.text import read_lines

__all__ = ["Problems", "Row", "Table", "clean_label", "is_table", "read_table"]

HEADER_ROWS = 50
"""The header is looked for among this many rows that are not empty."""
_WIDEST_HEADER = 20_000
SEPARATORS = ",\t;|"
DELIMITED, WORKBOOKS = (".csv", ".tsv", ".tab"), (".xlsx", ".xlsm")
JSON_LINES, OTHER_SPREADSHEETS = (
    (".jsonl", ".ndjson", ".json"),
    (".xls", ".xlsb", ".ods", ".numbers"),
)
ALIASES = {
    "sentence": ("context", "text"),
    "word": ("lemma", "target", "targetword", "headword"),
    "sense": ("label", "senseid", "goldsenseid"),
    "gloss": ("definition",),
    "pos": ("partofspeech", "upos"),
    "examples": ("example",),
}
"""Other headers that are accepted for a column, when the table lacks the first name."""
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL)!)")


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
            elif cell.startswith("#") and _SPREADSHEET_ERROR.fullmatch(cell):
                problems.add(row.number, f"the {name} is a spreadsheet's error value", cell)
        problems.check()
        cleaned = {cell: clean_label(cell) for cell in set(cells)}
        return [cleaned[cell] for cell in cells]


def clean_label(cell: str) -> str:
    """The cell composed, without invisible characters, and with single spaces inside."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", cell)).split())


def is_table(path: str | Path) -> bool:
    """Whether the file's name says that it is a table."""
    return Path(path).suffix.lower() in DELIMITED + WORKBOOKS + JSON_LINES + OTHER_SPREADSHEETS


def read_table(path: str | Path, required: Sequence[str], *, telling: str = "") -> Table:
    """The table in a file. Its header is the first row that names the `required` columns.

    With none required, it is the first row that has more than one cell. If several sheets of a
    workbook fit, the one with the column `telling` is taken.
    """
    name, suffix = str(path), Path(path).suffix.lower()
    if suffix in OTHER_SPREADSHEETS:
        raise InputError(f"{name}: {suffix} files cannot be read; save it as .xlsx or CSV")
    check_size(name, size=Path(path).stat().st_size)
    if suffix in WORKBOOKS:
        return _workbook(Path(path), required, telling)
    lines = []
    for line in read_lines(Path(path)):
        lines.append(line)
        check_size(name, rows=len(lines) // 4)  # a row may span several lines
    return (_json_lines if suffix in JSON_LINES else _delimited)(name, lines, required)


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold()) or header.strip()


def _places(columns: Sequence[str], name: str) -> list[int]:
    keys = [_key(column) for column in columns]
    for wanted in (_key(name), *ALIASES.get(name, ())):
        if wanted in keys:
            return [i for i, key in enumerate(keys) if key == wanted]
    return []


def _check_header(name: str, header: Sequence[str], required: Sequence[str]) -> None:
    if not header:
        raise InputError(f"{name} is empty")
    if lacking := " or ".join(repr(column) for column in required if not _places(header, column)):
        found = ", ".join(repr(cell[:40]) for cell in header[:20])
        raise InputError(f"{name} has no column {lacking}; its header row holds: {found}")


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
        check_size(name, cells=len(body) * width)
    problems.check()
    header += ("",) * (width - len(header))
    body = [Row(number, cells + ("",) * (width - len(cells))) for number, cells in body]
    kept = [i for i in range(width) if header[i].strip() or any(r.cells[i].strip() for r in body)]
    if len(kept) < width:
        body = [Row(number, tuple(cells[i] for i in kept)) for number, cells in body]
    return Table(name, tuple(header[i] for i in kept), body)


def _delimited(name: str, lines: list[str], required: Sequence[str]) -> Table:
    top = [line[:_WIDEST_HEADER] for line in islice(filter(str.strip, lines), HEADER_ROWS)]

    def header(separator: str) -> tuple[str, ...]:
        rows = (next(csv.reader([ln], delimiter=separator, skipinitialspace=True)) for ln in top)
        return _header(filled(name, rows), required).cells

    separator = max(SEPARATORS, key=lambda separator: _fit(header(separator), required))
    last = re.escape(header(separator)[-1]) if header(separator) else ""
    padded = any(re.search(rf'{re.escape(separator)} +"?{last}"?\s*$', line) for line in top)
    rows = filled(name, split_cells(name, lines, separator, padded))
    return _table(name, rows, required, ragged=False)


def _json_lines(name: str, lines: list[str], required: Sequence[str]) -> Table:
    columns: dict[str, str] = {}  # the first spelling of each key
    spelt: dict[str, str] = {}
    records = []
    for number, record in json_records(name, lines):
        spelt.update((k, columns.setdefault(_key(k), k)) for k in record if k not in spelt)
        records.append((number, {spelt[key]: value for key, value in record.items()}))
        if len(records[-1][1]) < len(record):
            raise InputError(f"{name}, row {number}: two keys differ only in case or punctuation")
        check_size(name, rows=len(records), cells=len(records) * len(columns))
    header = tuple(columns.values())
    _check_header(name, header, required)
    rows = (Row(n, tuple(record.get(key, "") for key in header)) for n, record in records)
    return Table(name, header, [row for row in rows if any(map(str.strip, row.cells))])


def _workbook(path: Path, required: Sequence[str], telling: str) -> Table:
    with open_workbook(path) as sheets:
        headers = {sheet: _header(sheet.rows(), required).cells for sheet in sheets}
        merits = {
            sheet: (
                _fit(cells, required)[0],
                bool(cells),
                sheet.visible,
                bool(telling and _places(cells, telling)),
            )
            for sheet, cells in headers.items()
        }
        best = [sheet for sheet in sheets if merits[sheet] == max(merits.values())]
        _check_header(str(path), headers[best[0]], required)
        if len(best) > 1:
            titles = ", ".join(repr(sheet.title) for sheet in best)
            raise InputError(f"{path} has such a table on several sheets ({titles}); keep one")
        return _table(str(path), best[0].rows(), required, ragged=True)
