"""What `exact` proves an optimum with: dead-end elimination, a dual bound, and branching."""

import numpy as np

from swarmwsd.search.kernels.jit import kernel
from swarmwsd.search.kernels.state import spend


def eliminate(
    offsets: np.ndarray,
    unary: np.ndarray,
    table: np.ndarray,
    incumbent: np.ndarray,
    alive: np.ndarray,
) -> None:
    """Strike out each candidate that cannot beat the incumbent's, whatever the others choose.

    This is Goldstein's criterion. `incumbent` (d,) holds candidate numbers; `table` is flat.
    """
    d, total = len(incumbent), len(unary)
    changed = True
    while changed:
        changed = False
        for i in range(d):
            held = table[incumbent[i] * total :]
            for s in range(offsets[i], offsets[i + 1]):
                if not alive[s] or s == incumbent[i]:
                    continue
                row = table[s * total :]
                lead = unary[s] - unary[incumbent[i]]
                for j in range(d):
                    if j != i:
                        most = -np.inf
                        for t in range(np.uint64(offsets[j]), np.uint64(offsets[j + 1])):
                            gain = np.float64(row[t]) - held[t] if alive[t] else -np.inf
                            most = max(most, gain)
                        lead += most
                if lead <= 0:
                    alive[s] = False
                    changed = True


def tighten(
    offsets: np.ndarray, unary: np.ndarray, table: np.ndarray, sweeps: int, margin: np.ndarray
) -> None:
    """Move weight between the terms, changing no fitness, so that their maxima add up to less.

    This is MPLP, coordinate descent on the dual of the linear relaxation. Only the upper
    triangle of `table` (S, S) is read and kept true.
    """
    d = len(offsets) - 1
    for _ in range(sweeps):
        for i in range(d):
            for j in range(i + 1, d):
                for t in range(offsets[j], offsets[j + 1]):
                    margin[t] = -np.inf
                for s in range(offsets[i], offsets[i + 1]):
                    margin[s] = -np.inf
                    for t in range(offsets[j], offsets[j + 1]):
                        table[s, t] += unary[s] + unary[t]
                        margin[s] = max(margin[s], table[s, t])
                        margin[t] = max(margin[t], table[s, t])
                for s in range(offsets[i], offsets[i + 1]):
                    unary[s] = margin[s] / 2
                    for t in range(offsets[j], offsets[j + 1]):
                        unary[t] = margin[t] / 2
                        table[s, t] -= unary[s] + unary[t]


@kernel
def _largest(values: np.ndarray, low: int, high: int) -> int:
    winner = low
    for s in range(low + 1, high):
        if values[s] > values[winner]:
            winner = s
    return winner


def branch(
    ledger: np.ndarray,
    offsets: np.ndarray,
    unary: np.ndarray,
    table: np.ndarray,
    chosen: np.ndarray,
    effort: float,
    fields: np.ndarray,
    levels: np.ndarray,
    path: np.ndarray,
    ahead: np.ndarray,
) -> bool:
    """Improve `chosen` (d,) to the optimum, depth first. False if effort or budget ran out.

    A candidate's bound is its unary term, its terms with the variables already set, and `ahead`,
    the most that it can get from each later one. `fields` (d + 1, S) holds the bounds at each
    depth, with -inf for candidates already tried.
    """
    d, total = len(chosen), len(unary)
    gained, rest = levels[0], levels[1]
    record = 0.0
    for i in range(d):
        record += unary[chosen[i]]
        for j in range(i + 1, d):
            record += table[chosen[i], chosen[j]]
        for s in range(offsets[i], offsets[i + 1]):
            ahead[s] = 0.0
            for j in range(i + 1, d):
                ahead[s] += table[s, _largest(table[s], offsets[j], offsets[j + 1])]
            fields[0, s] = unary[s] + ahead[s]
    record += 1e-11 * abs(record)
    depth, gained[0], rest[0] = 0, 0.0, 0.0
    for j in range(1, d):
        rest[0] += fields[0, _largest(fields[0], offsets[j], offsets[j + 1])]
    while depth >= 0:
        field = fields[depth]
        s = _largest(field, offsets[depth], offsets[depth + 1])
        if field[s] == -np.inf or gained[depth] + field[s] + rest[depth] <= record:
            depth -= 1
            continue
        effort -= total - offsets[depth]
        if effort < 0 or not spend(ledger, 1):
            return False
        path[depth] = s
        value = gained[depth] + field[s] - ahead[s]
        field[s] = -np.inf
        if depth == d - 1:
            record = value
            for i in range(d):
                chosen[i] = path[i]
            continue
        below, row, bound = fields[depth + 1], table[s], 0.0
        for j in range(depth + 1, d):
            most = -np.inf
            for t in range(np.uint64(offsets[j]), np.uint64(offsets[j + 1])):
                below[t] = field[t] + row[t]
                most = max(most, below[t])
            bound += most if j > depth + 1 else 0.0
        depth += 1
        gained[depth], rest[depth] = value, bound
    return True
