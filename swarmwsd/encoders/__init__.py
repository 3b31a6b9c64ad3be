"""Turning text into vectors, and keeping the vectors on disk."""

from swarmwsd.encoders.cache import cached_arrays
from swarmwsd.encoders.hub import HubEncoder

__all__ = ["HubEncoder", "cached_arrays"]
