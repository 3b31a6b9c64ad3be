"""Key files: a line is `id key [key ...]`."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.text import read_lines, source_name
from swarmwsd.storage import atomic_file


def read_keys(path: str | Path) -> dict[str, set[str]]:
    """Each instance's sense keys. Lines that repeat an id merge, as in the official scorer."""
    keys: dict[str, set[str]] = {}
    prose, sense_keys = None, False
    for number, line in enumerate(read_lines(path), 1):
        text = unicodedata.normalize("NFC", line).strip("\ufeff")  # joined files keep their marks
        if not (fields := text.split()):
            continue
        if len(fields) < 2 or fields[0].startswith("<"):
            raise _malformed(path, number, line)
        if "%" in line:
            sense_keys = True
        elif not prose and not any(map(str.isdigit, fields[0])):
            prose = number, line
        keys.setdefault(fields[0], set()).update(fields[1:])
    if prose and sense_keys:  # a title or a header would otherwise count as an instance
        raise _malformed(path, *prose)
    return keys


def _malformed(path: str | Path, number: int, line: str) -> InputError:
    return InputError(
        f"{source_name(path)}, line {number}: expected an id and its sense keys with spaces "
        f"between them, not {line.strip()[:60]!r}"
    )


def write_keys(path: str | Path, answers: Mapping[str, str]) -> None:
    """Write each id's key, for `read_keys` and the official scorer."""
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(key_line(id, key) for id, key in answers.items())


def key_line(id: str, key: str) -> str:
    """One line of a key file. Spaces would split a field, so they become `_`."""
    return f"{'_'.join(id.split())} {'_'.join(key.split())}\n"
