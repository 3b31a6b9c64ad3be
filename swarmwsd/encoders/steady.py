"""Encoders whose vector for a text does not depend on the texts that are encoded with it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from tqdm import tqdm

from swarmwsd.encoders.hub import HubEncoder, Window, load_pretrained, mixed_precision, span_means
from swarmwsd.errors import InputError, require


def unpadded_batches(lengths: Sequence[int], tokens: int = 1024) -> list[list[int]]:
    """Indices in groups of one length. In bf16, padding changes a vector's third digit."""
    batches = []
    for length, run in groupby(np.argsort(lengths, kind="stable").tolist(), lengths.__getitem__):
        group, size = list(run), max(tokens // max(length, 1), 1)
        batches += [group[at : at + size] for at in range(0, len(group), size)]
    return batches


class SteadyEncoder(HubEncoder):
    """A `HubEncoder` that never pads."""

    def embed_windows(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> np.ndarray:
        vectors = np.zeros((sum(len(w.spans) for w in windows), self.dimensions), np.float32)
        batches = unpadded_batches([len(window.ids) for window in windows])
        with self._torch.no_grad(), mixed_precision():
            for batch in tqdm(batches, "Encoding", disable=None, leave=False, delay=2):
                rows = [span[0] for i in batch for span in windows[i].spans]
                vectors[rows] = self.pool([windows[i] for i in batch], layers).cpu().numpy()
        return vectors


class MaskedEncoder(SteadyEncoder):
    """A masked language model. A span's vector has two parts, which `split` separates.

    Its *state* comes from the chosen layers. Its *prediction* is what the model multiplies with
    `word_vectors` (vocabulary, e) to tell which words could stand in the span.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        loader = require("transformers", "encoders").AutoModelForMaskedLM
        model, report = load_pretrained(loader, name, output_loading_info=True)
        if report["missing_keys"]:
            raise InputError(f"{name} is not a masked language model: it has no trained word head")
        self.model = model.float().to(self.model.device)
        decoder = model.get_output_embeddings()
        decoder.forward = lambda states: states  # the model's logits are now its predictions
        self.word_vectors: np.ndarray = decoder.weight.detach().cpu().numpy()
        self._state_size = self.dimensions
        self.dimensions += self.word_vectors.shape[1]

    def pool(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> Any:
        output = self.model(**self.pad([w.ids for w in windows]), output_hidden_states=True)
        states = sum(output.hidden_states[layer].float() for layer in layers) / len(layers)
        return span_means(self._torch.cat([states, output.logits.float()], -1), windows)

    def split(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The states (n, h) and predictions (n, e) in `vectors`."""
        return vectors[:, : self._state_size], vectors[:, self._state_size :]

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """The rows of `word_vectors` that spell each word in the middle of a sentence."""
        spelt = self.tokenizer([f" {word}" for word in words], add_special_tokens=False)
        return list(spelt["input_ids"])
