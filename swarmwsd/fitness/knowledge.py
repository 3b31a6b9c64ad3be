"""The best fitness that needs no labelled text: a dictionary, read by frozen encoders."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from swarmwsd.encoders.choose import ENCODERS, choose_encoder
from swarmwsd.encoders.steady import MaskedEncoder, SteadyEncoder
from swarmwsd.errors import InputError, unknown
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.coherence import Coherence, SameWord
from swarmwsd.fitness.fitness import SCOPES, Fitness, Term
from swarmwsd.fitness.options import check_names, defined_glosses, fitness_name
from swarmwsd.fitness.views.dictionary import DictionaryView
from swarmwsd.fitness.views.overlap import OverlapView
from swarmwsd.fitness.views.topic import NearCoherence, TopicView
from swarmwsd.fitness.views.usage import UsageView
from swarmwsd.lexicon import Inventory, WordNet

WEIGHTS = Path(__file__).parents[1] / "data" / "knowledge-weights.json"
"""Written by benchmarks/tune_knowledge.py: a set for each context, with and without usage."""
WORD_ENCODER = "google-bert/bert-base-uncased"
BEAM = 6.0


class View(Protocol):
    """One kind of evidence. `role` is its heading in explanations."""

    role: str

    def features(self, choices: Choices) -> dict[str, np.ndarray]:
        """Named scores, each (S,)."""


@dataclass(frozen=True)
class Weighted:
    """A view's features, added up. Those that `weights` does not name are left out."""

    view: View
    weights: Mapping[str, float]

    def score(self, choices: Choices) -> np.ndarray:
        features = self.view.features(choices).items()
        return np.sum([self.weights.get(name, 0.0) * value for name, value in features], axis=0)


class Evidence(NamedTuple):
    """Everything that `knowledge` weighs."""

    views: list[View]
    couplings: dict[str, Coherence]


def gather_evidence(inventory: Inventory, encoder: str, word_encoder: str | None) -> Evidence:
    """The views and couplings of an inventory. Both encoders load before any long work."""
    sentences = SteadyEncoder(encoder)
    usage = [UsageView(inventory, MaskedEncoder(word_encoder))] if word_encoder else []
    topic = TopicView(inventory, sentences)
    return Evidence(
        [DictionaryView(inventory), topic, OverlapView(inventory), *usage],
        {"near_senses": NearCoherence(topic.vectors), "same_word": SameWord()},
    )


def knowledge(
    inventory: Inventory,
    *,
    encoder: str = "auto",
    word_encoder: str = "auto",
    context: str = "document",
    weights: Mapping[str, float] | None = None,
) -> Fitness:
    """Glosses, examples, relations and frequencies. Scores are log odds.

    Args:
        encoder: a sentence encoder's hub id or folder. `auto` takes an English or a multilingual
            one, by the language of the glosses.
        word_encoder: a masked language model that compares the target with the dictionary's
            examples, or `none`. `auto` is BERT-base for WordNet and `none` otherwise.
        context: with `sentence`, nothing outside a word's own sentence is read.
        weights: replacements for some of the tuned weights, by name.
    """
    check_names(encoder=encoder, word_encoder=word_encoder, context=context)
    if context not in SCOPES:
        raise unknown("context", context, SCOPES)
    is_wordnet = isinstance(inventory, WordNet)
    automatic = {"auto": WORD_ENCODER if is_wordnet else None, "none": None}
    masked = automatic.get(word_encoder, word_encoder)
    tuned = json.loads(WEIGHTS.read_bytes())["weights"][context + ("+usage" if masked else "")]
    chosen = tuned | _checked(weights or {}, tuned)
    name = fitness_name(
        knowledge,
        encoder=encoder,
        word_encoder=word_encoder,
        context=context,
        weights=dict(sorted(weights.items())) if weights else None,
    )
    texts = [] if is_wordnet else [gloss.text for gloss in defined_glosses(inventory, "knowledge")]
    if encoder == "auto":
        encoder = choose_encoder(texts) if texts else ENCODERS["sentences"][0]
    views, couplings = gather_evidence(inventory, encoder, masked)
    return Fitness(
        name,
        inventory,
        [Term(Weighted(view, chosen), role=view.role) for view in views],
        [(coherence, chosen[key]) for key, coherence in couplings.items() if chosen.get(key)],
        scope=context,
        beam=BEAM,
    )


def _checked(weights: Mapping[str, float], tuned: Mapping[str, float]) -> dict[str, float]:
    if not isinstance(weights, Mapping):
        raise InputError(f"weights must map names to numbers, not be {weights!r}")
    for name, value in weights.items():
        if name not in tuned:
            raise unknown("weight", name, tuned)
        if isinstance(value, bool) or not (isinstance(value, int | float) and math.isfinite(value)):
            raise InputError(f"the weight {name} must be a finite number, not {value!r}")
    return dict(weights)
