"""`bundled`: the trained English model that ships in the package."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from swarmwsd.errors import InputError
from swarmwsd.fitness.bundled.analyzer import EnglishAnalyzer
from swarmwsd.fitness.bundled.model import FOLDER, BundledModel, Weights, load_model
from swarmwsd.fitness.bundled.tagging import CAPITAL, LOWER, shape
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.coherence import SameWord
from swarmwsd.fitness.fitness import Fitness, Term
from swarmwsd.fitness.prior import Prior
from swarmwsd.lexicon import Inventory, WordNet

__all__ = ["EnglishAnalyzer", "assemble", "bundled"]


@dataclass(frozen=True)
class LetterCase:
    """-1 for a proper sense of a lower-case word, or a common sense of a capitalised one."""

    wordnet: WordNet

    def score(self, choices: Choices) -> np.ndarray:
        written = np.array([shape(s.text, target.start) for s, target in choices.targets])
        unexpected = np.where(self.wordnet.proper[choices.senses], LOWER, CAPITAL)
        return -1.0 * (written[choices.owners] == unexpected)


def bundled(inventory: Inventory, *, folder: str | Path = FOLDER) -> Fitness:
    """The shipped model, or the one that its recipe built in `folder`."""
    if not isinstance(inventory, WordNet):
        raise InputError(
            "the bundled model knows WordNet's senses only; for your own inventory choose a model "
            "that you trained, or the fitness knowledge or lesk"
        )
    model = load_model(Path(folder))
    return assemble(inventory, model, model.weights)


def assemble(wordnet: WordNet, model: BundledModel, weights: Weights) -> Fitness:
    """The model's scores, the prior and document coherence, joined by `weights`."""
    return Fitness(
        f"bundled@{model.identity}",
        wordnet,
        [
            Term(model),
            Term(LetterCase(wordnet), weights.case),
            Term(Prior(weights.count, weights.rank, weights.unseen), role="prior"),
        ],
        [(model.coherence, weights.coherence), (SameWord(), weights.same_word)],
        scope="document",
        temperature=weights.temperature,
        beam=weights.beam,
        analyzer=EnglishAnalyzer(wordnet, model, weights),
    )
