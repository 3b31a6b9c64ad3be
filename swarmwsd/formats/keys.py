"""Key files: a line is `id key [key ...]`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.storage import atomic_file


def read_keys(path: str | Path) -> dict[str, set[str]]:
    """Each instance's sense keys. Lines that repeat an id merge, as in the official scorer."""
    keys: dict[str, set[str]] = {}
    with Path(path).open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not (fields := line.split()):
                continue
            if len(fields) < 2:
                raise InputError(f"{path}, line {number}: expected `id key [key ...]`")
            keys.setdefault(fields[0], set()).update(fields[1:])
    return keys


def write_keys(path: str | Path, keys: Mapping[str, Collection[str]]) -> None:
    """Write a file that `read_keys` and the official scorer read."""
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(key_line(id, *sorted(found)) for id, found in keys.items() if found)


def key_line(id: str, *keys: str) -> str:
    """One line of a key file. Spaces would split a field, so they become `_`."""
    return " ".join("_".join(field.split()) for field in (id, *keys)) + "\n"
