"""`swarmwsd morph`."""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import TypeVar

from swarmwsd.cli.options import open_output
from swarmwsd.cli.terminal import print_columns

Item = TypeVar("Item")
SENTENCES, WORDS = 256, 8192
"""How many are read before any is written."""
LABELLED = "CoNLL-U files, segmentation lists (word, tab, `a @@b`) or both"


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    train = actions.add_parser("train", help="learn lemmas, tags and morphemes")
    train.set_defaults(action=_train)
    add = train.add_argument
    add("files", nargs="+", metavar="FILE", help=LABELLED)
    add("--dev", action="append", default=[], metavar="FILE", help="development data; repeatable")
    add("-o", "--output", required=True, metavar="DIR", help="the model and its report.html")
    add("--preset", default="default", help="default, or paper for the published configuration")
    add(
        "--ablate",
        action="append",
        default=[],
        metavar="NAME",
        help="no-transformer, no-bilstm, no-cnn, transformer-only, no-fusion, no-multitask or "
        "no-lexicon; repeatable",
    )
    add("--epochs", type=int, metavar="N", help="default: chosen from the size of the data")
    add("--holdout", type=float, metavar="SHARE", help="set aside without --dev (default 0.05)")
    add("--seed", type=int, metavar="N")
    add("--no-report", action="store_true", help="write no report.html")

    for name, action, summary in [
        ("analyze", _analyze, "fill in the lemma, UPOS and features of CoNLL-U"),
        ("segment", _segment, "split words, one a line, into morphemes"),
        ("evaluate", _evaluate, "score a model on labelled files"),
    ]:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        add = command.add_argument
        add("-m", "--model", required=True, metavar="DIR")
        if action is _evaluate:
            add("files", nargs="+", metavar="FILE", help=LABELLED)
            unseen = "training data, to score the words that it lacks apart; repeatable"
            add("--train", action="append", default=[], metavar="FILE", help=unseen)
            add("--json", action="store_true", help="print one JSON object")
        else:
            add("-i", "--input", default="-", metavar="FILE", help="default: standard input")
            add("-o", "--output", metavar="FILE", help="default: standard output")


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _train(args: argparse.Namespace) -> None:
    from swarmwsd.morphology import Corpus, preset, train
    from swarmwsd.report.morphology import morphology_report
    from swarmwsd.storage import check_model_folder

    given = {name: getattr(args, name) for name in ("epochs", "holdout", "seed")}
    settings = preset(
        args.preset, *args.ablate, **{k: v for k, v in given.items() if v is not None}
    )
    folder = Path(args.output).resolve()
    check_model_folder(folder)
    corpus, dev = Corpus.read(*args.files), Corpus.read(*args.dev)
    print(f"Read {corpus}", file=sys.stderr)
    checkpoint = folder.with_name(f".{folder.name}.checkpoint")
    trained = train(corpus, dev, settings, checkpoint=checkpoint)
    trained.model.save(folder)
    checkpoint.unlink(missing_ok=True)
    if scores := trained.scores:
        _print_scores(scores, "development")
    print(f"Saved the model in {args.output}", file=sys.stderr)
    if args.no_report:
        (folder / "report.html").unlink(missing_ok=True)  # it described an earlier model
    else:
        morphology_report(trained).write(folder / "report.html")
        print(f"Wrote {Path(args.output, 'report.html')}", file=sys.stderr)


def _analyze(args: argparse.Namespace) -> None:
    from swarmwsd.formats.conllu import read_conllu
    from swarmwsd.morphology import MorphModel

    model = MorphModel.load(args.model)
    model.check_tagger()
    with open_output(args.output) as output:
        for blocks in _groups(read_conllu(args.input), SENTENCES):
            analyses = model.analyze([token.form for token in block.tokens] for block in blocks)
            output.writelines(
                b.labelled(tokens) for b, tokens in zip(blocks, analyses, strict=True)
            )


def _segment(args: argparse.Namespace) -> None:
    from swarmwsd.formats.segmentations import read_words
    from swarmwsd.morphology import MorphModel

    model = MorphModel.load(args.model)
    with open_output(args.output) as output:
        for words in _groups(read_words(args.input), WORDS):
            output.writelines(f"{item if item.word else ''}\n" for item in model.segment(words))


def _evaluate(args: argparse.Namespace) -> None:
    from swarmwsd.morphology import Corpus, MorphModel, evaluate

    model = MorphModel.load(args.model)
    scores = evaluate(model, Corpus.read(*args.files), Corpus.read(*args.train))
    if args.json:
        print(json.dumps(scores))
    else:
        _print_scores(scores, "")


def _print_scores(scores: Mapping[str, Mapping[str, float]], title: str) -> None:
    names = list(dict.fromkeys(name for row in scores.values() for name in row))
    rows = [[title, *names]]
    for label, row in scores.items():
        cells = {name: f"{x:,}" if name == "words" else f"{x:.2f}" for name, x in row.items()}
        rows.append([label, *(cells.get(name, "") for name in names)])
    print_columns(rows, "<" + ">" * len(names))


def _groups(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    return iter(lambda: list(islice(items, size)), [])
