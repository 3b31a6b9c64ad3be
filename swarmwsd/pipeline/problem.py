"""Score tables, cut into the optimisation problems that the search sees."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from swarmwsd.fitness import Choices, Fitness
from swarmwsd.search import PairwiseObjective

MOST_CANDIDATES = 6_000
"""A window with more is searched in parts, which keeps a pairwise table near 150 MB at most."""
MOST_PRUNED = 2_500
"""The same once a beam has left few candidates a word, so that a part still spans a page or two."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One sentence's or window's objective, and the way back from its solutions to senses.

    Its variables are `choices.targets[first:last]`, and `searched` holds the index in `choices`
    of each value of each variable.
    """

    objective: PairwiseObjective
    choices: Choices
    first: int
    last: int
    searched: np.ndarray

    @property
    def ids(self) -> list[str | None]:
        """The instance id of each variable."""
        return [target.id for _, target in self.choices.targets[self.first : self.last]]

    @property
    def candidate_keys(self) -> list[str]:
        """The sense key of each value of each variable, flat."""
        keys = self.choices.inventory.keys
        return [keys[row] for row in self.choices.senses[self.searched].tolist()]

    def chosen(self, solution: np.ndarray) -> np.ndarray:
        """The index in `choices` of each variable's value."""
        starts = np.searchsorted(self.searched, self.choices.starts[self.first : self.last])
        return self.searched[starts + solution]


def build_problems(fitness: Fitness, choices: Choices, unary: np.ndarray) -> Iterator[Problem]:
    """The problems of one window, given the sum of its unary scores (S,)."""
    kept = np.flatnonzero(unary >= choices.best(unary) - fitness.beam)
    starts = np.searchsorted(kept, choices.starts)
    for first, last in _ranges(fitness, choices, starts):
        searched = kept[starts[first] : starts[last]]
        scale = 1 / (last - first) if fitness.average else 1
        table = fitness.pairwise(choices, searched, searched) if fitness.couplings else None
        if table is not None and fitness.average:
            table *= scale
        sizes = np.diff(starts[first : last + 1])
        objective = PairwiseObjective(sizes, unary[searched] * scale, table)
        yield Problem(objective, choices, first, last, searched)


def _ranges(fitness: Fitness, choices: Choices, starts: np.ndarray) -> Iterator[tuple[int, int]]:
    cuts = np.flatnonzero(np.diff(choices.sentence_ids) * (fitness.scope == "sentence")) + 1
    most = MOST_CANDIDATES if math.isinf(fitness.beam) else MOST_PRUNED
    for first, last in pairwise([0, *cuts, len(choices.sizes)]):
        parts = -(-(starts[last] - starts[first]) // most) if fitness.couplings else 1
        if parts == 1:
            yield int(first), int(last)
        else:
            marks = np.searchsorted(starts, np.linspace(starts[first], starts[last], parts + 1))
            yield from pairwise(np.unique(marks).tolist())
