"""A study's folder: one SQLite file that takes each search as it finishes."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from swarmwsd.errors import InputError, SwarmWSDError
from swarmwsd.study.reference import Reference
from swarmwsd.study.trials import Trial

FILE = "study.sqlite"
VERSION = 1
OUTPUTS = ("report.html", "runs.csv", "problems.csv", "curves.csv", "figures", "tables")
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE notes (kind, name, value, PRIMARY KEY (kind, name));
    CREATE TABLE problems (
        landscape, {", ".join(Reference._fields)}, PRIMARY KEY (landscape, problem));
    CREATE TABLE trials (
        {", ".join(Trial._fields)}, PRIMARY KEY (landscape, optimizer, seed, problem));
    PRAGMA user_version = {VERSION};
    COMMIT;
"""


class Store:
    """Every `add` is one transaction, so a killed study keeps all of it or none."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def notes(self, kind: str) -> dict[str, Any]:
        """The JSON values of one kind, by name."""
        rows = self._db.execute("SELECT name, value FROM notes WHERE kind = ?", [kind])
        return {name: json.loads(value) for name, value in rows}

    def add_notes(self, kind: str, values: Mapping[str, Any]) -> None:
        self._insert("notes", [(kind, name, json.dumps(value)) for name, value in values.items()])

    def references(self, landscape: str) -> list[Reference]:
        query = "SELECT * FROM problems WHERE landscape = ? ORDER BY problem"
        return [Reference(*row[1:]) for row in self._db.execute(query, [landscape])]

    def add_references(self, landscape: str, references: Iterable[Reference]) -> None:
        self._insert("problems", [(landscape, *reference) for reference in references])

    def trials(self, landscape: str, optimizer: str, seed: int) -> list[Trial]:
        """One run's searches, in the order of their problems."""
        query = (
            "SELECT * FROM trials WHERE (landscape, optimizer, seed) = (?, ?, ?) ORDER BY problem"
        )
        return [
            Trial._make([*row, np.frombuffer(trace, "<f8").reshape(-1, 4), np.frombuffer(d, "<f8")])
            for *row, trace, d in self._db.execute(query, [landscape, optimizer, seed])
        ]

    def add_trials(self, trials: Iterable[Trial]) -> None:
        rows = [
            (*t[:-2], *(a.astype("<f8").tobytes() for a in (t.trace, t.diversity))) for t in trials
        ]
        self._insert("trials", rows)

    def finished(self, landscape: str) -> set[tuple[str, int, int]]:
        """The optimiser, seed and problem of each stored search."""
        query = "SELECT optimizer, seed, problem FROM trials WHERE landscape = ?"
        return set(self._db.execute(query, [landscape]))

    def forget_unused(self) -> None:
        """Start afresh if no search was stored, so that a study that failed early can be mended."""
        if not self._db.execute("SELECT 1 FROM trials LIMIT 1").fetchone():
            self._db.executescript("BEGIN; DELETE FROM notes; DELETE FROM problems; COMMIT;")

    def _insert(self, table: str, rows: list[tuple[Any, ...]]) -> None:
        if rows:
            with self._db:
                marks = ", ".join("?" * len(rows[0]))
                self._db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """The store in `folder`, new or earlier, for this process alone."""
    path = folder / FILE
    if folder.is_file():
        raise InputError(f"{folder} is a file; a study needs a folder")
    for name in OUTPUTS:
        if (folder / name).exists() and not path.exists():
            raise InputError(f"{folder} holds {name} but no {FILE}; choose another output folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0), closing(sqlite3.connect(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise InputError(
                    f"{path} has format version {version}; upgrade swarmwsd to open it"
                )
            if not version:
                connection.executescript(_SCHEMA)
            yield Store(connection)
    except Timeout as error:
        if error.lock_file != str(folder / ".lock"):
            raise
        raise InputError(f"another study is running in {folder}") from None
    except sqlite3.Error as error:
        raise SwarmWSDError(f"{path}: {error}") from error
