"""Generated problems that tell optimisers apart."""

import numpy as np

from swarmwsd.errors import LimitError
from swarmwsd.search.objectives import PairwiseObjective
from swarmwsd.search.settings import check_number

MAX_GENERATED_CANDIDATES = 10_000


def frustrated(
    variables: int, candidates: int = 5, *, density: float = 1.0, seed: int = 0
) -> PairwiseObjective:
    """A Potts glass: standard normal terms, so that what suits one pair of variables harms others.

    Each pair of variables is coupled with probability `density`. The landscape has many local
    optima, and the unary terms say little about the best one.
    """
    d = check_number("variables", variables, int, 1)
    k = check_number("candidates", candidates, int, 1)
    density = check_number("density", density, float, 0, 1)
    if d * k > MAX_GENERATED_CANDIDATES:
        raise LimitError(f"variables x candidates may be at most {MAX_GENERATED_CANDIDATES:,}")
    rng = np.random.default_rng([check_number("seed", seed, int, 0), d, k])
    upper = rng.standard_normal((d, k, d, k), dtype=np.float32)
    upper *= np.triu(rng.random((d, d)) < density, 1)[:, None, :, None]
    table = upper.reshape(d * k, d * k)
    return PairwiseObjective(np.full(d, k), rng.standard_normal(d * k), table + table.T)


def clustered(
    variables: int, candidates: int = 5, *, agreement: float = 1.0, seed: int = 0
) -> PairwiseObjective:
    """Like a document: strong unary terms, weak coupling of all pairs, and groups that agree.

    Group sizes follow Zipf's law, as the uses of words do. A variable gains `agreement` times the
    share of its group that takes the same value, so a group in the wrong state must move as one.
    """
    d = check_number("variables", variables, int, 1)
    background = frustrated(d, candidates, seed=seed)
    rng = np.random.default_rng([seed, d])
    frequency = 1 / np.arange(1, d + 1)
    groups = rng.choice(d, d, p=frequency / frequency.sum())
    bonus = check_number("agreement", agreement, float) / np.maximum(np.bincount(groups) - 1, 1)
    together = (groups[:, None] == groups) * bonus[groups]
    table = np.kron(together.astype(np.float32), np.eye(candidates, dtype=np.float32))
    table += np.asarray(background.pairwise) / d
    return PairwiseObjective(background.sizes, background.unary / 4, table)
