"""An encoder whose frozen lower layers are run once for each text, not once an epoch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from swarmwsd.encoders.hub import HubEncoder, Window, mixed_precision, span_means
from swarmwsd.encoders.steady import unpadded_batches
from swarmwsd.training.classifier import Memo

_PLAIN_STACKS = ("bert", "roberta", "xlm-roberta", "camembert")


class TunedEncoder(HubEncoder):
    """Keeps the states that leave the lowest `frozen` layers in `memo`. Those have no dropout.

    Other architectures than BERT's and RoBERTa's run in full each time.
    """

    frozen = 0
    memo = Memo(0)

    def pool(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> Any:
        if not self.frozen or layers != (-1,) or self.model.config.model_type not in _PLAIN_STACKS:
            return super().pool(windows, layers)
        below = self._below([window.ids for window in windows])
        states = pad_sequence(below, batch_first=True).float()
        real = self.pad([window.ids for window in windows])["attention_mask"]
        mask = (1.0 - real[:, None, None, :]) * -1e9
        for layer in self.model.encoder.layer[self.frozen :]:
            states = layer(states, mask)
        return span_means(states.float(), windows)

    def _below(self, texts: list[list[int]]) -> list[torch.Tensor]:
        keys = [(self.identity, self.frozen, *ids) for ids in texts]
        found = [self.memo.get(key) for key in keys]
        missing = [i for i, states in enumerate(found) if states is None]
        if missing:
            stack = [self.model.embeddings, *self.model.encoder.layer[: self.frozen]]
            with torch.no_grad(), mixed_precision():
                for batch in unpadded_batches([len(texts[i]) for i in missing]):
                    states = self.pad([texts[missing[i]] for i in batch])["input_ids"]
                    for module in stack:
                        states = module.eval()(states)
                    for i, own in zip(batch, states, strict=True):
                        found[missing[i]] = self.memo.keep(keys[missing[i]], own)
        return found


def pool_targets(encoder: HubEncoder, windows: Sequence[Window], sentence: float) -> torch.Tensor:
    """(spans, h): each span's vector, plus `sentence` times the mean of its whole window."""
    if not sentence:
        return encoder.pool(windows)
    doubled = [
        Window(ids, [pair for span in spans for pair in (span, (0, 0, len(ids)))])
        for ids, spans in windows
    ]
    pooled = encoder.pool(doubled)
    return pooled[::2] + sentence * pooled[1::2]
