"""What the builders of named fitnesses share: checking their options, and naming the result."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError
from swarmwsd.lexicon import Gloss, Inventory


def fitness_name(builder: Callable[..., Any], **options: Any) -> str:
    """The builder's name with the options that differ from its defaults: `doc2vec(mode=dm)`."""
    defaults = inspect.signature(builder).parameters
    changed = [f"{key}={value}" for key, value in options.items() if value != defaults[key].default]
    return builder.__name__ + (f"({','.join(changed)})" if changed else "")


def check_counts(**options: Any) -> None:
    """Refuse any option that is not a whole number above 0."""
    for name, value in options.items():
        if type(value) is not int or value < 1:
            raise InputError(f"{name} must be a whole number above 0, not {value!r}")


def check_names(**options: Any) -> None:
    """Refuse any option that is not text or a path."""
    for name, value in options.items():
        if not isinstance(value, str | Path) or not value:
            raise InputError(f"{name} must be a name in quotes, not {value!r}")


def defined_glosses(inventory: Inventory, fitness: str) -> Sequence[Gloss]:
    """The inventory's glosses, for a fitness that can do nothing without definitions."""
    glosses = inventory.glossary().glosses
    if not any(gloss.definition or gloss.examples for gloss in glosses):
        raise InputError(f"{fitness} compares text with glosses, and this inventory has none")
    return glosses
