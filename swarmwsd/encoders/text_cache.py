"""A disk cache of single texts' vectors, for encoders too slow to embed a whole inventory."""

import hashlib
import json
import sqlite3
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from filelock import FileLock

from swarmwsd.storage import cache_folder

VERSION = 1
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB, checksum INTEGER)"


class TextCache:
    """The vectors of one encoder, which `key` names, in an SQLite file that processes can share.

    A vector whose checksum fails is embedded again, and an unreadable file is started afresh.
    """

    def __init__(self, key: Mapping[str, Any]) -> None:
        digest = hashlib.sha256(json.dumps([VERSION, key], sort_keys=True).encode()).hexdigest()
        self.path = cache_folder() / f"texts-{digest[:20]}.sqlite"

    def vectors(
        self, texts: Sequence[str], embed: Callable[[Sequence[str]], np.ndarray]
    ) -> np.ndarray:
        """(n, h) for n > 0 texts. `embed` gets those that are not stored yet, each once."""
        found: dict[str, bytes] = {}

        def complete() -> None:
            if missing := [text for text in dict.fromkeys(texts) if text not in found]:
                found.update(zip(missing, map(bytes, embed(missing).astype("<f4")), strict=True))

        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock")):
                found.update(stored := self._read(set(texts)))
                complete()
                self._write({text: found[text] for text in found.keys() - stored.keys()})
        except (OSError, sqlite3.Error) as error:
            warnings.warn(f"cannot keep vectors in the cache: {error}", stacklevel=2)
            complete()
        return np.stack([np.frombuffer(found[text], "<f4") for text in texts])

    def _read(self, texts: Iterable[str]) -> dict[str, bytes]:
        query = "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE text = ?"
        try:
            with closing(sqlite3.connect(self.path)) as database:
                return {
                    text: vector
                    for text in texts
                    for vector, checksum in database.execute(query, [text])
                    if vector and _checksum(text, vector) == checksum
                }
        except (sqlite3.Error, UnicodeDecodeError):
            self.path.unlink(missing_ok=True)
            return {}

    def _write(self, vectors: Mapping[str, bytes]) -> None:
        if not vectors:
            return
        rows = [(text, vector, _checksum(text, vector)) for text, vector in vectors.items()]
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute(_TABLE)
                database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
                self.path.unlink()
            raise


def _checksum(text: str, vector: bytes) -> int:
    return zlib.crc32(vector, zlib.crc32(text.encode()))
