"""Choosing the command, and turning whatever stops it into one line and an exit status."""

import argparse
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from swarmwsd import __version__
from swarmwsd.errors import SwarmWSDError, unknown

COMMANDS = {
    "tag": "choose a sense for each word of a text, folder, corpus or table",
    "evaluate": "disambiguate a benchmark and score the answers",
    "score": "score a key file against gold keys, or compare two",
    "data": "list and download WordNet, SemCor and the benchmarks",
    "study": "compare optimisers on the same problems and write a report",
    "train": "train a model on your own labelled sentences",
    "compare": "train several models on one table and compare them",
    "agreement": "measure how well annotators agree",
    "induce": "discover a word's senses in unlabelled text",
    "morph": "train and run a morphological analyser or segmenter",
}
_INTERRUPTED, _CLOSED_PIPE, _TERMINATED = 130, 141, 143  # what a shell reports for these signals


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"swarmwsd: error: {message} (see `{self.prog} --help`)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    sys.stdout = sys.stdout or io.StringIO()  # it is None if the caller closed it
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings(), _clean_termination():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            args = _parse(list(sys.argv[1:] if argv is None else argv))
            args._run(args)
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        _say("error", "interrupted")
        return _finish(_INTERRUPTED)
    except BrokenPipeError:
        return _finish(_CLOSED_PIPE)
    except (SwarmWSDError, OSError, MemoryError) as error:
        _say("error", _describe(error))
        return _finish(1)
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="swarmwsd",
        description="Word sense disambiguation by global optimisation.",
        epilog='Try: swarmwsd tag "She fished for bass from the bank."',
    )
    parser.add_argument("--version", action="version", version=f"swarmwsd {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    name = argv[0] if argv else "--help"
    if name not in COMMANDS:
        for other, summary in COMMANDS.items():
            commands.add_parser(other, help=summary)
        if not name.startswith("-"):
            parser.error(str(unknown("command", name, COMMANDS)))
        parser.parse_args([name])
    module = import_module(f"swarmwsd.cli.{name}")
    command = _Parser(prog=f"swarmwsd {name}", description=COMMANDS[name])
    module.configure(command)
    return command.parse_args(argv[1:], argparse.Namespace(_run=module.run))


@contextmanager
def _clean_termination() -> Iterator[None]:
    """Let SIGTERM unwind the stack, so that scratch files and workers are cleared away."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _describe(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def _say(kind: str, message: object) -> None:
    lines = [line.strip() for line in str(message).splitlines()]
    joint = "\n  " if kind == "error" else " "  # an error may list a table's faults, one a line
    print(f"swarmwsd: {kind}: {joint.join(lines)}", file=sys.stderr)


def _finish(status: int) -> int:
    """Deliver the output so far, or drop it if nothing takes it, so that Python exits quietly."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status
