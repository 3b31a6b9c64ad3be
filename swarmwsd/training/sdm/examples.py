"""Labelled passages, and their tensors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarmwsd.encoders.hub import HubEncoder, Window, length_batches


class Label(NamedTuple):
    """A target at `text[start:end]`: its candidates' inventory rows, and the right ones.

    `offsets` are added to the candidates' logits in training only. Given a log prior, they leave
    the model to learn what the context adds to it.
    """

    start: int
    end: int
    candidates: Sequence[int]
    gold: Sequence[int]
    offsets: Sequence[float] | None = None


class Example(NamedTuple):
    """A passage, its labelled targets, and `(start, end, *classes)` for any second task."""

    text: str
    labels: Sequence[Label]
    extras: Sequence[tuple[int, ...]] = ()

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(x.start, x.end) for x in self.labels] + [(x[0], x[1]) for x in self.extras]


class Batch(NamedTuple):
    """Windows to encode. Of their spans, in order, `is_label` marks those that `labels` describe.

    `extras` (m, k) holds the classes of the others.
    """

    windows: list[Window]
    is_label: np.ndarray
    labels: list[Label]
    extras: np.ndarray


def make_batches(encoder: HubEncoder, examples: Sequence[Example], tokens: int) -> list[Batch]:
    """Batches of about `tokens` tokens, of windows of like length, shortest first."""
    pieces = [
        (window, example)
        for example in examples
        for window in encoder.windows(example.text, example.spans)
    ]
    batches = []
    for group in length_batches([len(window.ids) for window, _ in pieces], tokens):
        is_label, labels, extras = [], [], []
        for window, example in (pieces[i] for i in group):
            for index, _, _ in window.spans:
                is_label.append(index < len(example.labels))
                if is_label[-1]:
                    labels.append(example.labels[index])
                else:
                    extras.append(example.extras[index - len(example.labels)][2:])
        if labels:
            windows = [pieces[i][0] for i in group]
            batches.append(Batch(windows, np.array(is_label), labels, np.array(extras)))
    return batches


def label_tables(labels: Sequence[Label]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Padded (n, k) tables: candidate rows (-1 for padding), gold flags and logit offsets."""
    rows = np.full((len(labels), max(len(label.candidates) for label in labels)), -1)
    gold, offsets = np.zeros(rows.shape, bool), np.zeros(rows.shape, np.float32)
    for i, label in enumerate(labels):
        size = len(label.candidates)
        rows[i, :size] = label.candidates
        gold[i, :size] = [row in label.gold for row in label.candidates]
        if label.offsets is not None:
            offsets[i, :size] = label.offsets
    return rows, gold, offsets
