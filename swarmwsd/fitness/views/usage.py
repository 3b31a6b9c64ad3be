"""How the word is used, against how the dictionary's examples use each sense."""

import numpy as np

from swarmwsd.encoders import cached_arrays
from swarmwsd.encoders.steady import MaskedEncoder
from swarmwsd.errors import require
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.coherence import equal_pairs
from swarmwsd.fitness.diffusion import unit
from swarmwsd.fitness.views.examples import LAYERS, example_vectors
from swarmwsd.fitness.views.graph import STEPS, TELEPORT, concept_graph, cosines, diffused
from swarmwsd.lexicon import Inventory

SHRINKAGE = 0.1
"""The share of the mean variance that whitening adds to every direction."""


class UsageView:
    """The target, as a masked language model reads it, against examples and synonyms.

    - `nearest_example`: the closest of the sense's own examples, less the mean of that over the
      word's senses that have one (`has_example`).
    - `related_examples`, `category_examples`: the examples of the concepts around it in the
      graph, and of its whole category. These speak for senses with no example.
    - `substitutes`: how far the model would put the sense's synonyms, or those of the concepts
      around it, in the target's place.
    """

    role = "context"

    def __init__(self, inventory: Inventory, encoder: MaskedEncoder) -> None:
        key = {
            "version": [1, STEPS, TELEPORT, SHRINKAGE, LAYERS],
            "encoder": encoder.identity,
            "inventory": inventory.identity,
        }
        self.encoder = encoder
        self._words = unit(encoder.word_vectors - encoder.word_vectors.mean(axis=0))
        self._arrays = cached_arrays("usage", key, lambda: self._build(inventory))

    def features(self, choices: Choices) -> dict[str, np.ndarray]:
        arrays, concepts = self._arrays, choices.concepts
        spans: dict[int, list[tuple[int, int]]] = {}
        for i, (_, target) in zip(choices.sentence_ids.tolist(), choices.targets, strict=True):
            spans.setdefault(i, []).append((target.start, target.end))
        texts = [choices.document.sentences[i].text for i in spans]
        vectors = self.encoder.embed_spans(texts, list(spans.values()), LAYERS)
        states, predictions = self.encoder.split(vectors)
        states = unit((states - arrays["mean_state"]) @ arrays["whitening"])
        categories = arrays["categories"][arrays["category_of"][concepts]]
        others = self._without_own_word(predictions - arrays["mean_prediction"], choices)
        return {
            **self._nearest_example(states, choices),
            "related_examples": cosines(states, arrays["related"][concepts], choices),
            "category_examples": cosines(states, categories, choices),
            "substitutes": cosines(others, arrays["synonyms"][concepts], choices),
        }

    def _nearest_example(self, states: np.ndarray, choices: Choices) -> dict[str, np.ndarray]:
        candidates, examples = equal_pairs(choices.concepts, self._arrays["example_concepts"])
        vectors = self._arrays["examples"][examples].astype(np.float32)
        nearest = np.full(len(choices), -np.inf)
        closeness = np.einsum("eh,eh->e", states[choices.owners[candidates]], vectors)
        np.maximum.at(nearest, candidates, closeness)
        has = np.isfinite(nearest)
        nearest[~has] = 0
        mean = np.bincount(choices.owners, nearest) / np.bincount(choices.owners, has).clip(1)
        return {"nearest_example": has * (nearest - mean[choices.owners]), "has_example": 1.0 * has}

    def _without_own_word(self, predictions: np.ndarray, choices: Choices) -> np.ndarray:
        """The model sees the target, so it mostly predicts the word itself."""
        lemmas = [target.lemma.replace("_", " ") for _, target in choices.targets]
        own = unit(np.array([self._words[ids].sum(axis=0) for ids in self.encoder.pieces(lemmas)]))
        return predictions - (predictions * own).sum(axis=1, keepdims=True) * own

    def _build(self, inventory: Inventory) -> dict[str, np.ndarray]:
        glosses, graph = inventory.glossary().glosses, concept_graph(inventory)
        found = example_vectors(inventory, self.encoder)
        states, concepts = found["states"].astype(np.float32), found["concepts"]
        mean, whitening = _whitening(states)
        examples = unit((states - mean) @ whitening)
        names, category_of = np.unique([gloss.category for gloss in glosses], return_inverse=True)
        owners = [concept for concept, gloss in enumerate(glosses) for _ in gloss.lemmas]
        spelt = self.encoder.pieces([lemma for gloss in glosses for lemma in gloss.lemmas])
        whole = [(owner, *ids) for owner, ids in zip(owners, spelt, strict=True) if len(ids) == 1]
        synonym_of, pieces = np.array(whole, np.int64).reshape(-1, 2).T
        return {
            "mean_state": mean,
            "whitening": whitening,
            "mean_prediction": found["mean_prediction"],
            "examples": examples.astype(np.float16),
            "example_concepts": concepts,
            "related": diffused(_sums(examples, concepts, len(glosses)), graph),
            "category_of": category_of,
            "categories": unit(_sums(examples, category_of[concepts], len(names))),
            "synonyms": diffused(_sums(self._words[pieces], synonym_of, len(glosses)), graph),
        }


def _whitening(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean (h,) and the matrix (h, h) that give `vectors` about one variance all round."""
    mean = vectors.mean(axis=0)
    centred = vectors - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / len(vectors))
    scales = (variances.clip(0) + SHRINKAGE * variances.mean() + 1e-9) ** -0.5
    return mean, (axes * scales) @ axes.T


def _sums(vectors: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """(size, h): the sum of each group's `vectors`."""
    entries = (np.ones(len(groups), np.float32), (groups, np.arange(len(groups))))
    members = require("scipy.sparse", "encoders").csr_array(entries, shape=(size, len(groups)))
    sums: np.ndarray = members @ vectors
    return sums
