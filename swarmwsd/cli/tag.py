"""`swarmwsd tag`."""

import argparse
import os
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from swarmwsd.cli.language import normalizer_from
from swarmwsd.cli.options import add_method_options, disambiguator_from, open_output
from swarmwsd.cli.terminal import write_table
from swarmwsd.errors import InputError

if TYPE_CHECKING:
    from swarmwsd.formats.samples import Samples
    from swarmwsd.text import Annotations, Document

FORMATS = ("table", "jsonl", "key", "csv", "html")
_BY_SUFFIX = {".ndjson": "jsonl", ".htm": "html"} | {f".{name}": name for name in FORMATS}
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv", ".json", ".xml", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="default: standard input")
    add(
        "-i",
        "--input",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="text files, folders of them, Raganato .xml, or a table with columns sentence, word",
    )
    add("--lines", action="store_true", help="each line is a text of its own")
    add("--column", metavar="NAME", help="tag every word in this column of a table")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("-f", "--format", choices=FORMATS, help="default: by the output's suffix, else table")
    add("--explain", action="store_true", help="split each answer's lead into its sources")
    add("--skipped", action="store_true", help="also list the words with no sense, and why")
    add(
        "--pin",
        type=_pin,
        action="append",
        default=[],
        metavar="WORD=SENSE",
        help="fix a word, lemma or start offset to a key or synset: bank=bank.n.01",
    )
    add_method_options(parser)


def run(args: argparse.Namespace) -> None:
    from swarmwsd.formats import writers
    from swarmwsd.pipeline.rows import tag_rows

    chosen, files, pins = _format(args), _files(args), dict(args.pin)
    write = write_table if chosen == "table" else getattr(writers, f"write_{chosen}")
    samples = _samples(args, files)
    if samples and chosen == "csv":
        write = partial(writers.write_predictions, table=samples.table)
    with open_output(args.output) as file:
        wsd = disambiguator_from(args)
        options: dict[str, Any] = {"pins": pins, "n_jobs": args.jobs, "scheduler": args.scheduler}
        parts: Iterable[Annotations]
        if samples:
            parts = _watched(tag_rows(wsd, samples, **options), file, pins)
        elif args.text and not args.lines:
            parts = [wsd(document, pins=pins) for document in _documents(args, files)]
        else:
            documents = _documents(args, files)
            parts = _watched(wsd.pipe(documents, read_ahead=not args.lines, **options), file, pins)
        write(file, parts, writers.Details(args.explain, args.skipped))


def _pin(text: str) -> tuple[int | str, str]:
    name, _, sense = (part.strip() for part in text.partition("="))
    if not (name and sense):
        raise argparse.ArgumentTypeError(f"{text!r} is not WORD=SENSE, such as bank=bank.n.01")
    return int(name) if name.isdecimal() else name, sense


def _format(args: argparse.Namespace) -> str:
    name = (args.output or "").lower().replace(".key.txt", ".key")
    suffix = Path(name).suffix
    if not args.format and suffix in _NOT_WRITTEN:
        raise InputError(f"cannot write {suffix} files; use .csv, .jsonl, .html, .key or --format")
    return args.format or _BY_SUFFIX.get(suffix, "table")


def _files(args: argparse.Namespace) -> list[str]:
    from swarmwsd.formats.sources import find_files

    if args.text == ["-"]:
        args.text = []
    if args.text and (args.input or args.column):
        raise InputError("give TEXT, or files with -i, not both")
    if not (args.text or args.input) and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError('nothing to tag; give "TEXT" or -i FILE, or pipe text in')
    if len(args.text) == 1 and "." in args.text[0] and os.access(args.text[0], os.F_OK):
        warnings.warn(f"tagging the name; to tag the file, use -i {args.text[0]}", stacklevel=1)
    return [] if args.text else find_files(args.input or ["-"], output=args.output)


def _samples(args: argparse.Namespace, files: list[str]) -> "Samples | None":
    """The rows of the input, if it is a table with one word to tag in each."""
    from swarmwsd.formats.samples import read_samples
    from swarmwsd.formats.tables import is_table

    if args.column or not any(map(is_table, files)):
        return None
    if len(files) > 1:
        raise InputError("a table is tagged on its own; give one table and no other input")
    return read_samples(files[0], labelled=False, normalizer=normalizer_from(args))


def _documents(args: argparse.Namespace, files: list[str]) -> Iterator["Document"]:
    """The texts to tag. Those from several files, or from a folder, are named after their file."""
    from swarmwsd.formats.sources import line_documents, read_documents, text_document
    from swarmwsd.formats.tables import read_table

    if args.text:
        text = " ".join(args.text)
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise InputError("TEXT holds bytes that are not UTF-8")
        yield from line_documents(text.splitlines()) if args.lines else [text_document(text)]
    for file in files:
        id = "" if [file] == (args.input or ["-"]) else file
        if args.column:
            table = read_table(file, [args.column])
            for row, cell in zip(table.rows, table.column(args.column), strict=True):
                yield text_document(cell, f"{id}:{row.number}" if id else str(row.number))
        else:
            for document in read_documents(file, id=id, lines=args.lines):
                named = not id or document.id.startswith(id)
                yield document if named else replace(document, id=f"{id}:{document.id}")


def _watched(
    parts: Iterable["Annotations"], file: TextIO, pins: Iterable[int | str]
) -> Iterator["Annotations"]:
    """The parts, with progress, prompt output, and a closing word on what could not be done."""
    from swarmwsd.lexicon.custom import fold

    bar = None
    if sys.stderr.isatty() and not file.isatty():
        from tqdm import tqdm

        bar = tqdm(unit=" senses", unit_scale=True, delay=1, leave=False)
    unused = {fold(name) if isinstance(name, str) else name for name in pins}
    unanswered = Counter[str]()
    try:
        for part in parts:
            yield part
            file.flush()
            unanswered.update(skipped.reason for skipped in part.skipped if skipped.id)
            if unused:
                unused -= {name for a in part for name in (a.start, fold(a.text), fold(a.lemma))}
            if bar is not None:
                bar.update(len(part))
    finally:
        if bar is not None:
            bar.close()
    if unanswered:
        reasons = ", ".join(f"{reason} ({count})" for reason, count in unanswered.items())
        warnings.warn(f"some targets got no sense: {reasons}; --skipped lists them", stacklevel=1)
    for name in sorted(map(repr, unused)):
        warnings.warn(f"the pin {name} matched no word", stacklevel=1)
