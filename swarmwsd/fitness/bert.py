"""Eq. 7 with a transformer's sentence vectors, through sentence-transformers."""

import threading
from collections.abc import Iterable, Sequence
from types import SimpleNamespace

import numpy as np
from tqdm import tqdm

from swarmwsd.encoders.hub import load_pretrained, mixed_precision, revision
from swarmwsd.encoders.steady import unpadded_batches
from swarmwsd.errors import require
from swarmwsd.fitness.fitness import Fitness
from swarmwsd.fitness.gloss_cosine import equation_7
from swarmwsd.fitness.options import check_names, defined_glosses, fitness_name
from swarmwsd.fitness.preprocessing import Preprocessor
from swarmwsd.lexicon import Inventory


class SentenceEncoder:
    """A model with the pooling that it was published with; the mean of its tokens if none."""

    def __init__(self, name: str) -> None:
        library = require("sentence_transformers", "encoders")
        logging = require("transformers", "encoders").logging
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        loader = SimpleNamespace(from_pretrained=library.SentenceTransformer)
        self.model = load_pretrained(loader, name)
        self.key = {
            "encoder": f"{name}@{revision(name)}",
            "pooling": [repr(module) for module in list(self.model)[1:]],
            "length": self.model.max_seq_length,
        }
        self._lock = threading.Lock()  # each call sets the tokenizer's padding

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(n, h). Nothing is padded, so no text's vector depends on the others."""
        vectors: dict[int, np.ndarray] = {}
        with self._lock, mixed_precision():
            lengths = [len(ids) for ids in self.model.tokenizer(list(texts))["input_ids"]]
            batches = unpadded_batches(lengths)
            for batch in tqdm(batches, "Encoding", disable=None, leave=False, delay=2):
                found = self.model.encode(
                    [texts[i] for i in batch], batch_size=len(batch), show_progress_bar=False
                )
                vectors.update(zip(batch, found, strict=True))
        return np.array([vectors[i] for i in range(len(texts))], np.float32)


def bert(
    inventory: Inventory,
    *,
    model: str = "sentence-transformers/all-MiniLM-L6-v2",
    stop_words: Iterable[str] | None = None,
) -> Fitness:
    """Eq. 7 with any hub id or folder as `model`. Glosses are embedded when first needed."""
    check_names(model=model)
    preprocess = Preprocessor.of(stop_words)
    defined_glosses(inventory, "bert")
    encoder = SentenceEncoder(str(model))
    name = fitness_name(bert, model=model, stop_words=preprocess.identity)
    return equation_7(name, inventory, preprocess, encoder.embed, encoder.key, 0.1)
