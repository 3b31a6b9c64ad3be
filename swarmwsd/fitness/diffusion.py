"""Spreading vectors over a graph with APPNP (Gasteiger et al., 2019)."""

from typing import Any

import numpy as np

from swarmwsd.errors import require


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1; a zero row stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def adjacency(pairs: np.ndarray, size: int, weights: np.ndarray | None = None) -> Any:
    """The sparse (size, size) matrix D^-1/2 (A + I) D^-1/2 of the undirected edges `pairs` (E, 2).

    An edge that is listed in both directions counts once.
    """
    sparse = require("scipy.sparse", "encoders")
    values = np.ones(len(pairs)) if weights is None else weights
    matrix = sparse.csr_array((values, tuple(pairs.reshape(-1, 2).T)), shape=(size, size))
    matrix = matrix.maximum(matrix.T) + sparse.eye_array(size)
    scale = sparse.diags_array(matrix.sum(axis=1) ** -0.5)
    return (scale @ matrix @ scale).tocsr().astype(np.float32)


def appnp(features: Any, adjacency: Any, steps: int, teleport: float) -> Any:
    """H <- (1 - teleport) P H + teleport H0, `steps` times, on arrays or tensors (nodes, h)."""
    state = features
    for _ in range(steps):
        state = (1 - teleport) * (adjacency @ state) + teleport * features
    return state
