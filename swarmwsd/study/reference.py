"""What each problem is measured against: its optimum, a random solution and one plain climb."""

from typing import NamedTuple

import numpy as np

from swarmwsd.errors import LimitError
from swarmwsd.search import Limits, PairwiseObjective, Result, maximize
from swarmwsd.study.landscapes import Case

SEED = 2**63  # no study can use it, so no run repeats a reference search
SAMPLES = 128
EXACT_EFFORT = 0.2
LEAST_EVALUATIONS, MOST_EVALUATIONS = 100_000, 5_000_000


class Reference(NamedTuple):
    """`best` is the optimum if `proven`, and otherwise the best value that long searches found.

    `typical` is a random solution's mean fitness. `climb` is the value of one coordinate ascent
    within the study's budget. Each `correct` counts the right senses of that solution.
    """

    problem: int
    variables: int
    candidates: int
    separable: bool
    scored: int
    typical: float
    best: float
    proven: bool
    correct: int
    climb: float
    climb_correct: int
    climb_evaluations: int


def references(budget: Limits, cases: list[Case]) -> list[Reference]:
    """Solve each problem as well as can be done cheaply, outside any optimiser's budget."""
    return [_reference(case, budget) for case in cases]


def _reference(case: Case, budget: Limits) -> Reference:
    objective, sizes = case.objective, case.objective.sizes
    sample = np.random.default_rng(0).integers(sizes, size=(SAMPLES, len(sizes)))
    typical = float(objective(sample).mean())
    climb = maximize(
        objective, "ascent", seed=SEED, max_iterations=1, max_evaluations=budget.max_evaluations
    )
    best = climb if climb.proven else _best_known(case, budget, climb)
    correct, climb_correct = case.correct(np.stack([best.best, climb.best])).tolist()
    return Reference(
        problem=case.number,
        variables=len(sizes),
        candidates=int(sizes.sum()),
        separable=isinstance(objective, PairwiseObjective) and objective.separable,
        scored=case.scored,
        typical=typical,
        best=best.fitness,
        proven=best.proven,
        correct=correct,
        climb=climb.fitness,
        climb_correct=climb_correct,
        climb_evaluations=climb.evaluations,
    )


def _best_known(case: Case, budget: Limits, climb: Result) -> Result:
    objective = case.objective
    allowed = min(max(5 * (budget.max_evaluations or 0), LEAST_EVALUATIONS), MOST_EVALUATIONS)
    if isinstance(objective, PairwiseObjective) or np.log(objective.sizes).sum() <= np.log(allowed):
        try:
            if (exact := maximize(objective, "exact", seed=SEED, effort=EXACT_EFFORT)).proven:
                return exact
        except LimitError:
            pass
    searches = [
        maximize(objective, name, seed=SEED, max_evaluations=allowed)
        for name in ("memetic", "anneal")
    ]
    return max([*searches, climb], key=lambda result: result.fitness)
