"""A proven optimum: argmax, enumeration, or branch and bound on a reduced problem."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from swarmwsd.errors import LimitError
from swarmwsd.search.engine import Search
from swarmwsd.search.kernels.bounds import branch, eliminate, tighten
from swarmwsd.search.kernels.jit import launch
from swarmwsd.search.objectives import PairwiseObjective
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.optimizers.memetic import Memetic
from swarmwsd.search.settings import Limits, parameter

MAX_ENUMERATED = 10_000_000
MAX_OPEN_CANDIDATES = 1500


@dataclass(frozen=True)
class Exact(Optimizer):
    """Prove the optimum, or raise `LimitError` after about `effort` billion table look-ups.

    A budget that runs out first leaves the best solution so far, with `proven` false.
    """

    effort: float = parameter(3.0, 0)
    default_limits: ClassVar[Limits] = Limits(stagnation=3)

    def run(self, search: Search) -> None:
        if not isinstance(search.objective, PairwiseObjective):
            _enumerate(search)
            return
        with search.early_stop(2):
            Memetic().run(search)
        if not search.proven and search.stop is None:
            self.prove(search)

    def prove(self, search: Search) -> None:
        """Prove the search's best solution optimal, or replace it by one that is."""
        state = search.state
        alive = np.ones(len(state.unary), np.bool_)
        incumbent = search.best + state.offsets[:-1]
        launch(eliminate, state.offsets, state.unary, state.table, incumbent, alive)
        counts = np.add.reduceat(alive, state.offsets[:-1])
        variables = np.flatnonzero(counts > 1)
        if len(variables) == 0:
            search.proven = True
            return
        if counts[variables].sum() > MAX_OPEN_CANDIDATES:
            raise self._refusal(len(variables))
        variables = variables[np.argsort(-counts[variables], kind="stable")]
        candidates = np.split(np.arange(len(alive)), state.offsets[1:-1])
        kept = np.concatenate([candidates[i] for i in variables])
        kept = kept[alive[kept]]
        # Decided variables leave the problem, and their terms join the others' unary ones.
        full = state.table.reshape(len(alive), len(alive))
        unary = state.unary[kept] + full[np.ix_(kept, incumbent[counts == 1])].sum(1, np.float64)
        table = full[np.ix_(kept, kept)].astype(np.float64)
        offsets = np.concatenate([[0], counts[variables].cumsum()])
        d, total = len(variables), len(kept)
        chosen = np.flatnonzero(np.isin(kept, incumbent))
        before = chosen.copy()
        launch(tighten, offsets, unary, table, 20, np.empty(total))
        finished = launch(
            branch,
            state.ledger,
            offsets,
            unary,
            table,
            chosen,
            self.effort * 1e9,
            np.empty((d + 1, total)),
            np.empty((2, d + 1)),
            np.empty(d, np.int64),
            np.empty(total),
        )
        if not finished and search.stop is None:
            raise self._refusal(d)
        incumbent[variables] = kept[chosen]
        recorded = (chosen == before).all() or search.submit(incumbent - state.offsets[:-1])
        search.proven = bool(finished and recorded)

    def _refusal(self, variables: int) -> LimitError:
        return LimitError(
            f"this problem is too large for exact: {variables} variables stay undecided. "
            "Use the memetic optimiser, or a smaller scope"
        )


def _enumerate(search: Search) -> None:
    sizes = search.sizes
    digits = float(np.log10(sizes).sum())
    if digits > math.log10(MAX_ENUMERATED) + 1e-9:
        raise LimitError(
            f"this problem is too large for exact: a Python fitness must be tried on all of its "
            f"10^{digits:.1f} solutions, and the limit is {MAX_ENUMERATED:,}. Use memetic"
        )
    total = int(sizes.prod())
    strides = total // sizes.cumprod()
    # Renaming the candidates at random keeps ties from going to candidate 0.
    names = search.shuffled_candidates()
    for first in range(0, total, 4096):
        numbers = np.arange(first, min(first + 4096, total))[:, None]
        fitness = search.evaluate(names[numbers // strides % sizes + search.state.offsets[:-1]])
        if fitness[-1] == -np.inf:
            search.proceed()
            return
    search.proven = True
