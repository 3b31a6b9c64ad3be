"""Vectors for an inventory's concepts, embedded once and cached."""

import numpy as np

from swarmwsd.encoders import HubEncoder, cached_arrays
from swarmwsd.lexicon import Inventory


def gloss_vectors(inventory: Inventory, encoder: HubEncoder) -> dict[str, np.ndarray]:
    """Two (concepts, h) views from one pass over each `Gloss.text`.

    `passage` is the mean of all its tokens, and `lemmas` the mean of the synonyms' tokens.
    """
    length = min(encoder.max_length, 128)

    def build() -> dict[str, np.ndarray]:
        glosses = inventory.glossary().glosses
        windows = encoder.text_windows([gloss.text for gloss in glosses], length)
        names = [", ".join(gloss.lemmas) for gloss in glosses]
        name_ids = encoder.tokenizer(names, add_special_tokens=False)["input_ids"]
        for window, ids in zip(windows, name_ids, strict=True):
            last = min(1 + max(len(ids), 1), len(window.ids))
            window.spans.append((len(glosses) + window.spans[0][0], 1, last))
        passage, lemmas = np.split(encoder.embed_windows(windows).astype(np.float16), 2)
        return {"passage": passage, "lemmas": lemmas}

    key = {
        "encoder": encoder.identity,
        "length": length,
        "pooling": "passage+lemmas",
        "inventory": inventory.identity,
    }
    views = cached_arrays("glosses", key, build)
    return {name: view.astype(np.float32) for name, view in views.items()}
