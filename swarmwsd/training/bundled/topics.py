"""Learned coherence: vectors whose dot product says how likely two senses share a document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from swarmwsd.fitness.tuning import Labelled
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.lexicon import WordNet
from swarmwsd.training.bundled.corpus import sense_counts
from swarmwsd.training.loop import Schedule, fit
from swarmwsd.training.losses import MASKED, focal_loss


class _Document(NamedTuple):
    """d targets with up to k candidates, which between them have u concepts."""

    concepts: np.ndarray  # (u,)
    slots: torch.Tensor  # (d, k), into concepts
    prior: torch.Tensor  # (d, k)
    gold: torch.Tensor  # (d, k)
    words: torch.Tensor  # (d,)


def learn_topics(
    features: np.ndarray,
    documents: Sequence[TaggedDocument],
    wordnet: WordNet,
    *,
    dimensions: int = 128,
    epochs: int = 3,
    learning_rate: float = 1e-3,
    scale: float = 30.0,
) -> np.ndarray:
    """(concepts, dimensions): a linear map of `features`, starting from their main directions.

    It learns to predict each target's sense from its prior and from the mean vector of the senses
    of the document's other lemmas. Generic senses end up short, so they have little say.
    """
    counts = sense_counts(documents, wordnet)
    prepared = [_prepare(tagged, counts, wordnet) for tagged in documents if tagged.complete]
    model = torch.nn.Linear(features.shape[1], dimensions)
    directions = np.linalg.eigh(features.T @ features)[1][:, -dimensions:]
    model.load_state_dict(
        {"weight": torch.from_numpy(directions.T.copy()), "bias": torch.zeros(dimensions)}
    )

    def loss(document: _Document) -> torch.Tensor:
        concepts, *tensors = document
        slots, prior, gold, words = (tensor.to(model.bias.device) for tensor in tensors)
        vectors = model(torch.from_numpy(features[concepts]).to(slots.device))
        right = vectors[slots[gold]]
        own = torch.zeros_like(right).index_add(0, words, right)[words]
        around = (right.sum(0) - own) / len(right)
        return focal_loss(prior + scale * (around @ vectors.T).gather(1, slots), gold)

    schedule = Schedule(epochs=epochs, learning_rate=learning_rate, half_precision=False)
    fit(model, lambda rng: [prepared[i] for i in rng.permutation(len(prepared))], loss, schedule)
    weight, bias = (parameter.detach().cpu().numpy() for parameter in model.parameters())
    return features @ weight.T + bias


def _prepare(tagged: TaggedDocument, counts: np.ndarray, wordnet: WordNet) -> _Document:
    choices, right, _ = Labelled.of(tagged.document, tagged.gold)
    columns = np.arange(choices.sizes.max())
    valid = columns < choices.sizes[:, None]
    index = choices.starts[:-1, None] + columns * valid
    concepts, places = np.unique(choices.concepts, return_inverse=True)
    elsewhere = (counts - sense_counts([tagged], wordnet))[choices.senses]
    prior = np.where(valid, np.log1p(elsewhere)[index], MASKED).astype(np.float32)
    gold = right[index] & valid
    gold &= gold.cumsum(axis=1) == 1
    arrays = (places[index], prior, gold, choices.word_ids)
    return _Document(concepts, *map(torch.from_numpy, arrays))
