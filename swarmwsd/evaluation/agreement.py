"""How far two sets of labels for the same rows agree."""

from collections.abc import Sequence
from typing import NamedTuple

from swarmwsd.errors import InputError


class Agreement(NamedTuple):
    """`observed` is the share of `rows` with the same label.

    Cohen's `kappa` is None when only one label was ever used, as chance then explains everything.
    """

    rows: int
    observed: float
    kappa: float | None


def agreement(first: Sequence[str], second: Sequence[str]) -> Agreement:
    """Compare two labels for each row.

    >>> agreement(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    Agreement(rows=4, observed=0.75, kappa=0.5)
    """
    from nltk.metrics.agreement import AnnotationTask

    if not first or len(first) != len(second):
        raise InputError(f"agreement needs labels in pairs, not {len(first)} and {len(second)}")
    if len({*first, *second}) == 1:
        return Agreement(len(first), 1.0, None)
    sides = {"first": first, "second": second}
    task = AnnotationTask((side, *item) for side in sides for item in enumerate(sides[side]))
    return Agreement(len(first), task.Ao(*sides), task.kappa_pairwise(*sides))
