"""`swarmwsd evaluate`."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from swarmwsd.cli.options import add_method_options, disambiguator_from
from swarmwsd.cli.score import print_scores
from swarmwsd.cli.terminal import print_columns
from swarmwsd.errors import InputError, MissingDataError

if TYPE_CHECKING:
    from swarmwsd.evaluation import Evaluation


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA.xml", help="a Raganato corpus, or a name from `swarmwsd data list`")
    add("--gold", metavar="KEY", help="default: NAME.gold.key.txt beside NAME.data.xml")
    add("--raw", action="store_true", help="give the system plain text: no tokens, lemmas or tags")
    add("-o", "--output", metavar="KEY", help="write the answers as a key file")
    add("--json", action="store_true", help="print one JSON object")
    add_method_options(parser)


def run(args: argparse.Namespace) -> None:
    from swarmwsd.evaluation.benchmark import evaluate, find_gold
    from swarmwsd.formats.keys import write_keys

    data = _find(args.data)
    gold = Path(args.gold) if args.gold else find_gold(data)
    if args.output and Path(args.output).resolve() in (data.resolve(), gold.resolve()):
        raise InputError(f"{args.output} is an input; choose another file for the answers")
    result = evaluate(
        disambiguator_from(args),
        data,
        gold,
        raw=args.raw,
        n_jobs=args.jobs,
        scheduler=args.scheduler,
        progress=True,
    )
    if args.json:
        print(json.dumps(result.to_dict(), ensure_ascii=False))
    else:
        _show(result)
    if args.output:
        write_keys(args.output, result.answers)


def _find(name: str) -> Path:
    from swarmwsd.formats.downloads import BENCHMARKS, locate
    from swarmwsd.formats.tables import is_table

    path = Path(name)
    if is_table(path):
        raise InputError(f"evaluate reads Raganato XML; for a table, use `tag -i {name} -f csv`")
    if path.is_dir():
        if len(found := list(path.glob("*.xml"))) != 1:
            raise InputError(f"{name} holds {len(found)} XML files; name one")
        return found[0]
    if path.exists():
        return path
    if name.lower() not in map(str.lower, BENCHMARKS):
        raise InputError(f"{name}: no such file")
    if downloaded := locate(name):
        return downloaded
    raise MissingDataError(f"{name} is not downloaded; run `swarmwsd data get {name}`")


def _show(result: "Evaluation") -> None:
    print_scores(
        [
            ("all", result.score),
            *result.by_data_set.items(),
            *result.by_pos.items(),
            ("not the first sense", result.not_first_sense),
            ("first-sense baseline", result.first_sense),
        ]
    )
    unanswered = ", ".join(f"{count} {reason}" for reason, count in result.unanswered.items())
    print()
    print_columns(
        [
            ("F1, 95% interval", "{:.1f} to {:.1f}".format(*result.interval)),
            ("calibration error", f"{result.calibration_error:.3f}"),
            ("unanswered", unanswered or "none"),
            ("fitness reached", f"{result.fitness:.6g} in {result.evaluations:,} evaluations"),
            ("time", f"{result.seconds:.2f} s"),
            ("signature", result.signature),
        ],
        "<<",
    )
