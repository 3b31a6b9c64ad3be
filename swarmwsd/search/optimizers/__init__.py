"""The optimisers, one a module, and their base class."""

import dataclasses
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from swarmwsd.search.engine import Search
from swarmwsd.search.settings import Limits, check_number


@dataclasses.dataclass(frozen=True)
class Optimizer(ABC):
    """A frozen dataclass of parameters with a `run` method; all state lives in the `Search`."""

    default_limits: ClassVar[Limits] = Limits(max_iterations=200)

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if "range" in field.metadata:
                value = getattr(self, field.name)
                checked = check_number(field.name, value, *field.metadata["range"])
                object.__setattr__(self, field.name, checked)

    @abstractmethod
    def run(self, search: Search) -> None:
        """Evaluate solutions until `search.proceed()` returns False."""

    def parameters(self) -> dict[str, Any]:
        """The parameters by name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def replace(self, **parameters: Any) -> "Optimizer":
        """A copy with other values for some parameters."""
        return dataclasses.replace(self, **parameters)
