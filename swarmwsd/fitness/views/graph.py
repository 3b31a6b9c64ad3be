"""The inventory's relations as a graph, and sense vectors that have been spread over it."""

from typing import Any

import numpy as np

from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.diffusion import adjacency, appnp, unit
from swarmwsd.lexicon import Inventory

STEPS, TELEPORT = 4, 0.2


def concept_graph(inventory: Inventory) -> Any:
    """The normalised (concepts, concepts) adjacency of all relations, equally weighted."""
    glossary = inventory.glossary()
    pairs = np.concatenate([np.empty((0, 2), np.int64), *glossary.relations.values()])
    return adjacency(pairs, len(glossary.glosses))


def diffused(vectors: np.ndarray, graph: Any) -> np.ndarray:
    """(concepts, h) unit vectors in half precision. A zero row gets its neighbours' direction."""
    return unit(appnp(unit(vectors), graph, STEPS, TELEPORT)).astype(np.float16)


def cosines(contexts: np.ndarray, senses: np.ndarray, choices: Choices) -> np.ndarray:
    """(S,): between each target's vector (d, h) and its candidates' unit vectors (S, h)."""
    return np.einsum("sh,sh->s", unit(contexts)[choices.owners], senses.astype(np.float32))
