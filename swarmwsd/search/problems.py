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
