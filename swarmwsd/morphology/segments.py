"""Morphemes as spans of a word: aligning them with its spelling, and a semi-Markov CRF."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

BOUNDARY = "\t"
"""Stands between morphemes in a respelling; no word of a segmentation list can hold it."""
SAME = "\n"
"""Stands for the character itself in a respelling."""
IMPOSSIBLE = -1e4


def align(word: str, morphs: Sequence[str]) -> tuple[list[int], list[str]]:
    """Where each morpheme ends in `word`, and what to write for each character.

    Canonical morphemes do not add up to the word, so some characters are respelled:

    >>> align("tried", ["try", "ed"])
    ([3, 5], ['\\n', '\\n', 'y', '\\n', '\\n'])
    """
    if "".join(morphs) == word:
        return list(accumulate(map(len, morphs))), [SAME] * len(word)
    target, written = BOUNDARY.join(morphs), [""] * len(word)
    for kind, start, end, first, last in SequenceMatcher(None, word, target).get_opcodes():
        if kind == "equal":
            written[start:end] = [text + SAME for text in written[start:end]]
        else:
            written[max(start - 1, 0) if kind == "insert" else start] += target[first:last]
    ends = [i + 1 for i, text in enumerate(written[:-1]) if text.endswith(BOUNDARY)]
    return [*ends, len(word)], [text.removesuffix(BOUNDARY) for text in written]


def respell(word: str, ends: Sequence[int], written: Sequence[str]) -> tuple[str, ...]:
    """The morphemes that `align` was given."""
    text = "".join(
        written[i].replace(SAME, character) + BOUNDARY * (i + 1 in ends)
        for i, character in enumerate(word)
    )
    return tuple(morph for morph in text.split(BOUNDARY) if morph) or (word,)


def log_partition(scores: Tensor, lengths: Tensor) -> Tensor:
    """The log of the summed weights of all ways to cut each word, (words,).

    `scores[w, i, k]` is that of the span of k + 1 characters that ends with character i.
    """
    recent = scores.new_full((len(scores), scores.shape[2]), IMPOSSIBLE)
    recent[:, 0] = 0
    totals = []
    for column in scores.unbind(1):
        totals.append((recent + column).logsumexp(1, keepdim=True))
        recent = torch.cat([totals[-1], recent[:, :-1]], 1)
    return torch.cat(totals, 1).gather(1, lengths[:, None] - 1)[:, 0]


def best_cuts(scores: np.ndarray, lengths: Sequence[int]) -> list[list[int]]:
    """The ends of the spans in each word's best segmentation; `scores` as in `log_partition`."""
    count, longest, reach = scores.shape
    best = np.full((count, longest + reach), IMPOSSIBLE)
    best[:, longest] = 0  # filled from right to left, so a slice lists the nearest starts first
    sizes = np.zeros((count, longest + 1), int)
    for end in range(1, longest + 1):
        totals = best[:, longest - end + 1 :][:, :reach] + scores[:, end - 1]
        best[:, longest - end], sizes[:, end] = totals.max(1), totals.argmax(1) + 1
    paths = []
    for row, end in zip(sizes.tolist(), lengths, strict=True):
        ends = []
        while end > 0:
            ends.append(end)
            end -= row[end]
        paths.append(ends[::-1])
    return paths
