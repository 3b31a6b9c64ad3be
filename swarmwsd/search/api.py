"""`maximize`, and optimisers by name."""

import dataclasses
import math
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

from swarmwsd.errors import InputError, unknown
from swarmwsd.search.engine import Search
from swarmwsd.search.objectives import (
    Objective,
    as_objective,
    check_population,
)
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.optimizers.hybrid import Hybrid
from swarmwsd.search.result import Progress, Result
from swarmwsd.search.settings import Limits, check_number

# Name: module in `optimizers`, and class. A module is imported when its optimiser is first used.
_BUILT_IN = {
    "memetic": ("memetic", "Memetic"),
    "drso": ("drso", "DRSO"),
    "rso": ("rso", "RSO"),
    "ga": ("ga", "GA"),
    "adaptive-ga": ("ga", "AdaptiveGA"),
    "pso": ("pso", "PSO"),
    "aco": ("aco", "ACO"),
    "crow": ("crow", "Crow"),
    "harmony": ("harmony", "Harmony"),
    "anneal": ("anneal", "Anneal"),
    "ascent": ("ascent", "Ascent"),
    "random": ("random", "Random"),
    "exact": ("exact", "Exact"),
}
OPTIMIZERS = tuple(_BUILT_IN)

_OPTIONS = [
    *(field.name for field in dataclasses.fields(Limits)),
    *("seed", "target", "start", "callback", "diversity"),
]


@cache
def _by_name(name: str) -> Optimizer:
    if "+" in name:
        return Hybrid(tuple(_by_name(part.strip()) for part in name.split("+")))
    if name in _BUILT_IN:
        module, kind = _BUILT_IN[name]
        return getattr(import_module(f"swarmwsd.search.optimizers.{module}"), kind)()
    raise unknown("optimiser", name, list(OPTIMIZERS))


def get_optimizer(optimizer: str | Optimizer, /, **parameters: Any) -> Optimizer:
    """Return an optimiser with checked parameters; a bad name or value raises `InputError`.

    A name such as "pso+anneal" makes a hybrid, whose stages take the parameters that they know.
    """
    if isinstance(optimizer, str):
        optimizer = _by_name(optimizer)
    elif not isinstance(optimizer, Optimizer):
        raise InputError(f"optimizer must be a name or an Optimizer instance, not {optimizer!r}")
    if not parameters:
        return optimizer
    known = list(optimizer.parameters())
    for name in parameters:
        if name in _OPTIONS:
            raise InputError(f"{name} is an option of the search, not of the optimiser")
        if name not in known:
            raise unknown(f"{type(optimizer).__name__} option", name, known + _OPTIONS)
    return optimizer.replace(**parameters)


def maximize(
    objective: Objective,
    optimizer: str | Optimizer = "memetic",
    *,
    seed: int = 0,
    max_evaluations: int | None = None,
    max_iterations: int | None = None,
    max_seconds: float | None = None,
    target: float | None = None,
    stagnation: int | None = None,
    start: ArrayLike | None = None,
    callback: Callable[[Progress], Any] | None = None,
    diversity: bool = False,
    **parameters: Any,
) -> Result:
    """Search for the solution with the highest fitness.

    The search ends at the first rule that holds: a budget (`max_evaluations` is never exceeded),
    `stagnation` iterations without a gain, a fitness of `target`, or a true value from `callback`,
    which is called after each iteration. With no budget and no `stagnation`, the optimiser's own
    default applies. `start` is one solution (d,) or several (m, d); the result is no worse.
    `diversity` records the population's spread at each iteration. Other keywords are parameters
    of the optimiser.

    >>> objective = PairwiseObjective([2, 3], [0.0, 1.0, 0.5, 2.0, 0.0])
    >>> maximize(objective, "drso", max_evaluations=1000).best.tolist()
    [1, 1]
    """
    optimizer = get_optimizer(optimizer, **parameters)
    limits = Limits(max_evaluations, max_iterations, max_seconds, stagnation)
    objective = as_objective(objective)
    if callback is not None and not callable(callback):
        raise InputError(f"callback must be a function, not {callback!r}")
    starts = None if start is None else check_population(start, objective.sizes, "start")
    search = Search(
        objective,
        seed=check_number("seed", seed, int),
        target=math.inf if target is None else check_number("target", target, float),
        callback=callback,
        diversity=diversity,
    )
    search.run(optimizer, limits, starts)
    return search.result()
