"""Aligned tables for people to read."""

import re
import shutil
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from swarmwsd.formats.writers import Details
    from swarmwsd.text import Annotations

_NARROW = 120  # columns; below this, a terminal has no room for both names of a sense
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def print_columns(rows: Sequence[Sequence[str]], align: str) -> None:
    """Print rows in columns. `align` has `<` or `>` for each."""
    rows = [list(map(_printable, row)) for row in rows]
    widths = _widths(rows, [0] * len(align))
    print("\n".join(_line(row, widths, align) for row in rows))


def write_table(file: TextIO, parts: Iterable["Annotations"], details: "Details") -> None:
    """A line for each annotation, fitted to the terminal if `file` is one.

    The first part with anything to show decides the columns, which only ever grow.
    """
    room = shutil.get_terminal_size().columns if file.isatty() else None
    names: list[str] = []
    widths: list[int] = []
    for part in parts:
        records = _records(part, details)
        if not records:
            continue
        rows = []
        if not names:
            hidden = {"key"} if room and room < _NARROW else set()
            optional = {"where", "key", "lead over the runner-up"}
            hidden |= {name for name in optional if not any(record[name] for record in records)}
            names = [name for name in records[0] if name not in hidden]
            rows, widths = [names], [0] * len(names)
        rows += [[_printable(record[name]) for name in names] for record in records]
        widths = _widths(rows, widths)
        lines = (_line(row, widths, "<" * len(names)) for row in rows)
        file.writelines(_fitted(line, room, sum(widths[:-1])) + "\n" for line in lines)
    if not names:
        file.write("No word got a sense." + ("\n" if details.skipped else " --skipped says why.\n"))


def _records(part: "Annotations", details: "Details") -> list[dict[str, str]]:
    from swarmwsd.text import Skipped

    names = ("where", "word", "sense", "key", "conf.", "lead over the runner-up", "definition")
    records = []
    for e in details.entries(part):
        if isinstance(e, Skipped):
            cells = ("-", "", "", "", f"skipped: {e.reason}")
        else:
            leads = e.explanation.items() if details.explain else ()
            why = " ".join(f"{name} {lead:+.2f}" for name, lead in leads)
            key = e.key if e.synset else ""
            cells = (e.synset or e.key, key, f"{e.confidence:.2f}", why, e.definition or "")
        records.append(dict(zip(names, (e.id or part.id, e.text, *cells), strict=True)))
    return records


def _printable(cell: str) -> str:
    """Users' text must not break a line or steer the terminal."""
    return cell if cell.isprintable() else _CONTROL.sub(" ", cell)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _widths(rows: Sequence[Sequence[str]], least: list[int]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(width, *map(_width, cells)) for width, cells in zip(least, columns, strict=True)]


def _line(row: Sequence[str], widths: Sequence[int], align: str) -> str:
    cells = []
    for cell, width, side in zip(row, widths, align, strict=True):
        gap = " " * (width - _width(cell))
        cells.append(cell + gap if side == "<" else gap + cell)
    return "  ".join(cells).rstrip()


def _fitted(line: str, room: int | None, fixed: int) -> str:
    """The line with its last cell cut short, unless that would leave next to nothing of it."""
    if room is None or _width(line) <= room or fixed + 22 > room:
        return line
    from rich.cells import set_cell_size

    return set_cell_size(line, room - 1) + "…"
