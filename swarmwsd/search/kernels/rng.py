"""SplitMix64, a counter-based generator: a loop that draws from it can still be vectorised.

The state is a uint64 array of length 1.
"""

import math
from typing import Any

import numpy as np

from swarmwsd.search.kernels.jit import kernel

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
_LOW = np.uint64(0xFFFFFFFF)


@kernel
def reserve(rng: np.ndarray, count: int) -> Any:
    """Set aside `count` numbers, and return the base from which `bits` reads them."""
    base = rng[0]
    rng[0] = base + np.uint64(count) * _STEP
    return base


@kernel
def bits(base: Any, index: int) -> Any:
    """The 64 random bits at `index` of a reserved block."""
    z = base + np.uint64(index) * _STEP
    z = (z ^ (z >> np.uint64(30))) * _FIRST
    z = (z ^ (z >> np.uint64(27))) * _SECOND
    return z ^ (z >> np.uint64(31))


@kernel
def pick(word: Any, count: int) -> Any:
    """An integer in [0, count), from the low half of a word."""
    return np.uint32(((word & _LOW) * (np.uint64(count) & _LOW)) >> np.uint64(32))


@kernel
def fraction(word: Any) -> Any:
    """A float in [0, 1), from the high half of a word, so independent of `pick`."""
    return np.float64(np.int32(word >> np.uint64(33))) * 2.0**-31


@kernel
def below(rng: np.ndarray, count: int) -> Any:
    """Draw an integer in [0, count)."""
    return np.int64(pick(bits(reserve(rng, 1), 0), count))


@kernel
def uniform(rng: np.ndarray) -> Any:
    """Draw a float in [0, 1)."""
    return fraction(bits(reserve(rng, 1), 0))


@kernel
def sigmoid(x: float) -> float:
    """The logistic function, which turns any number into a probability."""
    return 1.0 / (1.0 + math.exp(-x))
