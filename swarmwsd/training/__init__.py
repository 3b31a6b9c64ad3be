"""Models that users train on a table of sentence, word and sense."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swarmwsd.errors import require

if TYPE_CHECKING:
    from swarmwsd.fitness import Fitness
    from swarmwsd.training.run import compare, train

__all__ = ["compare", "load_fitness", "train"]


def load_fitness(folder: str | Path) -> "Fitness":
    """The model that `train` saved in `folder`, with its inventory and analyser."""
    fitness: Fitness = _module("saving").load_model(folder).fitness()
    return fitness


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(_module("run"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _module(name: str) -> Any:
    require("sklearn", "train")
    return import_module(f"{__name__}.{name}")
