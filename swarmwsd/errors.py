"""The exceptions that swarmwsd raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from typing import Any


class SwarmWSDError(Exception):
    """Root of every error whose message is meant for the user."""


class InputError(SwarmWSDError, ValueError):
    """A file, option or argument cannot be used; the message names the cause."""


class LimitError(InputError):
    """The input is past a documented limit."""


class MissingDataError(SwarmWSDError):
    """A resource is not installed; the message says how to get it."""


class MissingExtraError(SwarmWSDError, ImportError):
    """An optional dependency is not installed; the message gives the install command."""


def require(module: str, extra: str) -> Any:
    """Import `module`, or say which extra provides it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the package {error.name!r}; "
            f'in the swarmwsd folder, run: pip install ".[{extra}]"'
        ) from error


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    names = sorted(known)
    hint = "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, names, n=1))
    return InputError(f"unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}")
