"""The shipped model's files, and its scores."""

import hashlib
import json
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd.encoders.onnx import OnnxEncoder, Reading, cores
from swarmwsd.fitness.bundled.vectors import PackedVectors
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.coherence import VectorCoherence
from swarmwsd.fitness.diffusion import unit
from swarmwsd.storage import read_manifest
from swarmwsd.text import Document

FOLDER = Path(__file__).parents[2] / "data" / "bundled"
KIND, VERSION = "bundled", 1


@dataclass(frozen=True, kw_only=True)
class Weights:
    """What is tuned on development data after training.

    Attributes:
        count, rank, unseen: the `Prior`'s.
        case: the cost of a sense whose capital letter, or lack of one, disagrees with the text.
        coherence, same_word: the weights of `VectorCoherence` and `SameWord`.
        noun_join, other_join: how sure the tagger must be that a multiword of WordNet is meant.
        own_lemma: the bonus for reading a word as a lemma itself, as in *eyeglasses*.
        tagger: how much the tagger counts against the senses' fit, in choosing a part of speech.
        content: the log odds added for a content word, since a lost word costs more than a stray.
    """

    count: float = 0.7
    rank: float = 0.0
    unseen: float = 0.0
    case: float = 1.0
    coherence: float = 0.0
    same_word: float = 0.0
    temperature: float = 1.0
    beam: float = 3.0
    noun_join: float = 0.02
    other_join: float = 0.3
    own_lemma: float = 0.0
    tagger: float = 1.0
    content: float = 1.0


class BundledModel:
    """A `Scorer` of WordNet senses: the target's vector against each sense's.

    Only concepts that can be confused with another have a sense vector; all have a topic one.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: Mapping[str, Any] = read_manifest(folder, {KIND: VERSION})
        self.identity = hashlib.sha256(json.dumps(self.manifest).encode()).hexdigest()[:8]
        self.weights = Weights(**self.manifest["weights"])
        self.encoder = OnnxEncoder(folder, self.manifest["context"])
        with np.load(folder / "vectors.npz") as stored:
            arrays = dict(stored)
        topics = PackedVectors(arrays["topic_codes"], arrays["topic_scales"])
        self.coherence = VectorCoherence(topics, padding=3)
        self._senses = PackedVectors(arrays["sense_codes"], arrays["sense_scales"])
        self._sense_of = arrays["sense_of"]
        self._context_map, self._context_bias = arrays["context_map"], arrays["context_bias"]
        self._tag_map, self._tag_bias = arrays["tag_map"], arrays["tag_bias"]

    def __reduce__(self) -> tuple[Any, ...]:
        return load_model, (self.folder,)

    def begin(self, document: Document) -> None:
        """Start encoding on another thread, if there is a core for it."""
        if cores() > 1:
            pool = ThreadPoolExecutor(1)  # a lasting one would hang in a forked process
            document.memo[self._key(document)] = pool.submit(self.encoder.read, document.sentences)
            pool.shutdown(wait=False)

    def read(self, document: Document) -> Reading:
        """The document's token vectors, encoded once for both the analyser and the scorer."""
        key = self._key(document)
        if key not in document.memo:
            document.memo[key] = self.encoder.read(document.sentences)
        found: Reading | Future[Reading] = document.memo[key]
        return found.result() if isinstance(found, Future) else found

    def _key(self, document: Document) -> tuple[Any, ...]:
        return (self, *(sentence.text for sentence in document.sentences))

    def tag_logits(self, reading: Reading, spans: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """(n, len(TAGS) + 1) for words given as in `Reading.means`."""
        return reading.means(spans, reading.states @ self._tag_map) + self._tag_bias[shapes]

    def sense_logits(
        self, reading: Reading, spans: np.ndarray, owners: np.ndarray, concepts: np.ndarray
    ) -> np.ndarray:
        """(S,): how well each of `concepts` (S,) fits the span that `owners` (S,) indexes."""
        contexts = unit(reading.means(spans) @ self._context_map + self._context_bias)
        scores = np.empty(len(owners), np.float32)
        for start in range(0, len(owners), 512):  # blocks that stay in the processor's cache
            block = slice(start, start + 512)
            senses = self._senses(self._sense_of[concepts[block]])
            scores[block] = np.vecdot(contexts[owners[block]], senses)
        return scores

    def score(self, choices: Choices) -> np.ndarray:
        spans = np.column_stack(
            [choices.sentence_ids, [(target.start, target.end) for _, target in choices.targets]]
        )
        reading = self.read(choices.document)
        return self.sense_logits(reading, spans, choices.owners, choices.concepts)


@cache
def load_model(folder: Path = FOLDER) -> BundledModel:
    """The model in `folder`, loaded once a process."""
    return BundledModel(folder)
