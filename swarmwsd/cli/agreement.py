"""Cohen's kappa for two label columns of a table."""

import argparse
import json
from typing import TYPE_CHECKING

from swarmwsd.errors import InputError

if TYPE_CHECKING:
    from swarmwsd.formats.tables import Table

NOT_LABELS = ("sentence", "word", "start", "end", "split", "pos", "id", "gloss", "notes")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="CSV, TSV, xlsx or JSON Lines")
    parser.add_argument(
        "columns",
        metavar="COLUMN",
        nargs="*",
        help="the two label columns (default: the only two besides sentence, word and the like)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> None:
    from swarmwsd.evaluation.agreement import agreement
    from swarmwsd.formats.problems import Problems
    from swarmwsd.formats.tables import read_table
    from swarmwsd.lexicon.custom import fold

    table = read_table(args.table, args.columns)
    names = _label_columns(table, args.columns)
    pairs, by_word, differ = [], dict[str, list[tuple[str, str]]](), []
    notes = Problems(table.name)
    cells = zip(table.rows, *map(table.labels, ("word", *names)), strict=True)
    for (row, _), word, first, second in cells:
        if not first or not second:
            notes.add(row, "left out, as a label is empty")
            continue
        pairs.append((first, second))
        by_word.setdefault(fold(word), []).append((first, second))
        if first != second:
            differ.append(row)
            if fold(first) == fold(second):
                notes.add(row, "counted as a disagreement, but only case or spacing differs", first)
    if not pairs:
        raise InputError(f"{table.name} has no row with both {names[0]!r} and {names[1]!r} filled")
    notes.warn()
    whole = agreement(*zip(*pairs, strict=True))
    words = {word: agreement(*zip(*by_word[word], strict=True)) for word in sorted(by_word) if word}
    if args.json:
        each = {word: result._asdict() for word, result in words.items()}
        print(json.dumps({**whole._asdict(), "words": each, "differ": differ}, ensure_ascii=False))
        return
    lines = [("all rows", whole), *(words.items() if len(words) > 1 else ())]
    width = max(len(name) for name, _ in lines)
    print(f"{'':{width}}    rows  agreement  kappa")
    for name, (rows, observed, kappa) in lines:
        shown = "undefined: one label" if kappa is None else f"{kappa:.3f}"
        print(f"{name:{width}} {rows:7}  {observed:9.1%}  {shown}")


def _label_columns(table: "Table", given: list[str]) -> list[str]:
    others = {table.index(name) for name in NOT_LABELS if table.has(name) and not given}
    names = given or [name for i, name in enumerate(table.columns) if name and i not in others]
    if len(names) != 2 or table.index(names[0]) == table.index(names[1]):
        raise InputError(
            f"name two label columns after the file; {table.name} has: {', '.join(table.columns)}"
        )
    return names
