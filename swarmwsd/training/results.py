"""What training and comparing return."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmwsd.evaluation import calibration_error, mcnemar
from swarmwsd.lexicon import CustomInventory
from swarmwsd.training.catalogue import Recipe
from swarmwsd.training.examples import Examples
from swarmwsd.training.metrics import Metrics, measure
from swarmwsd.training.saving import Model
from swarmwsd.training.splits import Split

if TYPE_CHECKING:
    from swarmwsd.training.loop import History


@dataclass(frozen=True, eq=False)
class Outcome:
    """One model's answers to n test examples, after it learned from `rows` rows.

    `probabilities` (n, k) follows `Examples.rows`. `predicted` (n,) holds inventory rows.
    """

    recipe: Recipe
    probabilities: np.ndarray
    predicted: np.ndarray
    right: np.ndarray
    metrics: Metrics
    vectors: np.ndarray | None
    history: "History | None"
    bases: Sequence[str]
    rows: int
    seconds: float

    @classmethod
    def of(
        cls, recipe: Recipe, test: Examples, scores: np.ndarray, counts: np.ndarray, **rest: Any
    ) -> "Outcome":
        """From log probabilities (n, k) and each sense's number of training rows."""
        predicted = test.choose(scores)
        metrics = measure(test.senses, predicted, counts)
        return cls(recipe, np.exp(scores), predicted, predicted == test.senses, metrics, **rest)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Models measured on one split. `compare` puts the best first, and `train` the trained one."""

    inventory: CustomInventory
    split: Split
    test: Examples
    outcomes: Sequence[Outcome]

    @property
    def metrics(self) -> Metrics:
        """The first model's."""
        return self.outcomes[0].metrics

    def summary(self) -> list[dict[str, Any]]:
        """A record for each model. `mcnemar` is the p-value of its difference from the first."""
        first = self.outcomes[0]
        return [
            {
                "model": outcome.recipe.label,
                **asdict(outcome.metrics),
                "calibration_error": 100
                * calibration_error(outcome.probabilities.max(1), outcome.right),
                "mcnemar": np.nan if outcome is first else mcnemar(first.right, outcome.right),
                "seconds": outcome.seconds,
            }
            for outcome in self.outcomes
        ]


@dataclass(frozen=True, eq=False)
class Training(Comparison):
    """A trained model, and how it did beside the baselines."""

    model: Model
