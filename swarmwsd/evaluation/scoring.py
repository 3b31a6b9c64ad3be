"""The official all-words scorer."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

Keys = Mapping[str, Collection[str] | str]
"""Each instance id's sense keys, or its one key."""

_DATA_SET = re.compile(r"(.+)\.d\d+\.s\d+\.t\d+")


@dataclass(frozen=True)
class Score:
    """Precision, recall and F1 in percent."""

    precision: float
    recall: float
    f1: float
    answered: int
    instances: int

    @classmethod
    def of(cls, credit: np.ndarray) -> "Score":
        """The score of `credits` (n,)."""
        earned, answered = 100 * float(np.nansum(credit)), int(np.sum(~np.isnan(credit)))
        return cls(
            earned / max(answered, 1),
            earned / max(len(credit), 1),
            2 * earned / max(answered + len(credit), 1),
            answered,
            len(credit),
        )


def key_set(keys: Collection[str] | str) -> set[str]:
    """A value of `Keys` as a set."""
    return {keys} if isinstance(keys, str) else set(keys)


def credits(gold: Keys, answers: Keys) -> np.ndarray:
    """(n,): for each gold instance, the share of its answers that are right; NaN if it has none."""
    credit = np.full(len(gold), np.nan)
    for i, (id, right) in enumerate(gold.items()):
        if given := key_set(answers.get(id, ())):
            credit[i] = len(given & key_set(right)) / len(given)
    return credit


def score(gold: Keys, answers: Keys) -> Score:
    """Precision divides by the instances answered, recall by all. Other ids are ignored.

    >>> score({"a": {"x"}, "b": {"y"}}, {"a": "x"})
    Score(precision=100.0, recall=50.0, f1=66.66666666666667, answered=1, instances=2)
    """
    return Score.of(credits(gold, answers))


def breakdown(credit: np.ndarray, labels: Iterable[str]) -> dict[str, Score]:
    """The score of each group of `credit` (n,), in order of appearance. An empty label is none."""
    groups: dict[str, list[int]] = {}
    for i, label in enumerate(labels):
        groups.setdefault(label, []).append(i)
    return {label: Score.of(credit[rows]) for label, rows in groups.items() if label}


def data_set(id: str) -> str:
    """The data set that an id such as `senseval2.d000.s000.t000` names, or an empty string."""
    match = _DATA_SET.fullmatch(id)
    return match[1] if match else ""
