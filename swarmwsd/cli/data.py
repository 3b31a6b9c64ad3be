"""`swarmwsd data`."""

import argparse
import sys

from swarmwsd.cli.terminal import print_columns


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="list|get")
    actions.add_parser("list", help="show what there is, and where it is installed")
    get = actions.add_parser("get", help="download by name, and print the path")
    get.add_argument(
        "names", nargs="+", metavar="NAME", help="a name from `list`; raganato is all benchmarks"
    )
    get.add_argument("-o", "--output", metavar="DIR", help="download into this folder")
    get.add_argument("--mirror", metavar="URL", help="another NLTK index or benchmark folder")


def run(args: argparse.Namespace) -> None:
    from swarmwsd.formats.downloads import BENCHMARKS, CORPORA, canonical, download, locate

    if args.action != "get":
        about = {name: f"benchmark, {b.instances:,} instances" for name, b in BENCHMARKS.items()}
        rows = [(name, text, str(locate(name) or "no")) for name, text in (CORPORA | about).items()]
        print_columns([("name", "content", "installed"), *rows], "<<<")
        return
    groups = [
        BENCHMARKS if name.lower() == "raganato" else [canonical(name)] for name in args.names
    ]
    for group in groups:
        for name in group:
            print(download(name, args.output, mirror=args.mirror, progress=sys.stderr.isatty()))
