"""Eq. 7 with Doc2Vec (Le and Mikolov, 2014), through gensim."""

import hashlib
import sys
import threading
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd.encoders import cached_arrays
from swarmwsd.errors import InputError, require, unknown
from swarmwsd.fitness.fitness import Fitness
from swarmwsd.fitness.gloss_cosine import equation_7
from swarmwsd.fitness.options import check_counts, check_names, defined_glosses, fitness_name
from swarmwsd.fitness.preprocessing import Preprocessor
from swarmwsd.lexicon import Inventory

MODES = ("dbow", "dm")
_SETTINGS = "dbow dm_concat cbow_mean window negative hs sample epochs alpha min_alpha"


class SeededDoc2Vec:
    """Inference whose result depends on the text alone.

    gensim's `infer_vector` starts from Python's salted `hash` and draws from one running stream.
    This is the same descent, with the start and the stream seeded by the text.
    """

    def __init__(self, model: Any) -> None:
        self.model = model
        kernels = require("gensim.models.doc2vec_inner", "doc2vec")
        kind = "dbow" if model.dbow else "dm_concat" if model.dm_concat else "dm"
        self._step = getattr(kernels, f"train_document_{kind}")
        self._lock = threading.Lock()

    @property
    def identity(self) -> str:
        """A digest of the words, weights and settings that inference reads."""
        model = self.model
        settings = [model.wv.index_to_key, [getattr(model, name) for name in _SETTINGS.split()]]
        digest = hashlib.sha256(repr(settings).encode())
        for weights in (model.wv.vectors, model.syn1 if model.hs else model.syn1neg):
            digest.update(np.ascontiguousarray(weights).data)
        return digest.hexdigest()[:12]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(n, h). A text with no known word gets zeros."""
        model, size = self.model, self.model.dv.vector_size
        vectors = np.zeros((len(texts), size), np.float32)
        rates = np.linspace(model.alpha, model.min_alpha, model.epochs).tolist()
        fixed = {"learn_words": False, "learn_hidden": False}
        buffers = {"work": np.zeros(model.layer1_size, "f4"), "doctags_lockf": np.ones(1, "f4")}
        if not model.dbow:  # left to make its own, the kernel frees it and goes on writing to it
            buffers["neu1"] = np.zeros(model.layer1_size, "f4")
        with self._lock:
            for i, text in enumerate(texts):
                if words := [word for word in text.split() if word in model.wv.key_to_index]:
                    model.random.seed(zlib.crc32(" ".join(words).encode()))
                    vector = vectors[i : i + 1]
                    vector[:] = (model.random.random(size) - 0.5) / size
                    for rate in rates:
                        self._step(
                            model, words, [0], rate, doctag_vectors=vector, **fixed, **buffers
                        )
        return vectors


def doc2vec(
    inventory: Inventory,
    *,
    mode: str = "dbow",
    dimensions: int = 300,
    window: int = 5,
    epochs: int = 20,
    trusted_model: str | Path | None = None,
    stop_words: Iterable[str] | None = None,
) -> Fitness:
    """Eq. 7 with a model trained once on the inventory's glosses, or with the user's own.

    `trusted_model` is a file saved by gensim, which brings its own settings. Such a file is a
    pickle: opening it runs any code that is in it.
    """
    if mode not in MODES:
        raise unknown("mode", str(mode), MODES)
    check_counts(dimensions=dimensions, window=window, epochs=epochs)
    preprocess = Preprocessor.of(stop_words)
    defined_glosses(inventory, "doc2vec")
    options: dict[str, Any]
    if trusted_model is None:
        options = {"mode": mode, "dimensions": dimensions, "window": window, "epochs": epochs}
        settings = {"vector_size": dimensions, "window": window, "epochs": epochs}
        model = _trained(inventory, preprocess, dm=mode == "dm", **settings)
    else:
        check_names(trusted_model=trusted_model)
        model, options = _opened(Path(trusted_model)), {}
    encoder = SeededDoc2Vec(model)
    identity = encoder.identity
    if trusted_model is not None:
        options["trusted_model"] = f"{Path(trusted_model).name}@{identity}"
    name = fitness_name(doc2vec, **options, stop_words=preprocess.identity)
    return equation_7(name, inventory, preprocess, encoder.embed, {"doc2vec": identity}, 0.1)


def _trained(inventory: Inventory, preprocess: Preprocessor, **settings: int) -> Any:
    """A model of the inventory's glosses. The cache holds its arrays, never a pickle."""
    gensim = require("gensim.models.doc2vec", "doc2vec")

    def blank() -> Any:
        return gensim.Doc2Vec(**settings, min_count=1, workers=1, seed=0, sorted_vocab=0)

    def train() -> dict[str, np.ndarray]:
        glosses, model = inventory.glossary().glosses, blank()
        print(f"Training Doc2Vec on {len(glosses):,} glosses, once", file=sys.stderr)
        corpus = [gensim.TaggedDocument(preprocess(g.text), [i]) for i, g in enumerate(glosses)]
        if not any(document.words for document in corpus):
            raise InputError("doc2vec has nothing to learn: every word is a stop word or number")
        model.build_vocab(corpus)
        model.train(corpus, total_examples=len(corpus), epochs=model.epochs)
        return {
            "words": np.frombuffer(" ".join(model.wv.index_to_key).encode(), np.uint8),
            "counts": model.wv.expandos["count"],
            "input": model.wv.vectors,
            "output": model.syn1neg,
        }

    key = {**settings, "stop_words": preprocess.identity, "inventory": inventory.identity}
    arrays, model = cached_arrays("doc2vec", key, train), blank()
    words = arrays["words"].tobytes().decode().split()
    model.build_vocab_from_freq(dict(zip(words, arrays["counts"].tolist(), strict=True)))
    model.wv.vectors, model.syn1neg = arrays["input"], arrays["output"]
    return model


def _opened(path: Path) -> Any:
    gensim = require("gensim.models.doc2vec", "doc2vec")
    try:
        model = gensim.Doc2Vec.load(str(path.resolve()))
    except Exception as error:  # unpickling can raise anything
        raise InputError(f"cannot open {path} as a gensim Doc2Vec model: {error}") from error
    if not isinstance(model, gensim.Doc2Vec):
        raise InputError(f"{path} holds a {type(model).__name__}, not a gensim Doc2Vec model")
    return model
