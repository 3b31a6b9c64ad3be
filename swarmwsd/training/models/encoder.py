"""A plain fine-tuned encoder, and what the other transformer models share with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import torch
from torch import nn

from swarmwsd.encoders import HubEncoder
from swarmwsd.encoders.choose import choose_encoder
from swarmwsd.encoders.hub import Window
from swarmwsd.errors import InputError
from swarmwsd.formats.samples import Sample
from swarmwsd.training.classifier import Memo, Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.neural import NeuralClassifier, NeuralSettings
from swarmwsd.training.sdm.model import load_encoder
from swarmwsd.training.sdm.settings import SDMSettings
from swarmwsd.training.settings import within
from swarmwsd.training.tuned import pool_targets


@dataclass(frozen=True, kw_only=True)
class TransformerSettings(NeuralSettings):
    """`frozen_layers` counts from the bottom. Embeddings are always frozen."""

    base: str = ""
    max_length: int = within(128, 16, 500)
    frozen_layers: int = 0


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(TransformerSettings):
    """Attributes:
    masked: hide the target behind the mask token, as the diffusion paper's baselines do.
    sentence_weight: how much of the whole sentence's vector is added to the target's.
    """

    masked: bool = False
    sentence_weight: float = 0.0


T = TypeVar("T", bound=TransformerSettings)


class Transformer(NeuralClassifier[T]):
    """A pretrained body under a linear head. `marks` go around the target."""

    marks: ClassVar[tuple[str, str]] = ('" ', ' "')
    memo = Memo(0)

    @property
    def encoder(self) -> HubEncoder:
        return self.encoders[0]

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        return [choose_encoder(texts, "words")]

    def prepare(self, task: Task) -> None:
        self.memo = task.memo

    def build(self) -> dict[str, nn.Module]:
        names = ("max_length", "dropout", "frozen_layers")
        options = {name: getattr(self.settings, name) for name in names}
        encoder = load_encoder(SDMSettings(**options, cache_frozen=True), one_base(self.bases))
        self.encoders, encoder.memo = [encoder], self.memo
        output = nn.Linear(self.encoder.dimensions, self.outputs)
        nn.init.zeros_(output.weight)
        nn.init.zeros_(output.bias)
        head = nn.Sequential(nn.Dropout(self.settings.dropout), output)
        return {"body": self.encoder.model, "head": head}

    @property
    def outputs(self) -> int:
        return len(self.inventory.keys)

    def window(self, sample: Sample, form: str = "") -> Window:
        """The tokens around the target, or around `form` in its place."""
        opening, closing = self.marks if self.settings.marking else ("", "")
        left, form = sample.sentence[: sample.start] + opening, form or sample.form
        text = left + form + closing + sample.sentence[sample.end :]
        return self.encoder.windows(text, [(len(left), len(left) + len(form))])[0]

    def inputs(self, examples: Examples) -> list[Any]:
        return [self.window(sample) for sample in examples.samples]


class Encoder(Transformer[EncoderSettings]):
    """A softmax over the word's senses, from the mean of the target's token vectors."""

    defaults = EncoderSettings(
        marking=False,
        max_length=64,
        frozen_layers=10,
        sentence_weight=1.0,
        learning_rate=2e-4,
        head_rate=3e-3,
        beta=0.9,
        patience=0,
    )
    presets: ClassVar = {
        "masked": {"masked": True},
        "full": {"frozen_layers": 0, "learning_rate": 3e-5, "max_length": 128, "patience": 3},
    }

    def inputs(self, examples: Examples) -> list[Any]:
        mask = self.encoder.tokenizer.mask_token if self.settings.masked else ""
        if mask is None:
            raise InputError(f"{self.encoder.name} has no mask token")
        return [self.window(sample, mask) for sample in examples.samples]

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        return pool_targets(self.encoder, inputs, self.settings.sentence_weight)


def one_base(bases: Sequence[str]) -> str:
    if len(bases) != 1:
        raise InputError(f"this model takes one base encoder, not {' and '.join(bases)}")
    return bases[0]
