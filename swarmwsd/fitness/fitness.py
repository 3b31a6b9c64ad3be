"""A fitness: weighted scorers and coherence terms over one inventory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from swarmwsd.errors import InputError, unknown
from swarmwsd.fitness.choices import Choices, Scorer
from swarmwsd.fitness.coherence import Coherence
from swarmwsd.lexicon import Inventory
from swarmwsd.text import Analyzer

SCOPES = ("sentence", "document")
_SUPPORT_CELLS = 4_000_000


class Term(NamedTuple):
    """A weighted scorer. Explanations add up the terms that share a `role`."""

    scorer: Scorer
    weight: float = 1.0
    role: str = "context"


@dataclass(frozen=True)
class Fitness:
    """sum_i unary_i(x_i) + sum_{i<j} pairwise(x_i, x_j), over each sentence or document.

    `terms` fill the unary table, and the (coherence, weight) pairs in `couplings` the pairwise
    one. `name` goes into signatures, so it should tell this fitness from any other.

    Attributes:
        temperature: divides scores before they become confidences.
        beam: only candidates within this of their target's best unary score are searched.
        average: divide a problem's value by its number of targets, as the DRSO paper's Eq. 7 does.
        analyzer: finds targets in raw text; None for the inventory's default.
    """

    name: str
    inventory: Inventory
    terms: Sequence[Term]
    couplings: Sequence[tuple[Coherence, float]] = ()
    scope: str = "sentence"
    temperature: float = 1.0
    beam: float = math.inf
    average: bool = False
    analyzer: Analyzer | None = None

    def __post_init__(self) -> None:
        if self.scope not in SCOPES:
            raise unknown("scope", self.scope, SCOPES)
        if not self.temperature > 0:
            raise InputError(f"temperature must be above 0, not {self.temperature}")

    def scaled(self, *, unary: float = 1.0, coherence: float = 1.0) -> "Fitness":
        """This fitness with its two kinds of term multiplied; 0 drops that kind."""
        if not (math.isfinite(unary) and math.isfinite(coherence)):
            raise InputError(f"weights must be finite, not {unary} and {coherence}")
        if unary == coherence == 1:
            return self
        return replace(
            self,
            name=f"{self.name}(unary={unary:g},coherence={coherence:g})",
            terms=[term._replace(weight=term.weight * unary) for term in self.terms if unary],
            couplings=[(part, weight * coherence) for part, weight in self.couplings if coherence],
            beam=self.beam * max(unary, coherence) if unary > 0 else math.inf,
        )

    @property
    def early_scorers(self) -> list[Any]:
        """Those with a method `begin(document)`, which starts on a document in the background."""
        return [term.scorer for term in self.terms if hasattr(term.scorer, "begin")]

    def unary(self, choices: Choices) -> dict[str, np.ndarray]:
        """The weighted scores (S,) of each role."""
        parts: dict[str, np.ndarray] = {}
        for scorer, weight, role in self.terms:
            scores, name = np.asarray(scorer.score(choices), np.float64), type(scorer).__name__
            if scores.shape != (len(choices),):
                raise InputError(
                    f"{name}.score returned the shape {scores.shape} for {len(choices)} candidates"
                )
            if not np.isfinite(scores).all():
                raise InputError(f"{name}.score returned NaN or infinity")
            parts[role] = parts.get(role, 0.0) + weight * scores
        return parts

    def pairwise(self, choices: Choices, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(rows, columns): the weighted coherence of one problem's candidates."""
        table = np.zeros((len(rows), len(columns)), np.float32)
        for coherence, weight in self.couplings:
            coherence.add(table, choices, rows, columns, weight)
        return table

    def support(self, choices: Choices, rows: np.ndarray, picks: np.ndarray) -> np.ndarray:
        """(rows,): each candidate's coherence with all of `picks`, summed in small tables."""
        blocks = np.array_split(picks, len(rows) * len(picks) // _SUPPORT_CELLS + 1)
        return np.sum([self.pairwise(choices, rows, block).sum(axis=1) for block in blocks], axis=0)


def mix(parts: Sequence[tuple[Fitness, float]]) -> Fitness:
    """The weighted sum of fitnesses that share an inventory."""
    if not parts:
        raise InputError("a mix needs at least one fitness")
    first = parts[0][0]
    for fitness, _ in parts:
        if not _same_senses(fitness.inventory, first.inventory):
            raise InputError(f"cannot mix {first.name} with {fitness.name}: their senses differ")
    scaled = [fitness.scaled(unary=weight, coherence=weight) for fitness, weight in parts]
    return Fitness(
        "+".join(f"{weight:g}*{fitness.name}" for fitness, weight in parts),
        first.inventory,
        [term for fitness in scaled for term in fitness.terms],
        [coupling for fitness in scaled for coupling in fitness.couplings],
        scope="document" if any(fitness.scope == "document" for fitness in scaled) else "sentence",
        temperature=sum(fitness.temperature * abs(weight) for fitness, weight in parts) or 1.0,
        beam=scaled[0].beam if len(scaled) == 1 else math.inf,
        average=all(fitness.average for fitness in scaled),
        analyzer=next((fitness.analyzer for fitness in scaled if fitness.analyzer), None),
    )


def _same_senses(a: Inventory, b: Inventory) -> bool:
    """Two models of one table differ in their counts at most, and can still be mixed."""
    return a.identity == b.identity or (
        len(a.keys) == len(b.keys)
        and all(a.sense(row)[:2] == b.sense(row)[:2] for row in range(len(a.keys)))
    )
