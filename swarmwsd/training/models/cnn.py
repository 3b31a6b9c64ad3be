"""Algorithm 4 of the sense classifiers paper: a convolutional network with dropout."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import nn

from swarmwsd.training.classifier import Task
from swarmwsd.training.context import Context
from swarmwsd.training.examples import Examples
from swarmwsd.training.neural import BASELINE, NeuralClassifier, NeuralSettings, padded
from swarmwsd.training.settings import within

_PADDING, _UNKNOWN, _VOCABULARY, _REACH = 0, 1, 30_000, 4


@dataclass(frozen=True, kw_only=True)
class CnnSettings(NeuralSettings):
    """`window` counts words on each side. There are `filters` of each of the widths 1, 3 and 5."""

    dimensions: int = within(64, 1)
    filters: int = within(64, 1)
    window: int = within(25, 1)


class Convolutions(nn.Module):
    """Word and distance embeddings, convolutions, and the maximum over the sentence."""

    def __init__(self, words: int, settings: CnnSettings) -> None:
        super().__init__()
        size = settings.dimensions
        self.words = nn.Embedding(words, size, padding_idx=_PADDING)
        self.places = nn.Embedding(2 * _REACH + 2, size, padding_idx=_PADDING)
        for table in (self.words, self.places):
            table.weight.data *= 0.1
        self.dropout = nn.Dropout(settings.dropout)
        self.filters = nn.ModuleList(
            nn.Conv1d(size, settings.filters, width, padding="same") for width in (1, 3, 5)
        )

    def forward(self, words: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
        """(n, 3 filters) from ids (n, length)."""
        embedded = self.dropout(self.words(words) + self.places(places)).transpose(1, 2)
        maps = torch.cat([convolve(embedded) for convolve in self.filters], 1).relu()
        return (maps * (words != _PADDING)[:, None]).amax(2)


class Cnn(NeuralClassifier[CnnSettings]):
    """Marking gives each word its distance from the target."""

    defaults = CnnSettings(
        epochs=30,
        learning_rate=5e-3,
        head_rate=5e-3,
        batch_size=32,
        dropout=0.4,
        weight_decay=0.05,
        patience=5,
        monitor="loss",
        sampling="balanced",
        thresholds=True,
    )
    presets: ClassVar = {"baseline": {**BASELINE, "dropout": 0, "weight_decay": 0, "epochs": 15}}

    def prepare(self, task: Task) -> None:
        counts = Counter(word for context in self._contexts(task.train) for word in context.words)
        self.memory["words"] = [word for word, n in counts.most_common(_VOCABULARY) if n > 1]

    def build(self) -> dict[str, nn.Module]:
        settings = self.settings
        self.ids = {word: i for i, word in enumerate(self.memory["words"], _UNKNOWN + 1)}
        output = nn.Linear(3 * settings.filters, len(self.inventory.keys))
        return {
            "body": Convolutions(len(self.ids) + _UNKNOWN + 1, settings),
            "head": nn.Sequential(nn.Dropout(settings.dropout), output),
        }

    def inputs(self, examples: Examples) -> list[Any]:
        inputs = []
        for context in self._contexts(examples):
            distances = range(-len(context.left), len(context.right) + 1)
            places = [min(max(d, -_REACH), _REACH) + _REACH + 1 for d in distances]
            words = [self.ids.get(word, _UNKNOWN) for word in context.words]
            inputs.append((words, places if self.settings.marking else [_PADDING] * len(words)))
        return inputs

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        return self.net["body"](*map(padded, zip(*inputs, strict=True)))

    def _contexts(self, examples: Examples) -> list[Context]:
        return [Context.of(s, self.normalizer, self.settings.window) for s in examples.samples]
