"""Sparse TF-IDF features of a target's context."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from swarmwsd.training.context import Context

BUCKETS = 1 << 18
_STEM = 5


def words(context: Context) -> list[str]:
    """The sentence's words and pairs of words."""
    return [*context.words, *map(" ".join, pairwise(context.words))]


def letters(context: Context) -> list[str]:
    """Character n-grams of the other words, which inflected forms share."""
    padded = [f" {word} " for word in (*context.left, *context.right)]
    return [w[at : at + n] for w in padded for n in (3, 5) for at in range(len(w) - n + 1)]


def neighbours(context: Context) -> list[str]:
    """The target's form, and the beginnings of the words beside it, with and without places."""
    left, right = ([w[:_STEM] for w in side[:3]] for side in (context.left[::-1], context.right))
    placed = [
        f"{i}{mark}{w}" for mark, s in (("<", left), (">", right)) for i, w in enumerate(s[:2])
    ]
    return [f"={context.form}", *placed, *left, *right]


def count(bags: Sequence[Sequence[str]]) -> Any:
    """Sparse (n, BUCKETS): 1 + the log of each hashed feature's count."""
    hasher = FeatureHasher(BUCKETS, input_type="string", dtype=np.float32, alternate_sign=False)
    counts = sparse.csr_array(hasher.transform(bags))
    counts.data = 1 + np.log(counts.data)
    return counts


def rarities(counts: Any) -> np.ndarray:
    """(BUCKETS,): smoothed inverse document frequencies; 0 for a feature that never occurs."""
    seen = np.bincount(counts.indices, minlength=BUCKETS)
    return ((1 + np.log((1 + counts.shape[0]) / (1 + seen))) * (seen > 0)).astype(np.float32)


def weigh(counts: Any, idf: np.ndarray) -> Any:
    """Sparse unit rows of TF-IDF."""
    weighted = counts.copy()
    weighted.data *= idf[weighted.indices]
    return normalize(weighted, copy=False)


def pack(name: str, matrix: Any) -> dict[str, np.ndarray]:
    """A sparse matrix as arrays, for a model folder."""
    matrix = sparse.csr_array(matrix)
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
    return {f"{name}.{k}": v for k, v in (parts | {"shape": np.array(matrix.shape)}).items()}


def unpack(name: str, arrays: dict[str, np.ndarray]) -> Any:
    """The inverse of `pack`."""
    parts = tuple(arrays[f"{name}.{part}"] for part in ("data", "indices", "indptr"))
    matrix = sparse.csr_array(parts, shape=tuple(arrays[f"{name}.shape"]))
    matrix.check_format()
    return matrix
