"""The shell of the networks that are trained by gradient descent on the shared loop."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn

from swarmwsd.encoders.hub import device
from swarmwsd.training.balance import draw_epoch
from swarmwsd.training.classifier import Classifier, Fitted, Prediction, Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.loop import Schedule, fit
from swarmwsd.training.losses import MASKED, class_balanced_weights, focal_loss
from swarmwsd.training.metrics import macro_f1
from swarmwsd.training.settings import Settings, one_of, within

_SORTED_BATCHES = 16


@dataclass(frozen=True, kw_only=True)
class NeuralSettings(Settings):
    """Attributes:
    learning_rate, head_rate: for the network's `body`, and for everything else.
    patience: stop after this many epochs in which `monitor` did not improve; 0 never stops.
    smoothing, gamma, beta: label smoothing, the focal exponent, the class weights' base.
    sampling: see `draw_epoch`.
    marking: show the network where the target is.
    """

    epochs: int = within(10, 1)
    learning_rate: float = 3e-5
    head_rate: float = 1e-3
    batch_size: int = within(16, 1)
    weight_decay: float = 0.01
    warmup: float = within(0.06, 0, 1)
    decay: str = one_of("linear", "cosine", "none")
    patience: int = 3
    monitor: str = one_of("accuracy", "macro_f1", "loss")
    dropout: float = within(0.1, 0, 1)
    smoothing: float = within(0.0, 0, 1)
    gamma: float = 0.0
    beta: float = within(0.0, 0, 1)
    sampling: str = one_of("plain", "balanced", "oversample")
    marking: bool = True

    def schedule(self) -> Schedule:
        names = ("epochs", "learning_rate", "weight_decay", "warmup", "decay", "patience", "seed")
        return Schedule(**{name: getattr(self, name) for name in names})


N = TypeVar("N", bound=NeuralSettings)
BASELINE = {
    **dict.fromkeys(("patience", "smoothing", "gamma", "beta"), 0),
    **dict.fromkeys(("marking", "calibrate", "thresholds"), False),
    "sampling": "plain",
}
"""What a paper's baseline leaves out."""


