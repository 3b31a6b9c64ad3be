"""From a solution to annotations: confidences, alternatives and explanations."""

from collections.abc import Iterator, Mapping

import numpy as np

from swarmwsd.fitness import Choices
from swarmwsd.text import Alternative, Annotation


def annotate(
    choices: Choices, parts: Mapping[str, np.ndarray], chosen: np.ndarray, temperature: float
) -> Iterator[Annotation]:
    """An annotation for each target.

    `parts` holds each role's scores (S,) with the other targets' senses fixed, and `chosen` (d,)
    the index of each target's answer.
    """
    scores = sum(parts.values(), np.zeros(len(choices))) / temperature
    confidence = choices.softmax(scores)
    scores[chosen] = np.inf
    order = np.lexsort((-scores, choices.owners))
    runner_up = order[choices.starts[:-1] + (choices.sizes > 1)]
    leads = np.zeros((len(chosen), len(parts)))
    for column, part in enumerate(parts.values()):
        leads[:, column] = (part[chosen] - part[runner_up]) / temperature

    inventory, rows = choices.inventory, choices.senses[order].tolist()
    keys, synsets = map(inventory.keys.__getitem__, rows), map(inventory.synset, rows)
    ranked = list(map(Alternative, keys, synsets, confidence[order].tolist()))
    starts = choices.starts.tolist()
    for i, ((sentence, target), lead) in enumerate(
        zip(choices.targets, leads.tolist(), strict=True)
    ):
        first = starts[i]
        sense = inventory.sense(rows[first])
        yield Annotation(
            sentence.offset + target.start,
            sentence.offset + target.end,
            sentence.text[target.start : target.end],
            sense.lemma,
            sense.pos,
            sense.key,
            sense.synset,
            sense.offset,
            inventory.definition(rows[first]),
            ranked[first].confidence,
            tuple(ranked[first + 1 : starts[i + 1]]),
            dict(zip(parts, lead, strict=True)),
            target.id,
        )
