"""A disk cache of arrays that processes can share."""

import hashlib
import json
import warnings
import zipfile
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from filelock import FileLock

from swarmwsd.storage import atomic_file, cache_folder

VERSION = 1


def cached_arrays(
    name: str, key: Mapping[str, Any], build: Callable[[], Mapping[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    """The arrays stored under `key`, built first if they are missing or damaged.

    While one process builds, others wait for its result. The zip checksums reveal damage.
    """
    digest = hashlib.sha256(json.dumps([VERSION, key], sort_keys=True).encode()).hexdigest()[:20]
    path = cache_folder() / f"{name}-{digest}.npz"

    def read() -> dict[str, np.ndarray] | None:
        try:
            with path.open("rb") as file, np.load(file) as stored:
                return dict(stored)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return None

    if (arrays := read()) is not None:
        return arrays
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if (arrays := read()) is None:
                arrays = dict(build())
                with atomic_file(path) as scratch:
                    np.savez(scratch, allow_pickle=False, **arrays)
    except OSError as error:
        warnings.warn(f"cannot keep {name} in the cache: {error}", stacklevel=2)
    return dict(build()) if arrays is None else arrays
