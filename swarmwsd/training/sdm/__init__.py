"""The Semantic Diffusion Model: a context encoder scored against senses that a graph enriches."""

from swarmwsd.training.sdm.examples import Example, Label
from swarmwsd.training.sdm.model import SemanticDiffusionModel
from swarmwsd.training.sdm.settings import PAPER, SDMSettings
from swarmwsd.training.sdm.trainer import fit_sdm, train_sdm

__all__ = [
    "PAPER",
    "Example",
    "Label",
    "SDMSettings",
    "SemanticDiffusionModel",
    "fit_sdm",
    "train_sdm",
]
