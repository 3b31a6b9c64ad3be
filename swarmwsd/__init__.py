"""Word sense disambiguation by global optimisation.

Names load on first use, so importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from swarmwsd.errors import InputError, SwarmWSDError

if TYPE_CHECKING:
    from swarmwsd.pipeline import Disambiguator, disambiguate

__version__ = "0.1.0"
__all__ = ["Disambiguator", "InputError", "SwarmWSDError", "disambiguate"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("swarmwsd.pipeline"), name)
    raise AttributeError(f"module 'swarmwsd' has no attribute {name!r}")
