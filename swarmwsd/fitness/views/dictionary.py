"""What the dictionary says of a sense before any context is read."""

import numpy as np

from swarmwsd.encoders import cached_arrays
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.preprocessing import letter_runs
from swarmwsd.lexicon import Inventory
from swarmwsd.lexicon.custom import fold


class DictionaryView:
    """Frequency, place in the entry, and whether the word is written as the sense's name is."""

    role = "prior"

    def __init__(self, inventory: Inventory) -> None:
        key = {"version": 1, "inventory": inventory.identity}
        self._facts = cached_arrays("dictionary", key, lambda: _facts(inventory))

    def features(self, choices: Choices) -> dict[str, np.ndarray]:
        counts = choices.inventory.counts[choices.senses].astype(float)
        facts = {name: fact[choices.senses].astype(float) for name, fact in self._facts.items()}
        capital = np.array([s.text[t.start : t.start + 1].isupper() for s, t in choices.targets])
        inside = np.array([bool(letter_runs(s.text[: t.start])) for s, t in choices.targets])
        return {
            "count": np.log1p(counts),
            "unseen": 1.0 * (counts == 0),
            "rank": np.log1p(choices.inventory.ranks[choices.senses].astype(float)),
            "first_synonym": facts["first_synonym"],
            "examples": np.log1p(facts["examples"]),
            "own_examples": np.log1p(facts["own_examples"]),
            "name_in_lower_case": facts["name"] * ~capital[choices.owners],
            "name_with_capital": facts["name"] * (capital & inside)[choices.owners],
        }


def _facts(inventory: Inventory) -> dict[str, np.ndarray]:
    """Arrays (senses,). `own_examples` are those that use this word and not a synonym."""
    glosses, rows = inventory.glossary().glosses, []
    for row, concept in enumerate(inventory.concepts.tolist()):
        gloss, lemma = glosses[concept], fold(inventory.sense(row).lemma)
        stem = lemma.replace("_", " ")[: max(3, len(lemma) - 1)]
        rows.append(
            (
                fold(gloss.lemmas[0]) == lemma,
                len(gloss.examples),
                sum(stem in example.casefold() for example in gloss.examples),
                all(word[:1].isupper() for word in gloss.lemmas if fold(word) == lemma),
            )
        )
    names = ("first_synonym", "examples", "own_examples", "name")
    return dict(zip(names, np.array(rows, np.int32).T, strict=True))
