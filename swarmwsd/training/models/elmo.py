"""Algorithm 2 of the sense classifiers paper: ELMo, pretrained on the user's own text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

from swarmwsd.encoders.hub import Window, span_means
from swarmwsd.training.classifier import Task
from swarmwsd.training.context import Context, tokens
from swarmwsd.training.examples import Examples
from swarmwsd.training.models.bilm import BiLM, LanguageModel, LayerMix
from swarmwsd.training.neural import BASELINE, NeuralClassifier, NeuralSettings, tensor
from swarmwsd.training.settings import within

_VOCABULARY, _PASSAGE = 5_000, 40


@dataclass(frozen=True, kw_only=True)
class ElmoSettings(NeuralSettings):
    """Attributes:
    dimensions, layers: of each direction's LSTM.
    frozen_layers: how many levels stay as pretraining left them; the character CNN is the first.
    glosses: add a learned match between the context and each sense's gloss.
    """

    dimensions: int = within(128, 2)
    layers: int = within(2, 1)
    window: int = within(6, 1)
    pretraining_epochs: int = 6
    pretraining_rate: float = 3e-3
    frozen_layers: int = 0
    glosses: bool = False


class Elmo(NeuralClassifier[ElmoSettings]):
    """A ReLU layer over the sentence's mean ELMo vector and, with marking, the target's."""

    defaults = ElmoSettings(
        epochs=15,
        learning_rate=1e-3,
        head_rate=2e-3,
        batch_size=16,
        dropout=0.15,
        smoothing=0.05,
        beta=0.9,
        monitor="loss",
        patience=5,
        thresholds=True,
    )
    presets: ClassVar = {
        "baseline": {**BASELINE, "frozen_layers": 99, "dropout": 0},
        "gloss": {"glosses": True},
        "paper": {"window": 20, "batch_size": 32, "dropout": 0.3, "patience": 3},
    }

    @property
    def needs_glosses(self) -> bool:
        return self.settings.glosses

    @property
    def reads_raw_text(self) -> bool:
        return self.settings.pretraining_epochs > 0

    def build(self) -> dict[str, nn.Module]:
        settings, size = self.settings, 2 * self.settings.dimensions
        width = size * (1 + settings.marking)
        dropout = nn.Dropout(settings.dropout)
        parts = {
            "body": BiLM(settings.dimensions, settings.layers, settings.dropout / 3),
            "mix": LayerMix(1 + settings.layers),
            "hidden": nn.Sequential(dropout, nn.Linear(width, size), nn.ReLU(), dropout),
            "head": nn.Linear(size, len(self.inventory.keys)),
        }
        return parts | ({"match": nn.Linear(size, size, bias=False)} if settings.glosses else {})

    def pretrain(self, task: Task) -> None:
        settings, bilm = self.settings, self.net["body"]
        texts = [tokens(text, self.normalizer) for text in task.texts]
        passages = [t[at : at + _PASSAGE] for t in texts for at in range(0, len(t) - 1, _PASSAGE)]
        counts = Counter(word for passage in passages for word in passage)
        vocabulary = [word for word, _ in counts.most_common(_VOCABULARY)]
        model = LanguageModel(bilm, settings.dimensions, vocabulary)
        if passages:
            epochs, rate = settings.pretraining_epochs, settings.pretraining_rate
            self.fit_unlabelled(task, model, passages, model, epochs=epochs, rate=rate)
        for name, parameter in bilm.named_parameters():
            level = 1 + int(name.split(".")[1]) if name.startswith("lstms") else 0
            parameter.requires_grad_(level >= settings.frozen_layers)

    def learned(self) -> dict[str, np.ndarray]:
        self.net.requires_grad_()  # frozen levels were pretrained here, so they are saved too
        return super().learned()

    def inputs(self, examples: Examples) -> list[Any]:
        contexts = (Context.of(s, self.normalizer, self.settings.window) for s in examples.samples)
        return [(context.words, len(context.left)) for context in contexts]

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        count = 1 + self.settings.marking
        spans = [[(0, 0, len(words)), (1, at, at + 1)][:count] for words, at in inputs]
        pooled = self._pool([words for words, _ in inputs], spans)
        return self.net["hidden"](pooled.view(len(inputs), -1))

    def forward(self, inputs: Sequence[Any], rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        logits, features = super().forward(inputs, rows)
        if self.settings.glosses:
            senses, slots = np.unique(rows.clip(0), return_inverse=True)
            entries = [self.inventory.entries[row] for row in senses]
            texts = [[e.lemma, *tokens(e.gloss, self.normalizer)[:_PASSAGE]] for e in entries]
            glosses = self.net["match"](self._pool(texts, [[(0, 0, len(t))] for t in texts]))
            match = features @ glosses.T / glosses.shape[1] ** 0.5
            logits = logits + match.gather(1, tensor(slots.reshape(rows.shape)))
        return logits, features

    def _pool(self, texts: list[list[str]], spans: list[list[Any]]) -> torch.Tensor:
        return span_means(self.net["mix"](self.net["body"](texts)), [Window([], s) for s in spans])
