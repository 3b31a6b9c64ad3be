"""Checked settings: stopping rules, and the parameters of optimisers."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from swarmwsd.errors import InputError


def check_number(
    name: str, value: Any, kind: Any, low: float = -math.inf, high: float = math.inf
) -> Any:
    """Return `value` as an int or float within [low, high]. 1e5 counts as a whole number."""
    if type(value) is kind and low <= value <= high:
        return value
    number = isinstance(value, Real) and not isinstance(value, bool)
    if number and kind is int and not isinstance(value, Integral):
        number = float(value).is_integer()
    if not number or not low <= value <= high:
        bounds = f" from {low:g} to {high:g}" if high < math.inf else f" of at least {low:g}"
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"{name} must be {wanted}{bounds * (low > -math.inf)}, not {value!r}")
    return kind(value)


def parameter(default: float, low: float, high: float = math.inf) -> Any:
    """Declare a numeric field of an optimiser, to be checked against its range."""
    return field(default=default, metadata={"range": (type(default), low, high)})


@dataclass(frozen=True)
class Limits:
    """When to stop; the first rule that holds ends the search."""

    max_evaluations: int | None = None
    max_iterations: int | None = None
    max_seconds: float | None = None
    stagnation: int | None = None

    def __post_init__(self) -> None:
        for name, kind, low in (
            ("max_evaluations", int, 1),
            ("max_iterations", int, 0),
            ("max_seconds", float, 0),
            ("stagnation", int, 1),
        ):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, check_number(name, value, kind, low))

    @property
    def budgeted(self) -> bool:
        """Whether the length of the search is bounded in advance."""
        return (self.max_evaluations, self.max_iterations, self.max_seconds) != (None, None, None)
