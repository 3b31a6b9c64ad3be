"""Vectors stored at four bits an entry."""

from dataclasses import dataclass

import numpy as np

_STEP = 0.3352
"""The uniform 16-level quantiser's step with the least error on a standard normal variable."""


@dataclass(frozen=True, eq=False)
class PackedVectors:
    """`codes` (n, h / 2) holds entries j and j + h / 2 in one byte; `scales` is (n,).

    Entries should be near normal with one variance, as they are after a random rotation.
    """

    codes: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray) -> "PackedVectors":
        """Quantise (n, h) vectors, keeping each one's length along its own direction."""
        spread = np.maximum(np.sqrt(np.mean(vectors**2, axis=1, keepdims=True)), 1e-12)
        levels = np.clip(np.floor(vectors / (spread * _STEP)) + 8, 0, 15).astype(np.uint8)
        along = np.sum((levels - 7.5) * vectors, axis=1)
        scales = np.sum(vectors**2, axis=1) / np.maximum(along, 1e-12)
        high, low = np.split(levels, 2, axis=1)
        return cls(high << 4 | low, scales.astype(np.float16))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """(len(rows), h) float32."""
        codes = self.codes[rows]
        vectors = np.concatenate([codes >> 4, codes & 15], axis=1).astype(np.float32)
        vectors -= 7.5
        vectors *= self.scales[rows, None].astype(np.float32)
        return vectors
