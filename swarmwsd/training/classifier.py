"""The shell that every trainable model fills in, which makes it a `Scorer`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

import numpy as np

from swarmwsd.encoders import HubEncoder
from swarmwsd.fitness import Choices
from swarmwsd.lexicon import CustomInventory
from swarmwsd.text.normalize import Normalizer
from swarmwsd.training.calibration import Calibration
from swarmwsd.training.examples import Examples
from swarmwsd.training.settings import S

if TYPE_CHECKING:
    from swarmwsd.training.loop import History


class Memo(dict[Any, Any]):
    """Arrays that need not be computed twice in one run, up to `room` bytes."""

    def __init__(self, room: int) -> None:
        super().__init__()
        self.room = room

    def keep(self, key: Any, array: Any) -> Any:
        """Store `array` if there is room, and return it."""
        if array.nbytes <= self.room:
            self[key], self.room = array, self.room - array.nbytes
        return array

    def close(self) -> None:
        self.clear()
        self.room = 0


@dataclass(frozen=True)
class Task:
    """What a model may learn from. `dev` can be empty. `forms` holds (form, lemma) pairs.

    A run's tasks share `memo` and the checkpoint folder `work`, where `name` tells them apart.
    """

    train: Examples
    dev: Examples
    raw_text: Sequence[str]
    forms: Sequence[tuple[str, str]]
    work: Path
    name: str
    memo: Memo

    @property
    def texts(self) -> list[str]:
        """The training sentences and the raw text, for pretraining."""
        return list(dict.fromkeys([*(s.sentence for s in self.train.samples), *self.raw_text]))

    def checkpoint(self, name: str) -> Path:
        return self.work / f"{self.name}-{name}"


class Prediction(NamedTuple):
    """`logits` (n, k), whose padding is ignored, and the `vectors` (n, d) behind them, if any."""

    logits: np.ndarray
    vectors: np.ndarray | None = None


class Fitted(NamedTuple):
    """A model that cross-validates gives the training examples' `held_out` logits (n, k)."""

    history: "History | None" = None
    held_out: np.ndarray | None = None


class Classifier(ABC, Generic[S]):
    """A model that chooses among each word's own senses.

    All that it learns is in `memory` (JSON values) and `arrays`, so that saving needs no pickle.

    Attributes:
        defaults: the settings of the model's plain name. For a paper's model, the optimised ones.
        presets: named changes to those.
        bases: the hub ids or folders of its pretrained encoders, which `encoders` holds once open.
    """

    defaults: ClassVar[Any]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    def __init__(self, inventory: CustomInventory, settings: S, normalizer: Normalizer) -> None:
        self.inventory, self.settings, self.normalizer = inventory, settings, normalizer
        self.memory: dict[str, Any] = {}
        self.arrays: dict[str, np.ndarray] = {}
        self.bases: list[str] = []
        self.encoders: list[HubEncoder] = []
        self.calibration = Calibration(1.0, np.zeros(len(inventory.keys)))

    @property
    def cross_validates(self) -> bool:
        """Whether it tunes itself on its training rows, and so learns from development rows too."""
        return False

    @property
    def needs_glosses(self) -> bool:
        return False

    @property
    def needs_labels(self) -> bool:
        return True

    @property
    def reads_raw_text(self) -> bool:
        return False

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        """The encoders to use for `texts` when the user names none."""
        return []

    @abstractmethod
    def fit(self, task: Task) -> Fitted:
        """Learn, and fill `memory` and `arrays`."""

    def restore(self) -> None:
        """Get ready to predict, once `memory`, `arrays` and `bases` have been read back."""

    @abstractmethod
    def predict(self, examples: Examples) -> Prediction:
        """Score the candidates of at least one example."""

    def score(self, choices: Choices) -> np.ndarray:
        """(S,): each candidate's log probability."""
        if not len(choices):
            return np.zeros(0)
        examples = Examples.asked(choices)
        scores = self.calibration.log_probabilities(self.predict(examples).logits, examples.rows)
        return scores[examples.rows >= 0]
