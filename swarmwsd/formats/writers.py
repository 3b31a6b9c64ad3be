"""Writing annotations as they arrive: JSON Lines, key files, CSV and HTML.

Each writer takes the parts that `Disambiguator.pipe` or `stream` yields, and holds one at a time.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Any, TextIO

from swarmwsd.formats.keys import key_line
from swarmwsd.formats.spreadsheet import csv_writer
from swarmwsd.formats.tables import Table
from swarmwsd.text import Annotation, Annotations, Skipped, html

FIELDS = ("start", "end", "text", "lemma", "pos", "key", "synset", "offset", "definition")

_json = json.JSONEncoder(ensure_ascii=False).encode
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}  # for str.splitlines
_PAGE = f"""<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Word senses</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto;
padding: 0 1rem }} h2 {{ font-size: 1rem; margin: 1.5rem 0 .3rem }}</style>
{html.STYLE}</head><body>
<p>Point at a word for its definition and other senses, or for why it was skipped.
Amber marks a confidence below 50%.</p>
"""


@dataclass(frozen=True)
class Details:
    """What to write beyond the senses: each one's explanation, and the words that were skipped."""

    explain: bool = False
    skipped: bool = False

    def entries(self, part: Annotations) -> Iterable[Annotation | Skipped]:
        """What is to be written of `part`, in the text's order."""
        return sorted([*part, *part.skipped], key=lambda e: e.start) if self.skipped else part


PLAIN = Details()


def write_jsonl(file: TextIO, parts: Iterable[Annotations], details: Details = PLAIN) -> None:
    """One JSON object an annotation. A skipped word has a null `key` and a `reason`."""
    for part in parts:
        document = f', "document": {_json(part.id)}' if part.id else ""
        for entry in details.entries(part):
            line = f'{{"start": {entry.start}, "end": {entry.end}, "text": {_json(entry.text)}, '
            if isinstance(entry, Skipped):
                line += f'"key": null, "reason": {_json(entry.reason)}'
            else:
                line += _answer(entry)
                line += f', "explanation": {_json(entry.explanation)}' if details.explain else ""
            line += f', "id": {_json(entry.id)}{document}' if entry.id else document
            file.write((line if line.isascii() else line.translate(_LINE_BREAKS)) + "}\n")


def _answer(a: Annotation) -> str:
    others = ", ".join([f"{_other(key, synset)}{p:.6f}}}" for key, synset, p in a.alternatives])
    sense = _sense(a.lemma, a.pos, a.key, a.synset, a.offset, a.definition)
    return f'{sense}, "confidence": {a.confidence!r}, "alternatives": [{others}]'


@lru_cache(1 << 14)
def _sense(*values: str | None) -> str:
    return _json(dict(zip(FIELDS[3:], values, strict=True)))[1:-1]


@lru_cache(1 << 15)
def _other(key: str, synset: str | None) -> str:
    return f'{{"key": {_json(key)}, "synset": {_json(synset)}, "confidence": '


def write_key(file: TextIO, parts: Iterable[Annotations], details: Details = PLAIN) -> None:
    """`id key` lines. A word with no id of its own is called `DOCUMENT:START-END`."""
    for part in parts:
        document = part.id or "text"
        file.writelines(key_line(a.id or f"{document}:{a.start}-{a.end}", a.key) for a in part)


def columns(details: Details = PLAIN) -> list[str]:
    """The names of the cells of `rows`."""
    names = ["document", "id", *FIELDS, "confidence", "alternatives"]
    return names + ["explanation"] * details.explain + ["reason"] * details.skipped


def rows(part: Annotations, details: Details = PLAIN) -> Iterator[list[Any]]:
    """A row for each annotation, with the annotation's own values."""
    names = columns(details)[1:]
    for entry in details.entries(part):
        yield [part.id, *(getattr(entry, name, None) for name in names)]


def write_csv(file: TextIO, parts: Iterable[Annotations], details: Details = PLAIN) -> None:
    """One row an annotation. Alternatives and explanations are `name=value` pairs."""
    writer, names = csv_writer(file), columns(details)
    at = names.index("alternatives")
    writer.writerow(names)
    for part in parts:
        for row in rows(part, details):
            row[at] = " ".join([f"{key}={p:.3f}" for key, _, p in row[at] or ()])
            if details.explain:
                row[at + 1] = _pairs(row[at + 1] or {})
            writer.writerow(row)


def write_predictions(
    file: TextIO, parts: Iterable[Annotations], details: Details, *, table: Table
) -> None:
    """The table's rows and the column `predicted`, given a part for each row.

    Explaining adds `confidence` and `explanation`, and showing skipped words adds `reason`. These
    replace columns of the same names, which an earlier run would have left.
    """
    added = ["predicted", *["confidence", "explanation"] * details.explain]
    added += ["reason"] * details.skipped
    kept = [i for i, name in enumerate(table.columns) if name not in added]
    writer = csv_writer(file)
    writer.writerow([*(table.columns[i] for i in kept), *added])
    for row, part in zip(table.rows, parts, strict=True):
        cells: dict[str, object] = {"reason": part.skipped[0].reason} if part.skipped else {}
        for a in part:
            cells.update(
                predicted=a.key, confidence=a.confidence, explanation=_pairs(a.explanation)
            )
        writer.writerow([*(row.cells[i] for i in kept), *map(cells.get, added)])


def _pairs(explanation: dict[str, float]) -> str:
    return " ".join(f"{name}={lead:.3f}" for name, lead in explanation.items())


def write_html(file: TextIO, parts: Iterable[Annotations], details: Details = PLAIN) -> None:
    """A page that shows each text with its senses. Consecutive parts of one text are joined."""
    file.write(_PAGE)
    close = ""
    for part in parts:
        if not (close and part.start):
            heading = f"<h2>{escape(part.id)}</h2>" if part.id else ""
            file.write(close + heading + html.OPEN)
            close = html.CLOSE + "\n"
        file.write(html.marked_text(part, explain=details.explain))
    file.write(close + "</body></html>\n")
