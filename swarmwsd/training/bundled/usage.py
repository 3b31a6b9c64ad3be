"""Sense vectors from how the trained encoder reads each sense, spread over WordNet's relations.

The vectors that training learned fit SemCor's senses closely. These carry over better to other
text, and to senses that SemCor lacks.
"""

from collections.abc import Sequence

import numpy as np
import torch
from tqdm import tqdm

from swarmwsd.encoders.hub import mixed_precision
from swarmwsd.fitness.diffusion import appnp, unit
from swarmwsd.fitness.views.graph import concept_graph
from swarmwsd.training.sdm import Example, SemanticDiffusionModel
from swarmwsd.training.sdm.examples import make_batches


def sense_vectors(
    model: SemanticDiffusionModel,
    definitions: Sequence[Example],
    uses: Sequence[Sequence[Example]],
    *,
    definition_weight: float,
    share: float,
    steps: int,
    teleport: float,
) -> np.ndarray:
    """(concepts, h): a unit context vector's product with these is its logit.

    Each corpus in `uses` counts alike for a concept. With its definition, they make up `share` of
    its vector.
    """
    usage = definition_weight * _centroids(model, definitions)
    for examples in uses:
        usage += _centroids(model, examples)
    usage = unit(appnp(usage, concept_graph(model.inventory), steps, teleport))
    with torch.no_grad():
        blocks = [model.senses(block)[1] for block in np.array_split(np.arange(len(usage)), 64)]
    learned = torch.cat(blocks).cpu().numpy()
    return model.settings.scale * (share * usage + (1 - share) * learned)


def _centroids(model: SemanticDiffusionModel, examples: Sequence[Example]) -> np.ndarray:
    """(concepts, h): the mean direction of each concept's labelled uses; zeros if it has none."""
    sums = np.zeros((len(model.graph.views), model.encoder.dimensions), np.float32)
    batches = make_batches(model.encoder, [Example(e.text, e.labels) for e in examples], 1024)
    with torch.no_grad(), mixed_precision():
        for batch in tqdm(batches, "Reading uses", disable=None, leave=False):
            concepts = model.inventory.concepts[[label.gold[0] for label in batch.labels]]
            np.add.at(sums, concepts, model.contexts(model.pool(batch.windows)).cpu().numpy())
    return unit(sums)
