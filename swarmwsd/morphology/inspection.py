"""Looking inside a trained model: its fused vectors and its attention."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology.corpus import Corpus
from swarmwsd.morphology.model import MorphModel
from swarmwsd.morphology.segments import align


def vectors(model: MorphModel, sample: Corpus) -> np.ndarray:
    """(n, d): one for each token of the sentences or, with none, each character of the words."""
    sentences, words = [(0, s) for s in sample.sentences], [(0, w) for w in sample.words]
    with torch.inference_mode():
        tagged, segmented = model.network(model.featurizer.batch(sentences, words))
    return np.asarray((tagged or segmented).vectors.cpu())


def attention(model: MorphModel, sample: Corpus) -> np.ndarray:
    """(n, n): the last Transformer layer's weights, averaged over its heads.

    They are among the tokens of the sample's one sentence, or the characters of its one word.
    """
    network = model.network
    encoder = network.tagger.encoder if sample.sentences else network.readers[-1].encoder
    caught: list[torch.Tensor] = []
    softmax = encoder.branches["transformer"].layers[-1].softmax
    with softmax.register_forward_hook(lambda _, __, weights: caught.append(weights)):
        size = len(vectors(model, sample))
    return np.asarray(caught[-1][0, :, :size, :size].mean(0).cpu())


def character_roles(words: Sequence[Segmentation]) -> list[str]:
    """Each character's place in its morpheme."""
    roles = []
    for word, morphs in words:
        ends, _ = align(word, morphs)
        for start, end in pairwise([0, *ends]):
            size = end - start
            roles += ["alone"] if size == 1 else ["first", *["inside"] * (size - 2), "last"]
    return roles
