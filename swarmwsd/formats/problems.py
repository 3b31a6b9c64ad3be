"""One message for all that is wrong with a table's rows."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

from swarmwsd.errors import InputError


class Problems:
    """Gathers what is wrong with a table's rows, so that one message can name them all."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._found: dict[str, list[tuple[int, str]]] = {}

    def add(self, row: int, cause: str, detail: str = "") -> None:
        """Note a row. Rows with the same `cause` are listed together."""
        self._found.setdefault(cause, []).append((row, detail))

    def add_lookalikes(self, kind: str, names: Iterable[tuple[int, str, str]]) -> None:
        """Note each (row, group, name) that is probably a slip for an earlier name in its group."""
        first: dict[tuple[str, str], str] = {}
        cause = f"{kind} that differ only in case, spacing or punctuation count as two"
        for row, group, name in names:
            key = re.sub(r"\s", "", unicodedata.normalize("NFKC", name)).casefold().rstrip(".,;:")
            if (other := first.setdefault((group, key), name)) != name:
                self.add(row, cause, f"{name!r} and {other!r}")

    def check(self) -> None:
        """Raise an `InputError` if any row was noted."""
        if self._found:
            raise InputError(self._message())

    def warn(self) -> None:
        """Warn if any row was noted."""
        if self._found:
            warnings.warn(self._message(), stacklevel=3)

    def _message(self) -> str:
        lines = []
        for cause, found in self._found.items():
            named = [f"row {row}" + (f" ({d[:80]})" if d else "") for row, d in found[:5]]
            rest = _ranges(row for row, _ in found[5:])
            lines.append(f"{cause}: {', '.join(named + rest)}")
        return f"{self.name}:" + (" " if len(lines) == 1 else "\n  ") + "\n  ".join(lines)


def _ranges(numbers: Iterable[int]) -> list[str]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number <= runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [str(first) if first == last else f"{first}-{last}" for first, last in runs]
