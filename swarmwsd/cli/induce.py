"""`swarmwsd induce`."""

import argparse
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from swarmwsd.cli.language import add_language_options, normalizer_from
from swarmwsd.cli.terminal import print_columns

if TYPE_CHECKING:
    from swarmwsd.induction import CrossValidation, Induction

_NUMBERS = {
    "senses": "senses of each word; default: chosen from the data",
    "min_uses": "leave out words with fewer different contexts; default: 6",
    "max_uses": "uses of a word sampled from text; default: 300, or 1000 with word2vec",
    "seed": "default: 0",
}
_WORD2VEC = {
    "dimensions": "default: 100",
    "window": "default: 10",
    "min_count": "default: 2",
    "epochs": "default: enough to see 7 million words, from 5 to 100",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many: dict = {"nargs": "+", "action": "extend", "default": []}
    add(
        "-i",
        "--input",
        required=True,
        metavar="FILE",
        help="text files, folders of them, or a table with columns sentence, word",
        **many,
    )
    add("--word", metavar="W", help="default: the table's words, or 20 common ones", **many)
    add("--labelled", metavar="FILE", help="uses that seed and name senses: table or word/tag text")
    add("-f", "--format", choices=("table", "csv"), default="table", help="senses, or each use")
    add("-o", "--output", metavar="DIR", help="save report.html, and a model for tag --fitness")
    add(
        "--method",
        choices=("auto", "encoder", "word2vec"),
        help="default: an encoder if one covers the language, else word2vec",
    )
    add("--base", metavar="HUB_ID|DIR", help="the encoder; default: one for the language")
    word2vec = parser.add_argument_group("word2vec")
    for adder, options in ((add, _NUMBERS), (word2vec.add_argument, _WORD2VEC)):
        for name, text in options.items():
            adder(f"--{name.replace('_', '-')}", type=int, metavar="N", help=text)
    add_language_options(parser)


def run(args: argparse.Namespace) -> None:
    from swarmwsd.formats.sources import find_files
    from swarmwsd.induction import check_output, induce, save

    if args.output:
        check_output(args.output)
    names = ("method", "base", *_NUMBERS, *_WORD2VEC)
    result = induce(
        [Path(file) for file in find_files(args.input)],
        [word for given in args.word for word in given.split(",")],
        labelled=args.labelled or (),
        normalizer=normalizer_from(args),
        **{name: getattr(args, name) for name in names if getattr(args, name) is not None},
    )
    if args.output:
        from swarmwsd.report.induction import induction_page

        save(result, args.output)
        induction_page(result).write(Path(args.output) / "report.html")
        print(f"Wrote report.html and inventory.csv in {args.output}", file=sys.stderr)
    (_write_uses if args.format == "csv" else _show_senses)(result)


def _write_uses(result: "Induction") -> None:
    """A table's rows, or the uses found in text, with the column `cluster`."""
    from swarmwsd.formats.spreadsheet import write_csv

    if table := result.table:
        kept = [i for i, name in enumerate(table.columns) if name != "cluster"]
        pairs = zip(table.rows, result.uses, strict=False)
        rows = ([*(row.cells[i] for i in kept), use.cluster] for row, use in pairs)
        write_csv(sys.stdout, [*(table.columns[i] for i in kept), "cluster"], rows)
    else:
        found = ([s.sentence, s.word, s.start, s.end, cluster] for s, cluster, *_ in result.uses)
        write_csv(sys.stdout, ["sentence", "word", "start", "end", "cluster"], found)


def _show_senses(result: "Induction") -> None:
    for word in result.words.values():
        rows = [[word.word, "uses", "key words, and a typical use"]]
        for sense in word.senses:
            rows.append([f"  {sense.name}", f"{sense.size:,}", ", ".join(sense.key_words)])
            rows.append(["", "", f"“{sense.examples[0]}”"])
        for name, words in (("nearest", word.nearest), ("neighbours", word.neighbours)):
            rows += [[f"  {name}", "", ", ".join(words)]] if words else []
        print_columns(rows, "<><")
        if word.validation:
            _show_validation(word.validation)
        print()
    print(f"Vectors: {result.embedder.name}")
    if (agreement := result.agreement()) is not None:
        print(f"Adjusted Rand index against the column 'sense': {agreement:.3f}")


def _show_validation(validation: "CrossValidation") -> None:
    scores = ", ".join(f"{name} {score:.1f}" for name, score in validation.scores().items())
    print(f"\n  Cross-validation on {len(validation.gold)} labels: {scores}")
    counts = Counter(zip(validation.gold, validation.predicted, strict=True))
    names = sorted({*validation.gold, *validation.predicted})
    rows = [[f"  {gold}", *(str(counts[gold, name]) for name in names)] for gold in names]
    print_columns([["  label \\ predicted", *names], *rows], "<" + ">" * len(names))
