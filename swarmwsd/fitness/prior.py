"""Scorers that ignore the context. WordNet's order and counts derive from SemCor."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.fitness import Fitness, Term
from swarmwsd.lexicon import Inventory


@dataclass(frozen=True)
class Prior:
    """`count * log(1 + times seen) - rank * log(1 + place in the dictionary)`.

    A sense that was never seen gets `unseen` more.
    """

    count: float = 1.0
    rank: float = 0.0
    unseen: float = 0.0

    def score(self, choices: Choices) -> np.ndarray:
        inventory, senses = choices.inventory, choices.senses
        return self.of(inventory.counts[senses], inventory.ranks[senses])

    def of(self, counts: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """The prior of senses with these counts and ranks."""
        prior = self.count * np.log(1.0 + counts) - self.rank * np.log(1.0 + ranks)
        return prior + self.unseen * (counts == 0)


def first_sense(inventory: Inventory) -> Fitness:
    """The dictionary's first sense; for a target with no part of speech, the commonest of them."""
    return Fitness("first-sense", inventory, [Term(Prior(count=1e-3, rank=2.0), role="prior")])
