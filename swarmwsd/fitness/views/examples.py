"""The dictionary's own example sentences, as a masked language model reads the word in each."""

import re

import numpy as np

from swarmwsd.encoders import cached_arrays
from swarmwsd.encoders.steady import MaskedEncoder
from swarmwsd.errors import InputError
from swarmwsd.lexicon import Inventory
from swarmwsd.lexicon.inflection import SURE, rate_spans

LAYERS = (-3,)
"""The last layers serve the model's word head; senses are clearest just below them."""
_WORD_CHARACTER = re.compile(r"\w")


def find_lemma(example: str, lemmas: tuple[str, ...]) -> tuple[int, int] | None:
    """The span of one of `lemmas`, in any of its forms."""
    lowered = example.lower()
    for lemma in sorted(lemmas, key=len, reverse=True) if len(lowered) == len(example) else ():
        start = lowered.find(lemma.lower())
        end = start + len(lemma)
        around = example[max(start - 1, 0) : start] + example[end : end + 1]
        if start >= 0 and not _WORD_CHARACTER.search(around):
            return start, end
    rated = [found for lemma in lemmas for found in rate_spans(example, lemma)[:1]]
    likeness, start, end = max(rated, default=(0.0, 0, 0))
    return (start, end) if likeness >= SURE else None


def example_vectors(inventory: Inventory, encoder: MaskedEncoder) -> dict[str, np.ndarray]:
    """`states` (examples, h), their ascending `concepts`, and the `mean_prediction` (e,)."""

    def build() -> dict[str, np.ndarray]:
        found = [
            (concept, example, [span])
            for concept, gloss in enumerate(inventory.glossary().glosses)
            for example in gloss.examples
            if (span := find_lemma(example, gloss.lemmas))
        ]
        if not found:
            raise InputError("word_encoder needs example sentences, and this inventory has none")
        concepts, texts, spans = zip(*found, strict=True)
        states, predictions = encoder.split(encoder.embed_spans(texts, spans, LAYERS))
        return {
            "states": states.astype(np.float16),
            "concepts": np.array(concepts),
            "mean_prediction": predictions.mean(axis=0),
        }

    key = {"encoder": encoder.identity, "pooling": LAYERS, "inventory": inventory.identity}
    return cached_arrays("examples", key, build)
