"""Lemmas, tags and morphemes for richly inflected languages, learned from labelled words."""

from swarmwsd.errors import require

require("torch", "train")
require("safetensors", "train")

from swarmwsd.morphology.corpus import Corpus  # noqa: E402
from swarmwsd.morphology.model import MorphModel, load_analyzer  # noqa: E402
from swarmwsd.morphology.scores import evaluate  # noqa: E402
from swarmwsd.morphology.settings import Settings, Sizes, preset  # noqa: E402
from swarmwsd.morphology.train import Trained, train  # noqa: E402

__all__ = [
    "Corpus",
    "MorphModel",
    "Settings",
    "Sizes",
    "Trained",
    "evaluate",
    "load_analyzer",
    "preset",
    "train",
]
