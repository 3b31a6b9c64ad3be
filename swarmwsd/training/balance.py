"""Showing a model its rare senses more often."""

from typing import Any

import numpy as np

from swarmwsd.errors import require
from swarmwsd.training.examples import Examples

_GROWTH = 10
"""Oversampling makes a sense at most this many times larger."""


def draw_epoch(examples: Examples, sampling: str, rng: np.random.Generator) -> np.ndarray:
    """One epoch's example indices, shuffled.

    `plain` gives each once. `balanced` draws as many, with every sense of a word equally likely.
    `oversample` gives each once and repeats rare senses toward their word's commonest.
    """
    size = len(examples)
    if sampling == "plain":
        return rng.permutation(size)
    counts = np.bincount(examples.senses, minlength=examples.rows.max() + 1)
    own, rivals = counts[examples.senses], np.where(examples.rows < 0, 0, counts[examples.rows])
    if sampling == "balanced":
        weights = rivals.sum(1) / (rivals > 0).sum(1) / own
        return rng.choice(size, size, p=weights / weights.sum())
    repeats = np.minimum(rivals.max(1) / own, _GROWTH) + rng.random(size)
    return rng.permutation(np.repeat(np.arange(size), repeats.astype(int)))


def resample(features: Any, labels: np.ndarray, method: str, seed: int) -> tuple[Any, np.ndarray]:
    """One word's `features` (n, d) and `labels` (n,), with rare senses grown by `method`.

    `smote` interpolates between a sense's examples, and copies a sense that has only one.
    """
    if method == "plain":
        return features, labels
    samplers = require("imblearn.over_sampling", "train")
    senses, counts = np.unique(labels, return_counts=True)
    for sense, count in zip(senses.tolist(), counts.tolist(), strict=True):
        goal = {sense: min(int(counts.max()), _GROWTH * count)}
        if goal[sense] == count:
            continue
        if method == "smote" and count > 1:
            near = min(5, count - 1)
            sampler = samplers.SMOTE(sampling_strategy=goal, k_neighbors=near, random_state=seed)
        else:
            sampler = samplers.RandomOverSampler(sampling_strategy=goal, random_state=seed)
        features, labels = sampler.fit_resample(features, labels)
    return features, labels
