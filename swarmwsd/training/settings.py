"""What every model's settings share, and changing settings by name."""

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from typing import Any, TypeVar

from swarmwsd.errors import InputError, unknown

S = TypeVar("S", bound="Settings")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def one_of(default: str, *others: str) -> Any:
    """A setting that takes one of these names."""
    return field(default=default, metadata={"choices": (default, *others)})


def within(default: float, least: float, below: float = math.inf) -> Any:
    """A numeric setting with bounds. One without them need only be finite and not negative."""
    return field(default=default, metadata={"bounds": (least, below)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Attributes:
    calibrate: fit a temperature on held-out rows, so that confidences are honest.
    thresholds: shift each sense's score to raise macro-F1 on held-out rows.
    """

    seed: int = within(0, 0, 2**32)
    calibrate: bool = True
    thresholds: bool = False


def flatten(settings: Any) -> dict[str, Any]:
    """Every setting by name, those of nested settings included."""
    flat: dict[str, Any] = {}
    for name, value in vars(settings).items():
        flat |= flatten(value) if is_dataclass(value) else {name: value}
    return flat


def changed(settings: S, changes: Mapping[str, Any]) -> S:
    """`settings` with `changes`, whose values may be text. Each is checked."""
    for name in changes.keys() - flatten(settings).keys():
        raise unknown("setting", name, flatten(settings))
    return _apply(settings, changes)


def _apply(settings: Any, changes: Mapping[str, Any]) -> Any:
    values = {}
    for option in fields(settings):
        current = getattr(settings, option.name)
        if is_dataclass(current):
            values[option.name] = _apply(current, changes)
        elif option.name in changes:
            values[option.name] = _checked(option, changes[option.name])
    return replace(settings, **values)


def _checked(option: Field[Any], value: Any) -> Any:
    name, text = option.name, str(value).strip()
    if option.type is str:
        if text not in option.metadata.get("choices", [text]):
            raise unknown(name, text, option.metadata["choices"])
        return text
    if option.type is bool:
        if text.lower() not in _FLAGS:
            raise InputError(f"{name} must be true or false, not {text!r}")
        return _FLAGS[text.lower()]
    if value is None and option.default is None:
        return None
    least, below = option.metadata.get("bounds", (0, math.inf))
    kind, noun = (float, "a number") if option.type is float else (int, "a whole number")
    try:
        if least <= (number := kind(text)) < below:
            return number
    except ValueError:
        pass
    limit = f" and below {below}" * math.isfinite(below)
    raise InputError(f"{name} must be {noun} of at least {least}{limit}, not {text!r}")