class NeuralClassifier(Classifier[N]):
    """A subclass says how to `build` its network, make `inputs` and compute `features`."""

    net: nn.ModuleDict

    def prepare(self, task: Task) -> None:
        """Fill `memory` with what `build` needs, such as a vocabulary."""

    @abstractmethod
    def build(self) -> dict[str, nn.Module]:
        """The untrained network: a `body`, and a `head` from features to every sense."""

    def pretrain(self, task: Task) -> None:
        """Learn from unlabelled text."""

    @abstractmethod
    def inputs(self, examples: Examples) -> list[Any]:
        """For each example, a tuple whose first item is its sequence of tokens."""

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        """(n, d) for a batch, padded only to its longest input. Needed by the usual `forward`."""
        raise NotImplementedError

    def forward(self, inputs: Sequence[Any], rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits (n, k) of the candidates `rows`, and the features (n, d)."""
        features = self.features(inputs)
        return self.net["head"](features).gather(1, tensor(rows.clip(0))), features

    def fit(self, task: Task) -> Fitted:
        settings, train = self.settings, task.train
        self.prepare(task)
        torch.manual_seed(settings.seed)
        self.net = nn.ModuleDict(self.build()).to(device())
        self.pretrain(task)
        inputs, gold = self.inputs(train), tensor(train.gold)
        weights = class_balanced_weights(np.bincount(train.senses), settings.beta)[train.senses]

        def loss(batch: np.ndarray) -> torch.Tensor:
            return focal_loss(
                self._masked(inputs, train, batch)[0],
                gold[batch],
                gamma=settings.gamma,
                smoothing=settings.smoothing,
                weights=tensor(weights[batch]),
            )

        def batches(rng: np.random.Generator) -> list[np.ndarray]:
            order = draw_epoch(train, settings.sampling, rng)
            return shuffled_batches(order, [len(item[0]) for item in inputs], self._size, rng)

        history = fit(
            self.net,
            batches,
            loss,
            settings.schedule(),
            validate=partial(self._validate, self.inputs(task.dev), task.dev) if task.dev else None,
            rates={"body": settings.learning_rate, "": settings.head_rate},
            checkpoint=task.checkpoint("training.pt"),
            fingerprint=repr([encoder.identity for encoder in self.encoders]),
        )
        self.arrays = self.learned()
        return Fitted(history)

    def learned(self) -> dict[str, np.ndarray]:
        """The weights to save."""
        return learned_arrays(self.net)

    def restore(self) -> None:
        self.net = nn.ModuleDict(self.build()).to(device())
        load_arrays(self.net, self.arrays)

    def predict(self, examples: Examples) -> Prediction:
        return self._predict(self.inputs(examples), examples)

    def fit_unlabelled(
        self,
        task: Task,
        model: nn.Module,
        sequences: Sequence[Sequence[Any]],
        loss: Callable[[list[Any]], torch.Tensor],
        *,
        epochs: int,
        rate: float,
    ) -> None:
        """Pretrain `model` on batches of `sequences`."""
        lengths = [len(sequence) for sequence in sequences]
        fit(
            model,
            lambda rng: shuffled_batches(rng.permutation(len(lengths)), lengths, self._size, rng),
            lambda batch: loss([sequences[i] for i in batch]),
            Schedule(epochs=epochs, learning_rate=rate, seed=self.settings.seed),
            checkpoint=task.checkpoint("pretraining.pt"),
            description="Pretraining",
        )

    @property
    def _size(self) -> int:
        return self.settings.batch_size

    def _masked(
        self, inputs: Sequence[Any], examples: Examples, batch: np.ndarray
    ) -> tuple[torch.Tensor, torch.Tensor]:
        rows = examples.rows[batch]
        logits, features = self.forward([inputs[i] for i in batch], rows)
        return logits.float().masked_fill(tensor(rows < 0), MASKED), features.float()

    def _predict(self, inputs: Sequence[Any], examples: Examples) -> Prediction:
        order = np.argsort([len(item[0]) for item in inputs], kind="stable")
        with torch.no_grad():
            parts = [self._masked(inputs, examples, b) for b in _chunks(order, 2 * self._size)]
        place = np.argsort(order)
        return Prediction(*(torch.cat(p).cpu().numpy()[place] for p in zip(*parts, strict=True)))

    def _validate(self, inputs: Sequence[Any], dev: Examples) -> dict[str, float]:
        logits = self._predict(inputs, dev).logits
        predicted = dev.choose(logits)
        loss = focal_loss(torch.from_numpy(logits), torch.from_numpy(dev.gold)).item()
        values = {
            "accuracy": float(np.mean(predicted == dev.senses)),
            "macro_f1": macro_f1(dev.senses, predicted) / 100,
        }
        return {"score": values.get(self.settings.monitor, -loss), "dev_loss": loss, **values}


def tensor(values: Any) -> torch.Tensor:
    """An array or nested list, on the device that models run on."""
    return torch.as_tensor(values, device=device())


def padded(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    """(n, longest), with zeros on the right."""
    longest = max(map(len, rows))
    return tensor([[*row, *[0] * (longest - len(row))] for row in rows])


def shuffled_batches(
    order: np.ndarray, lengths: Sequence[int], size: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """`order` in batches, sorted by length within runs of a few so that little is padded."""
    sizes = np.array(lengths)
    runs = (run[np.argsort(sizes[run])] for run in _chunks(order, size * _SORTED_BATCHES))
    batches = [batch for run in runs for batch in _chunks(run, size)]
    return [batches[i] for i in rng.permutation(len(batches))]


def learned_arrays(net: nn.Module) -> dict[str, np.ndarray]:
    """The state of `net`, less the frozen weights, which its base encoder supplies again."""
    every = net.named_parameters(remove_duplicate=False)
    frozen = {name for name, parameter in every if not parameter.requires_grad}
    return {k: v.detach().cpu().numpy() for k, v in net.state_dict().items() if k not in frozen}


def load_arrays(net: nn.Module, arrays: dict[str, np.ndarray]) -> None:
    """Put back what `learned_arrays` gave, and leave `net` in evaluation mode."""
    state = {name: torch.from_numpy(arrays[name]) for name in learned_arrays(net)}
    net.load_state_dict(state, strict=False)
    net.eval()


def _chunks(order: np.ndarray, size: int) -> list[np.ndarray]:
    return [order[at : at + size] for at in range(0, len(order), size)]
