"""What a text is about, against what each gloss and its neighbours are about."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.encoders import HubEncoder, cached_arrays
from swarmwsd.encoders.hub import Window
from swarmwsd.fitness.choices import Choices
from swarmwsd.fitness.diffusion import unit
from swarmwsd.fitness.gloss_vectors import gloss_vectors
from swarmwsd.fitness.views.graph import STEPS, TELEPORT, concept_graph, cosines, diffused
from swarmwsd.lexicon import Inventory

_SAMPLE = 2000
_ENOUGH = 100


class TopicView:
    """The target's, the sentence's and the document's vector against diffused gloss vectors."""

    role = "context"

    def __init__(self, inventory: Inventory, encoder: HubEncoder) -> None:
        key = {
            "version": [1, STEPS, TELEPORT],
            "encoder": encoder.identity,
            "inventory": inventory.identity,
        }
        arrays = cached_arrays("topics", key, lambda: _build(inventory, encoder))
        self.encoder, self.vectors, self._centre = encoder, arrays["vectors"], arrays["centre"]

    def features(self, choices: Choices) -> dict[str, np.ndarray]:
        windows, window_of = self._windows(choices)
        vectors = unit(self.encoder.embed_windows(windows) - self._centre)
        targets, passages = np.split(vectors, [len(window_of)])
        contexts = {
            "target": targets,
            "sentence": passages[window_of],
            "document": np.broadcast_to(passages.mean(axis=0), targets.shape),
        }
        senses = self.vectors[choices.concepts].astype(np.float32)
        return {name: cosines(context, senses, choices) for name, context in contexts.items()}

    def _windows(self, choices: Choices) -> tuple[list[Window], np.ndarray]:
        """The document's windows, and each target's among them (d,).

        Spans 0 to d - 1 are the targets; after them comes each window as a whole.
        """
        windows: list[Window] = []
        window_of = np.zeros(len(choices.targets), np.int64)
        for i, sentence in enumerate(choices.document.sentences):
            own = np.flatnonzero(choices.sentence_ids == i).tolist()
            spans = [(choices.targets[j][1].start, choices.targets[j][1].end) for j in own]
            for ids, placed in self.encoder.windows(sentence.text, spans or [(0, 1)]):
                kept = [(own[j], first, last) for j, first, last in placed if own]
                window_of[[span[0] for span in kept]] = len(windows)
                windows.append(Window(ids, [*kept, (len(window_of) + len(windows), 0, len(ids))]))
        return windows, window_of


@dataclass(frozen=True, eq=False)
class NearCoherence:
    """The cosine of two senses' `vectors` (concepts, h), fading with the distance of their words.

    The factor is `(1 + characters / reach) ** -1.5`. Repeats of a lemma are left to `SameWord`.
    """

    vectors: np.ndarray
    reach: float = 10.0

    def add(
        self,
        out: np.ndarray,
        choices: Choices,
        rows: np.ndarray,
        columns: np.ndarray,
        weight: float,
    ) -> None:
        first, last = choices.owners[rows[0]], choices.owners[rows[-1]] + 1
        places = np.array([s.offset + t.start for s, t in choices.targets[first:last]])
        words = choices.word_ids[first:last]
        factors = weight * (1 + abs(places[:, None] - places) / self.reach) ** -1.5
        factors = np.where(words[:, None] == words, 0, factors).astype(np.float32)
        left = self.vectors[choices.concepts[rows]].astype(np.float32)
        right = left if columns is rows else self.vectors[choices.concepts[columns]].astype("f4")
        product = left @ right.T
        product *= factors[np.ix_(choices.owners[rows] - first, choices.owners[columns] - first)]
        out += product


def _build(inventory: Inventory, encoder: HubEncoder) -> dict[str, np.ndarray]:
    """Glosses and running text lie apart, so each is centred on a mean of its own kind."""
    passages = gloss_vectors(inventory, encoder)["passage"]
    examples = [text for gloss in inventory.glossary().glosses for text in gloss.examples]
    sample = examples[:: len(examples) // _SAMPLE + 1]
    return {
        "vectors": diffused(passages - passages.mean(axis=0), concept_graph(inventory)),
        "centre": (encoder.embed(sample) if len(sample) >= _ENOUGH else passages).mean(axis=0),
    }
