"""Users' own optimisers, scorers and problem generators, which a study refers to by name."""

import hashlib
import inspect
import runpy
from collections.abc import Iterable
from pathlib import Path
from types import CodeType
from typing import Any

from swarmwsd.errors import InputError


def load_plugins(paths: Iterable[str | Path]) -> dict[str, Any]:
    """Run these Python files, and return the public classes and functions that they define."""
    plugins: dict[str, Any] = {}
    for path in paths:
        try:
            names = runpy.run_path(str(path), run_name="swarmwsd_plugin")
        except Exception as error:
            raise InputError(f"cannot load {path}: {type(error).__name__}: {error}") from error
        plugins |= {
            name: value
            for name, value in names.items()
            if getattr(value, "__module__", None) == "swarmwsd_plugin" and not name.startswith("_")
        }
    return plugins


def code_digest(plugin: Any) -> str:
    """Changes when the function, or a method of the class or instance, is edited.

    Comments and positions do not count, and neither does the code that these call.
    """
    if inspect.isfunction(plugin):
        functions = [plugin]
    else:
        kind = plugin if inspect.isclass(plugin) else type(plugin)
        functions = [f for _, f in sorted(vars(kind).items()) if inspect.isfunction(f)]
    outline = repr([_outline(function.__code__) for function in functions])
    return hashlib.sha256(outline.encode()).hexdigest()[:12]


def _outline(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [_outline(part) for part in value.co_consts]
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value
