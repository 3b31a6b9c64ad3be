"""The graph of senses, glosses, lemmas and word forms that the model diffuses over."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.random_projection import SparseRandomProjection

from swarmwsd.encoders import HubEncoder
from swarmwsd.encoders.hub import mixed_precision
from swarmwsd.fitness.diffusion import adjacency, appnp, unit
from swarmwsd.fitness.gloss_vectors import gloss_vectors
from swarmwsd.lexicon import Glossary, Inventory
from swarmwsd.text.words import split_words
from swarmwsd.training.sdm.examples import Example, make_batches
from swarmwsd.training.sdm.settings import SDMSettings
from swarmwsd.training.tuned import pool_targets


class SenseGraph(NamedTuple):
    """What the network needs of the graph, for C concepts.

    Propagation is linear, so it is done once here and the learned maps are applied after it.

    Attributes:
        views: (C, 3, h) unit vectors: the gloss, the synonyms, and the propagated sense node.
        neighbours: (C, h) the mean propagated vector of each sense node's neighbours.
        sharing: sparse (C, F) weights of the learned vectors that make up each concept's own.
        hops: for `gcn`, the sparse (C, nodes) first hop and the (nodes, h) features after one.
    """

    views: np.ndarray
    neighbours: np.ndarray
    sharing: Any
    hops: tuple[Any, np.ndarray] | None


def build_graph(
    inventory: Inventory,
    encoder: HubEncoder,
    settings: SDMSettings,
    examples: Sequence[Example] = (),
    forms: Sequence[tuple[str, str]] = (),
) -> SenseGraph:
    """Build and propagate. `forms` adds (form, lemma) edges to those seen in `examples`."""
    glossary = inventory.glossary()
    embedded = gloss_vectors(inventory, encoder)
    passage, lemmas = (_centred(embedded[view]) for view in ("passage", "lemmas"))
    size = len(passage)
    relations = np.concatenate([np.empty((0, 2), int), *glossary.relations.values()])
    features, edges = [passage], [relations]
    if settings.word_nodes:
        features.append(passage)  # gloss nodes
        edges.append(np.arange(size)[:, None] + [0, size])
        words, word_edges = _word_graph(inventory, settings, examples, forms, first=2 * size)
        features.append(_word_features(words, encoder, settings.morphology))
        edges.append(word_edges)
    if settings.context_nodes and examples:
        contexts, senses = _contexts(encoder, settings, examples)
        places = sum(map(len, features)) + np.arange(len(senses))
        edges.append(np.column_stack([inventory.concepts[senses], places]))
        features.append(contexts)
    nodes = np.concatenate(features)
    matrix = adjacency(np.concatenate(edges), len(nodes))
    state = nodes
    if settings.propagation == "appnp":
        state = appnp(nodes, matrix, settings.steps, settings.teleport)
    around = matrix - sparse.diags_array(matrix.diagonal())
    return SenseGraph(
        np.stack([passage, lemmas, unit(state[:size])], axis=1),
        unit(around[:size] @ state),
        _sharing(glossary, relations),
        (matrix[:size], matrix @ nodes) if settings.propagation == "gcn" else None,
    )


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(axis=0)) if len(vectors) > 1 else unit(vectors)


def _contexts(
    encoder: HubEncoder, settings: SDMSettings, examples: Sequence[Example]
) -> tuple[np.ndarray, list[int]]:
    """The base encoder's unit vector of each labelled target, and its sense."""
    vectors, senses = [], []
    with torch.no_grad(), mixed_precision():
        for batch in make_batches(encoder, examples, settings.batch_tokens):
            pooled = pool_targets(encoder, batch.windows, settings.sentence_weight)
            vectors.append(pooled[batch.is_label].cpu().numpy())
            senses += [label.gold[0] for label in batch.labels]
    return _centred(np.concatenate(vectors)), senses


def _word_graph(
    inventory: Inventory,
    settings: SDMSettings,
    examples: Sequence[Example],
    forms: Sequence[tuple[str, str]],
    first: int,
) -> tuple[list[str], np.ndarray]:
    """The lemma and form nodes, numbered from `first`, and their edges."""
    nodes: dict[str, int] = {}

    def node(word: str) -> int:
        return nodes.setdefault(word.casefold().replace("_", " "), first + len(nodes))

    lemma_of = [node(inventory.sense(row).lemma) for row in range(len(inventory.keys))]
    edges = set(zip(inventory.concepts.tolist(), lemma_of, strict=True))
    if settings.morphology:
        edges |= {
            (node(example.text[label.start : label.end]), lemma_of[label.gold[0]])
            for example in examples
            for label in example.labels
        }
        edges |= {
            (node(form), lemma_of[rows[0]])
            for form, lemma in forms
            if (rows := inventory.candidates(lemma))
        }
    if settings.cooccurrence:
        edges |= _cooccurring(inventory, examples, lemma_of, forms)
    return list(nodes), np.array(sorted(edge for edge in edges if edge[0] != edge[1]))


def _cooccurring(
    inventory: Inventory,
    examples: Sequence[Example],
    lemma_of: Sequence[int],
    forms: Sequence[tuple[str, str]],
) -> set[tuple[int, int]]:
    """Pairs of lemmas that share at least two passages, and more than chance would give."""
    lemmas, passages = dict(forms), []
    for text, labels, _ in examples:
        words = (text[word.start : word.end].lower() for word in split_words(text))
        found = [inventory.candidates(lemmas.get(word, word)) for word in words]
        found += [label.gold for label in labels]
        passages.append({lemma_of[rows[0]] for rows in found if rows})
    alone = Counter(lemma for passage in passages for lemma in passage)
    together = Counter(pair for passage in passages for pair in combinations(sorted(passage), 2))
    return {
        (a, b)
        for (a, b), count in together.items()
        if count >= 2 and count * len(passages) > alone[a] * alone[b]
    }


def _word_features(words: list[str], encoder: HubEncoder, subwords: bool) -> np.ndarray:
    """The encoder's vector of each word, plus a random projection of its character n-grams."""
    features = _centred(encoder.embed(words))
    if subwords:
        grams = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=1 << 14)
        projection = SparseRandomProjection(
            encoder.dimensions, density=0.1, dense_output=True, random_state=0
        )
        features = unit(features + 0.5 * projection.fit_transform(grams.transform(words)))
    return features.astype(np.float32)


def _sharing(glossary: Glossary, relations: np.ndarray) -> Any:
    """A concept draws on its own learned vector, its neighbours' and its category's."""
    size = len(glossary.glosses)
    _, categories = np.unique([gloss.category for gloss in glossary.glosses], return_inverse=True)
    category = sparse.csr_array((np.full(size, 0.3), (np.arange(size), categories)))
    related = adjacency(relations, size) + 0.5 * sparse.eye_array(size)
    return sparse.hstack([related, category], format="csr").astype(np.float32)
