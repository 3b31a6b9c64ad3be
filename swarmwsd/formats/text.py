"""The one way to read a user's text file, or standard input (`-`), as a stream.

Text is UTF-8 or UTF-16. A byte order mark is dropped and line endings are kept as they are, so
offsets count the file's own characters.
"""

import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from swarmwsd.errors import InputError, LimitError

LONGEST_LINE = 1_000_000
"""Characters, for readers that need a whole line at once."""


def source_name(path: str | Path) -> str:
    """What messages call `path`."""
    return "standard input" if path == "-" else str(path)


def read_pieces(path: str | Path, size: int = 1 << 16) -> Iterator[str]:
    """The text, a line at a time. A line of more than `size` characters comes in several pieces."""
    line = 1
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as raw:
        text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), newline="")
        try:
            while piece := text.readline(size):
                if "\0" in piece:
                    raise InputError(f"{source_name(path)}, line {line}: this is not a text file")
                yield piece
                line += piece.endswith(("\n", "\r"))
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{source_name(path)}, line {line}: byte {error.object[error.start]:#04x} is not "
                f"{error.encoding.upper()} text; save the file as UTF-8"
            ) from None


def read_lines(path: str | Path) -> Iterator[str]:
    """Whole lines with their endings, each of up to `LONGEST_LINE` characters."""
    for number, line in enumerate(read_pieces(path, LONGEST_LINE + 1), 1):
        if len(line) > LONGEST_LINE:
            raise LimitError(
                f"{source_name(path)}, line {number}: longer than {LONGEST_LINE:,} characters"
            )
        yield line


def read_text(path: str | Path) -> str:
    """The whole of a small file."""
    return "".join(read_pieces(path))
