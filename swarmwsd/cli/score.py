"""`swarmwsd score`."""

import argparse
import json
import warnings
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from swarmwsd.cli.terminal import print_columns
from swarmwsd.errors import InputError

if TYPE_CHECKING:
    from swarmwsd.evaluation import Keys, Score


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD.key")
    add("system", metavar="SYSTEM.key", help="- for standard input")
    add("other", nargs="?", metavar="OTHER.key", help="a second system, for a paired test")
    add("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    from swarmwsd import evaluation
    from swarmwsd.formats.keys import read_keys

    gold = read_keys(args.gold)
    if not gold:
        raise InputError(f"{args.gold} holds no keys")
    names = [args.system, args.other] if args.other else [args.system]
    answers = [_matching(read_keys(name), name, gold, args.gold) for name in names]
    _check_version(gold, args.gold)
    credits = [evaluation.credits(gold, system) for system in answers]
    reports: list[dict[str, Any]] = []
    for name, credit in zip(names, credits, strict=True):
        total, interval = evaluation.Score.of(credit), evaluation.bootstrap_interval(credit)
        sets = evaluation.breakdown(credit, map(evaluation.data_set, gold))
        reports.append({**asdict(total), "interval": interval, "by_data_set": sets})
        if not args.json:
            print_scores([("all", total), *sets.items()], name)
            print("F1, 95% interval: {:.1f} to {:.1f}".format(*interval) + "\n" * bool(args.other))
    if args.other:
        test = evaluation.compare(*credits)
        reports[0].update(other=reports[1], comparison=test)
        if not args.json:
            low, high = test.interval
            print(
                f"F1 difference: {test.difference:+.2f} (95% interval {low:+.2f} to {high:+.2f})\n"
                f"paired permutation test: p = {test.p_value:.2g}\n"
                f"McNemar's test: p = {test.mcnemar:.2g} "
                f"({test.only_first} right only in the first, {test.only_second} in the second)"
            )
    if args.json:
        print(json.dumps(reports[0], default=asdict, ensure_ascii=False))


def print_scores(scores: Iterable[tuple[str, "Score"]], title: str = "") -> None:
    """Print a line for each named score."""
    rows = [
        (
            name,
            f"{s.precision:.1f}",
            f"{s.recall:.1f}",
            f"{s.f1:.1f}",
            *map(str, (s.answered, s.instances)),
        )
        for name, s in scores
    ]
    print_columns([(title, "P", "R", "F1", "answered", "instances"), *rows], "<>>>>>")


def _matching(answers: "Keys", name: str, gold: "Keys", gold_name: str) -> "Keys":
    """The answers, once it is clear that they are to the same questions."""
    if not answers:
        warnings.warn(f"{name} holds no keys", stacklevel=1)
    extra = [id for id in answers if id not in gold]
    if extra and len(extra) == len(answers):
        raise InputError(
            f"{name} and {gold_name} have no id in common: "
            f"one has {extra[0]}, the other {next(iter(gold))}"
        )
    if extra:
        message = (
            f"ids of {name} that have no gold key are ignored: {len(extra)}, such as {extra[0]}"
        )
        warnings.warn(message, stacklevel=1)
    return answers


def _check_version(gold: "Keys", name: str) -> None:
    """Two files can be compared in any scheme, so keys of another WordNet only get a warning."""
    from swarmwsd.evaluation import check_gold
    from swarmwsd.lexicon import load_wordnet

    if all("%" in key for keys in gold.values() for key in keys):
        try:
            check_gold(gold, load_wordnet(), source=name)
        except InputError as error:
            warnings.warn(str(error), stacklevel=1)
