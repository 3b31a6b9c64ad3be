"""Fitting a fitness's weights on development documents.

The model is a conditional logit, so the fitted weights also give calibrated confidences.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from swarmwsd.errors import require
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.coherence import Coherence
from swarmwsd.lexicon import WordNet, load_wordnet
from swarmwsd.text import Document

OUTSIDE_WEIGHT = 5.0
"""How much more a target counts if it is not from SemCor, the prior's own corpus."""


class Labelled(NamedTuple):
    """A document's candidates, and which of them (S,) are `right`."""

    choices: Choices
    right: np.ndarray
    from_semcor: bool = False

    @classmethod
    def of(cls, document: Document, gold: Mapping[str, set[str]]) -> "Labelled":
        """Look up a document in WordNet."""
        choices, _ = Choices.of(document, load_wordnet())
        return cls(choices, np.array([c.sense.key in gold[str(c.target.id)] for c in choices]))

    def uncounted(self) -> "Labelled":
        """A SemCor document over a WordNet that has not seen its labels.

        WordNet orders senses by count, and equal counts by falling offset, which is concept order.
        """
        choices, wordnet = self.choices, WordNet()
        wordnet.keys = choices.inventory.keys
        seen = np.bincount(choices.senses[self.right], minlength=len(wordnet.counts))
        wordnet.counts, wordnet.ranks = (wordnet.counts - seen).clip(0), wordnet.ranks.copy()
        order = np.lexsort((-choices.concepts, -wordnet.counts[choices.senses], choices.owners))
        places = np.arange(len(order)) - choices.starts[choices.owners]
        wordnet.ranks[choices.senses[order]] = places
        return Labelled(replace(choices, inventory=wordnet), self.right, True)


class Logit:
    """The candidates of several documents, end to end. `ids` (d,) holds each target's document."""

    def __init__(self, data: Sequence[Labelled]) -> None:
        self.documents = [labelled.choices for labelled in data]
        self.right = np.concatenate([labelled.right for labelled in data])
        sizes = np.concatenate([choices.sizes for choices in self.documents])
        self.flat = replace(self.documents[0], senses=self.right, sizes=sizes)
        self.ids = np.repeat(np.arange(len(data)), [len(c.sizes) for c in self.documents])
        self.outside = ~np.array([labelled.from_semcor for labelled in data])[self.ids]

    def fit(self, features: np.ndarray, used: np.ndarray | bool = True) -> np.ndarray:
        """Weights (k,) for `features` (S, k) that make the `used` targets' senses likeliest."""
        owners, scale = self.flat.owners, np.maximum(features.std(axis=0), 1e-9)
        share, scaled = np.where(self.outside, OUTSIDE_WEIGHT, 1.0) * used, features / scale

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = self.flat.softmax(scaled @ weights)
            won = np.bincount(owners, odds * self.right)
            pull = share[owners] * odds * (1 - self.right / won[owners])
            return weights @ weights / 2 - share @ np.log(won), weights + pull @ scaled

        minimize = require("scipy.optimize", "encoders").minimize
        return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", tol=1e-7).x / scale

    def picks(self, scores: np.ndarray) -> np.ndarray:
        """(d,): each target's best candidate."""
        return np.lexsort((-scores, self.flat.owners))[self.flat.starts[:-1]]

    def support(self, coherence: Coherence, scores: np.ndarray, scope: str) -> np.ndarray:
        """(S,): each candidate's coherence with the other targets' best candidates."""
        picks, parts, done = self.picks(scores), [], 0
        for i, choices in enumerate(self.documents):
            table = np.zeros((len(choices), len(choices.sizes)), np.float32)
            coherence.add(table, choices, np.arange(len(choices)), picks[self.ids == i] - done, 1.0)
            if scope == "sentence":
                table *= choices.sentence_ids[choices.owners, None] == choices.sentence_ids
            parts.append(table.sum(axis=1))
            done += len(choices)
        return np.concatenate(parts)

    def accuracy(self, features: np.ndarray) -> tuple[float, float]:
        """Percent right in SemCor and outside it, with weights fitted on the other documents."""
        odd = self.ids % 2 == 1
        first, second = (features @ self.fit(features, used) for used in (~odd, odd))
        right = 100 * self.right[self.picks(np.where(odd[self.flat.owners], first, second))]
        return float(right[~self.outside].mean()), float(right[self.outside].mean())
