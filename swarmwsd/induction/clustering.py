"""Grouping the unit vectors (n, h) of one word's contexts into senses."""

from typing import NamedTuple

import numpy as np

from swarmwsd.errors import require
from swarmwsd.induction.contexts import unit

MOST_CLUSTERED = 2_000
"""Clustering holds every pair's distance, so it sees a sample; the rest are then assigned."""
_MOST_MEANS = 8
_APART = 1.02


class Prototypes(NamedTuple):
    """Unit `vectors` (p, h), and the sense (p,) that each stands for, counted from 0."""

    vectors: np.ndarray
    senses: np.ndarray

    @classmethod
    def one_each(cls, vectors: np.ndarray) -> "Prototypes":
        return cls(vectors, np.arange(len(vectors)))

    def scores(self, contexts: np.ndarray) -> np.ndarray:
        """(n, senses): each context's cosine with the nearest prototype of each sense."""
        cosines = contexts @ self.vectors.T
        senses = range(self.senses.max() + 1)
        return np.stack([cosines[:, self.senses == sense].max(1) for sense in senses], 1)

    def assign(self, contexts: np.ndarray) -> np.ndarray:
        """(n,): each context's sense."""
        return self.senses[(contexts @ self.vectors.T).argmax(1)]


def means(vectors: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """(count, h): the mean of each group's vectors; zeros for an empty group."""
    members = (groups == np.arange(count)[:, None]).astype(np.float32)
    return members @ vectors / np.maximum(members.sum(1, keepdims=True), 1)


def agglomerate(vectors: np.ndarray, senses: int | None, seed: int) -> Prototypes:
    """Cut the uses into small tight groups, then join the groups that are alike.

    Two groups join while their uses are, on average, hardly further apart than any two uses of
    the word. That needs no scale from the encoder, and lets one sense hold most of the uses, which
    k-means would split. With `senses` given, Ward's tree is cut into that many.
    """
    vectors = _sampled(vectors, seed)
    hierarchy = require("scipy.cluster.hierarchy", "train")
    distances = _distances(vectors)[np.triu_indices(len(vectors), 1)]
    tree = hierarchy.linkage(np.sqrt(distances), "ward")
    count = senses or max(2, min(4, len(vectors) // 3), round(0.6 * len(vectors) ** 0.5))
    groups = hierarchy.fcluster(tree, count, "maxclust") - 1
    centres = unit(means(vectors, groups, groups.max() + 1))
    if senses:
        return Prototypes.one_each(centres)
    sizes = np.bincount(groups)
    centres = centres[sizes >= min(2, sizes.max())]
    for _ in range(3):
        used, groups = np.unique((vectors @ centres.T).argmax(1), return_inverse=True)
        centres = unit(means(vectors, groups, len(used)))
    return Prototypes(centres, _join(vectors, groups, _APART * distances.mean()))


def k_means(vectors: np.ndarray, senses: int | None, seed: int) -> Prototypes:
    """k-means. Without `senses`, the k from 2 to 8 whose silhouette is widest."""
    vectors = _sampled(vectors, seed)
    cluster, metrics = require("sklearn.cluster", "train"), require("sklearn.metrics", "train")
    counts = [senses] if senses else range(2, max(min(_MOST_MEANS, len(vectors) // 3), 2) + 1)
    with require("threadpoolctl", "train").threadpool_limits(1):  # sums in one order
        fits = [cluster.KMeans(k, n_init=3, random_state=seed).fit(vectors) for k in counts]
    best = fits[0]
    if len(fits) > 1:
        apart = _distances(vectors)
        widths = [metrics.silhouette_score(apart, f.labels_, metric="precomputed") for f in fits]
        best = fits[int(np.argmax(widths))]
    return Prototypes.one_each(unit(best.cluster_centers_))


def _sampled(vectors: np.ndarray, seed: int) -> np.ndarray:
    if len(vectors) <= MOST_CLUSTERED:
        return vectors
    return vectors[np.random.default_rng(seed).choice(len(vectors), MOST_CLUSTERED, replace=False)]


def _distances(vectors: np.ndarray) -> np.ndarray:
    distances: np.ndarray = np.maximum(1 - vectors @ vectors.T, 0)
    np.fill_diagonal(distances, 0)
    return distances


def _join(vectors: np.ndarray, groups: np.ndarray, limit: float) -> np.ndarray:
    """Each group's sense, by average linkage up to the cosine distance `limit`."""
    senses = np.arange(groups.max() + 1)
    while senses.max():
        centres = means(vectors, senses[groups], senses.max() + 1)
        apart = 1 - centres @ centres.T
        np.fill_diagonal(apart, np.inf)
        if apart.min() > limit:
            break
        first, second = np.unravel_index(apart.argmin(), apart.shape)
        senses = np.unique(np.where(senses == second, first, senses), return_inverse=True)[1]
    return senses
