"""Simplified Lesk: the gloss that shares most words with the sentence wins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.fitness import Fitness, Term
from swarmwsd.fitness.options import defined_glosses, fitness_name
from swarmwsd.fitness.preprocessing import Preprocessor, letter_runs
from swarmwsd.fitness.prior import Prior
from swarmwsd.lexicon import Gloss, Inventory


@dataclass(frozen=True)
class Overlap:
    """How many of the sentence's words, the target aside, are in a sense's `Gloss.text`."""

    glosses: Sequence[Gloss]
    preprocess: Preprocessor

    def score(self, choices: Choices) -> np.ndarray:
        contexts = [
            set(self.preprocess(sentence.text)).difference(
                letter_runs(f"{target.lemma} {sentence.text[target.start : target.end]}")
            )
            for sentence, target in choices.targets
        ]
        concepts = choices.concepts.tolist()
        words = {concept: set(letter_runs(self.glosses[concept].text)) for concept in set(concepts)}
        pairs = zip(choices.owners.tolist(), concepts, strict=True)
        return np.array([len(contexts[owner] & words[concept]) for owner, concept in pairs], float)


def lesk(inventory: Inventory, *, stop_words: Iterable[str] | None = None) -> Fitness:
    """Word overlap, with ties going to the sense that the dictionary lists first."""
    preprocess = Preprocessor.of(stop_words)
    overlap = Overlap(defined_glosses(inventory, "lesk"), preprocess)
    return Fitness(
        fitness_name(lesk, stop_words=preprocess.identity),
        inventory,
        [Term(overlap), Term(Prior(count=0.0, rank=0.1), role="prior")],
    )
