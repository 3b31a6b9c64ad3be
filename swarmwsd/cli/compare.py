"""`swarmwsd compare`: several models or ablations on one split, ranked."""

import argparse
import sys
from pathlib import Path

from swarmwsd.cli.train import MODEL_HELP, add_training_options, show, training_options
from swarmwsd.errors import InputError
from swarmwsd.storage import MANIFEST
from swarmwsd.training.catalogue import COMPARED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", help="a folder for report.html")
    parser.add_argument(
        "--models",
        nargs="+",
        metavar="MODEL",
        default=COMPARED,
        help=f"each is {MODEL_HELP} (default: {' '.join(COMPARED)})",
    )
    add_training_options(parser)


def run(args: argparse.Namespace) -> None:
    from swarmwsd.report.training import write_report
    from swarmwsd.training import compare

    if args.output and (Path(args.output).is_file() or Path(args.output, MANIFEST).exists()):
        raise InputError(f"{args.output} is a file or a model; choose another output folder")
    result = compare(args.table, args.models, output=args.output, **training_options(args))
    show(result, args.json)
    if args.output:
        report = Path(args.output, "report.html")
        write_report(result, report)
        print(f"Wrote {report}", file=sys.stderr)
