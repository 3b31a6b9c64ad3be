"""Writing files so that a failure never damages what was there, and versioned manifests."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError

MANIFEST = "model.json"


def cache_folder() -> Path:
    """Where derived data is kept: `SWARMWSD_CACHE`, else the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SWARMWSD_CACHE") or user_cache_path("swarmwsd"))


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid.uuid4().hex[:12]}.{path.name[-48:]}")  # names have a limit


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that replaces `path` if the block succeeds."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; give a file name")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = _beside(path)
    try:
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def check_model_folder(path: str | Path) -> None:
    """Refuse an output path that holds anything but an earlier model. Call before long work."""
    path = Path(path)
    if path.is_file() or (path.is_dir() and any(path.iterdir()) and not _is_model(path)):
        raise InputError(f"{path} exists and is not a swarmwsd model; choose another output folder")
    above = next(folder for folder in path.resolve().parents if folder.exists())
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise InputError(f"cannot write {path}: {above} is not a writable folder")


def _is_model(folder: Path) -> bool:
    """A damaged model may be replaced, but other programs write a `model.json` too."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return (folder / MANIFEST).is_file()
    return isinstance(manifest, dict) and {"kind", "version"} <= manifest.keys()


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty folder that becomes the model folder `path` if the block succeeds.

    Files in an earlier `path` that the block does not write again are kept: they may be the user's.
    """
    check_model_folder(path)
    path = Path(path).resolve()
    scratch, old = _beside(path), _beside(path)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        if path.exists():
            written = [entry.name for entry in scratch.iterdir()]
            shutil.copytree(
                path,
                scratch,
                symlinks=True,
                dirs_exist_ok=True,
                ignore=lambda folder, _: written if Path(folder) == path else [],
            )
            path.rename(old)
        scratch.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(old, ignore_errors=True)
        shutil.rmtree(scratch, ignore_errors=True)


def write_manifest(folder: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    """Write a model folder's `model.json`."""
    text = json.dumps({"kind": kind, "version": version, **content}, ensure_ascii=False, indent=1)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def read_manifest(folder: str | Path, versions: Mapping[str, int] | None = None) -> dict[str, Any]:
    """Read `model.json`. `versions` gives the kinds the caller opens and their newest formats."""
    path = Path(folder) / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        kind, version = str(manifest["kind"]), int(manifest["version"])
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder} is not a swarmwsd model: it has no {MANIFEST}") from None
    except (ValueError, KeyError, TypeError, OverflowError) as error:
        raise InputError(f"{path} is damaged: {error!r}") from error
    if versions is not None and kind not in versions:
        raise InputError(f"{folder} holds a {kind} model; this needs: {', '.join(versions)}")
    if versions is not None and version > versions[kind]:
        raise InputError(f"{folder} has format version {version}; upgrade swarmwsd to open it")
    return manifest
