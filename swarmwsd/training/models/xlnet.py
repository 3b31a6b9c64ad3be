"""Algorithm 3 of the sense classifiers paper: XLNet, classifying from its last token."""

from collections.abc import Sequence
from typing import Any, ClassVar

import torch

from swarmwsd.training.models.encoder import Transformer, TransformerSettings
from swarmwsd.training.neural import BASELINE, padded

_CLS_SEGMENT = 2


class XLNet(Transformer[TransformerSettings]):
    """XLNet pads on the left and puts `<cls>` last, in a segment of its own."""

    defaults = TransformerSettings(
        epochs=5, learning_rate=2e-5, batch_size=8, patience=2, beta=0.99, thresholds=True
    )
    presets: ClassVar = {"baseline": BASELINE}
    marks = ("<", ">")

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        return ["xlnet/xlnet-base-cased"]

    def features(self, inputs: Sequence[Any]) -> torch.Tensor:
        backwards = self.encoder.pad([ids[::-1] for ids, _ in inputs])
        backwards["token_type_ids"] = padded(
            [[_CLS_SEGMENT, *[0] * (len(ids) - 1)] for ids, _ in inputs]
        )
        batch = {name: values.flip(1) for name, values in backwards.items()}
        return self.encoder.model(**batch).last_hidden_state[:, -1]
