"""Optimisers run one after another on one budget."""

import math
import time
from collections import ChainMap
from dataclasses import dataclass
from typing import Any

from swarmwsd.errors import InputError
from swarmwsd.search.engine import Search
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.settings import Limits, parameter


@dataclass(frozen=True)
class Hybrid(Optimizer):
    """Run `stages` in turn, `rounds` times; each starts from the best solution so far.

    Each gets an equal share of the budget that is left, or its own default if there is none.
    """

    stages: tuple[Optimizer, ...] = ()
    rounds: int = parameter(1, 1, 10_000)

    def __post_init__(self) -> None:
        super().__post_init__()
        stages = self.stages
        if not (isinstance(stages, tuple | list) and stages) or not all(
            isinstance(stage, Optimizer) for stage in stages
        ):
            raise InputError(f"stages must be one or more Optimizer instances, not {stages!r}")
        object.__setattr__(self, "stages", tuple(stages))

    def parameters(self) -> dict[str, Any]:
        """`rounds` and the stages' parameters; of two with one name, the earlier stage's."""
        known = [stage.parameters() for stage in self.stages]
        return dict(ChainMap({"rounds": self.rounds}, *known))

    def replace(self, **parameters: Any) -> Optimizer:
        """A copy in which every stage takes those of the parameters that it has."""
        rounds = parameters.pop("rounds", self.rounds)
        stages = [
            stage.replace(**{k: v for k, v in parameters.items() if k in stage.parameters()})
            for stage in self.stages
        ]
        return Hybrid(tuple(stages), rounds)

    def run(self, search: Search) -> None:
        total, stages = search.limits, self.stages * self.rounds
        evaluations, iterations, began = search.stage_origin
        for done, stage in enumerate(stages):
            share = 1 / (len(stages) - done)
            budget = _share(total.max_evaluations, search.evaluations - evaluations, share)
            if budget == 0:
                return
            steps = _share(total.max_iterations, search.iterations - iterations, share)
            seconds = total.max_seconds
            if seconds is not None:
                seconds = max(0.0, seconds - (time.perf_counter() - began)) * share
            search.run(stage, Limits(budget, steps, seconds, total.stagnation))
            if search.proven or search.stop in ("target", "callback"):
                return
            search.start_from(search.best[None])


def _share(allowed: int | None, spent: int, share: float) -> int | None:
    return None if allowed is None else math.ceil((allowed - spent) * share)
