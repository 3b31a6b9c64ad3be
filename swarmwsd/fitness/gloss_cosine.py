"""The DRSO paper's fitness, Eq. 7: the mean cosine between a sentence and its chosen glosses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from swarmwsd.encoders.text_cache import TextCache
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.diffusion import unit
from swarmwsd.fitness.fitness import Fitness, Term
from swarmwsd.fitness.preprocessing import Preprocessor
from swarmwsd.lexicon import Gloss, Inventory

Embed = Callable[[Sequence[str]], np.ndarray]
"""n texts, each of words between spaces, to vectors (n, h). A zero vector is no evidence."""


@dataclass(frozen=True)
class GlossCosine:
    """Eq. 8 between the preprocessed sentence and each preprocessed definition.

    It is 0 where preprocessing leaves no word of either.
    """

    glosses: Sequence[Gloss]
    preprocess: Preprocessor
    embed: Embed
    cache: TextCache

    def score(self, choices: Choices) -> np.ndarray:
        sentences, left = np.unique(choices.sentence_ids[choices.owners], return_inverse=True)
        concepts, right = np.unique(choices.concepts, return_inverse=True)
        contexts = self._clean([choices.document.sentences[i].text for i in sentences])
        senses = self._clean([self.glosses[concept].definition for concept in concepts])
        context_vectors = _directions(self.embed(contexts), contexts)
        sense_vectors = _directions(self.cache.vectors(senses, self.embed), senses)
        return np.einsum("sh,sh->s", context_vectors[left], sense_vectors[right])

    def _clean(self, texts: Sequence[str]) -> list[str]:
        return [" ".join(self.preprocess(text)) for text in texts]


def equation_7(
    name: str,
    inventory: Inventory,
    preprocess: Preprocessor,
    embed: Embed,
    key: Mapping[str, Any],
    temperature: float,
) -> Fitness:
    """Eq. 7 over `embed`, whose gloss vectors are cached under `key`."""
    scorer = GlossCosine(inventory.glossary().glosses, preprocess, embed, TextCache(key))
    return Fitness(name, inventory, [Term(scorer)], temperature=temperature, average=True)


def _directions(vectors: np.ndarray, texts: Sequence[str]) -> np.ndarray:
    return unit(vectors) * np.array([[bool(text)] for text in texts])
