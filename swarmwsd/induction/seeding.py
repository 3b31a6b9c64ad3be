"""Clusters that a few labelled uses start and name, and how well they predict other labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.errors import require
from swarmwsd.induction.clustering import Prototypes, means
from swarmwsd.induction.contexts import unit

FOLDS = 10
_ROUNDS = 10


@dataclass(frozen=True)
class CrossValidation:
    """For each labelled use: its label, and two predictions made without its fold.

    `commonest` is the baseline: the commonest label of the other folds.
    """

    gold: Sequence[str]
    predicted: Sequence[str]
    commonest: Sequence[str]

    def scores(self) -> dict[str, float]:
        """Accuracy, the baseline's accuracy, and macro precision, recall and F1, in percent."""
        metrics = require("sklearn.metrics", "train")
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            self.gold, self.predicted, average="macro", zero_division=0
        )
        shares = {
            "accuracy": metrics.accuracy_score(self.gold, self.predicted),
            "commonest sense": metrics.accuracy_score(self.gold, self.commonest),
            "precision": precision,
            "recall": recall,
            "F1": f1,
        }
        return {name: 100 * float(share) for name, share in shares.items()}


def seeded(
    seeds: np.ndarray, labels: Sequence[str], others: np.ndarray, found: np.ndarray | None = None
) -> tuple[Prototypes, list[str]]:
    """k-means from the labelled `seeds` (m, h) over the `others` (n, h), and its senses' names.

    Each centre stays halfway between its seeds and its cluster, so that a large sense cannot take
    over a small one's centre. Of the centres `found` without labels (k, h), those that are left
    once each label has taken its nearest become further senses, after the named ones.
    """
    names = sorted(set(labels))
    known = np.array([names.index(label) for label in labels])
    anchors = means(seeds, known, len(names))
    centres = unit(anchors)
    if found is not None and len(found) > len(names):
        match = require("scipy.optimize", "train").linear_sum_assignment
        _, taken = match(centres @ found.T, maximize=True)
        centres = np.vstack([centres, np.delete(found, taken, 0)])
    vectors = np.vstack([seeds, others])
    for _ in range(_ROUNDS):
        groups = np.concatenate([known, (others @ centres.T).argmax(1)])
        moved = means(vectors, groups, len(centres))
        moved[: len(names)] += anchors
        centres = np.where(moved.any(1, keepdims=True), unit(moved), centres)
    return Prototypes.one_each(centres), names


def cross_validate(
    seeds: np.ndarray,
    labels: Sequence[str],
    others: np.ndarray,
    found: np.ndarray | None = None,
    *,
    seed: int = 0,
) -> CrossValidation:
    """Ten folds of `seeded`. A fold's uses neither start, move nor name the clusters it tests."""
    folds = np.random.default_rng(seed).permutation(len(labels)) % FOLDS
    predicted, commonest = [""] * len(labels), [""] * len(labels)
    for fold in range(folds.max() + 1):
        tested, kept = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        known = [labels[i] for i in kept.tolist()]
        prototypes, names = seeded(seeds[kept], known, others, found)
        [(usual, _)] = Counter(known).most_common(1)
        for i, sense in zip(tested, prototypes.assign(seeds[tested]), strict=True):
            predicted[i] = names[sense] if sense < len(names) else "(unnamed)"
            commonest[i] = usual
    return CrossValidation(list(labels), predicted, commonest)
