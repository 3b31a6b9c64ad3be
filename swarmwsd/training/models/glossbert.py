"""A cross-encoder that reads the context and one gloss together (Huang et al., 2019)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from swarmwsd.encoders.hub import Window, span_means
from swarmwsd.training.models.encoder import Transformer, TransformerSettings
from swarmwsd.training.neural import padded, tensor


class GlossBert(Transformer[TransformerSettings]):
    """Each pair gets one score, and a word's pairs compete in a softmax."""

    defaults = TransformerSettings(epochs=6, batch_size=8, patience=2)
    needs_glosses = True
    outputs = 1

    def forward(self, inputs: Sequence[Any], rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        owners, slots = np.nonzero(rows >= 0)
        entries = [self.inventory.entries[row] for row in rows[owners, slots]]
        glosses = self.encoder.text_windows([f"{entry.lemma}: {entry.gloss}" for entry in entries])
        pairs, segments = [], []
        for owner, gloss in zip(owners.tolist(), glosses, strict=True):
            ids, spans = inputs[owner]
            pairs.append(Window(ids + gloss.ids[1:], [(0, 0, 1), *spans]))
            segments.append([0] * len(ids) + [1] * (len(gloss.ids) - 1))
        batch = self.encoder.pad([pair.ids for pair in pairs])
        if getattr(self.encoder.model.config, "type_vocab_size", 0) > 1:
            batch["token_type_ids"] = padded(segments)
        states = self.encoder.model(**batch).last_hidden_state.float()
        vectors = span_means(states, pairs).unflatten(0, (-1, 2)).mean(1)  # first token and target
        logits = vectors.new_zeros(rows.shape)
        logits[owners, slots] = self.net["head"](vectors)[:, 0].float()
        return logits, vectors[tensor(slots == 0)]
