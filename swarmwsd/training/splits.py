"""Dividing labelled rows into training, development and test sets."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swarmwsd.formats.samples import Sample
from swarmwsd.text.normalize import plain

HELD_OUT = 0.15


@dataclass(frozen=True)
class Split:
    """Three sets that share no sentence. `given` says that the table named its test rows."""

    train: list[Sample]
    dev: list[Sample]
    test: list[Sample]
    given: bool = False


def split_samples(samples: Sequence[Sample], *, seed: int = 0) -> Split:
    """Follow the table's `split` column, and draw the sets that it lacks from its training rows.

    A row with an empty cell trains. Where only development rows are named, they are the test set.
    """
    train, dev, test = (
        [sample for sample in samples if (sample.split or "train") == name]
        for name in ("train", "dev", "test")
    )
    if not test:
        dev, test = [], dev
    train, dev, test = _separated(train, dev, test)
    given = bool(test)
    if not test:
        train, test = hold_out(train, HELD_OUT, seed=seed)
    if not dev:
        train, dev = hold_out(train, HELD_OUT / (1 - HELD_OUT), seed=seed)
    return Split(train, dev, test, given)


def hold_out(
    samples: Sequence[Sample], share: float, *, seed: int = 0
) -> tuple[list[Sample], list[Sample]]:
    """The samples that stay, and about `share` of each sense's, which are held out.

    A sentence goes to one side with all its rows, and every sense keeps at least one row. What a
    small sense owes is carried to the next, so that a table of rare senses still gets a test set.
    """
    sentences: dict[str, list[tuple[str, str]]] = {}
    for sample in samples:
        sentences.setdefault(_wording(sample), []).append((sample.word, sample.sense))
    counts = Counter((sample.word, sample.sense) for sample in samples)
    strata: dict[tuple[str, str], list[str]] = {}
    for sentence, senses in sorted(sentences.items()):
        strata.setdefault(min(senses, key=lambda s: (counts[s], s)), []).append(sentence)
    rng, owed, held = np.random.default_rng(seed), 0.0, set()
    groups = list(strata.values())
    for group in (groups[i] for i in rng.permutation(len(groups))):
        owed = min(owed, 1.0) + share * sum(len(sentences[sentence]) for sentence in group)
        for sentence in (group[i] for i in rng.permutation(len(group))):
            own = Counter(sentences[sentence])
            if owed >= own.total() / 2 and all(counts[s] > n for s, n in own.items()):
                counts.subtract(own)
                owed -= own.total()
                held.add(sentence)
    return (
        [sample for sample in samples if _wording(sample) not in held],
        [sample for sample in samples if _wording(sample) in held],
    )


def _separated(*sets: list[Sample]) -> list[list[Sample]]:
    """The sets, with each sentence's rows moved to the first set that has the sentence."""
    homes: dict[str, int] = {}
    separated: list[list[Sample]] = [[] for _ in sets]
    moved = []
    for index, samples in enumerate(sets):
        for sample in samples:
            home = homes.setdefault(_wording(sample), index)
            separated[home].append(sample)
            if home != index:
                moved.append(sample.row)
    if moved:
        rows = ", ".join(map(str, sorted(moved)[:10])) + ", ..." * (len(moved) > 10)
        warnings.warn(
            f"{len(moved)} held-out row(s) repeat a sentence of another split, and join that "
            f"split so that the report is not flattered: {rows}",
            stacklevel=3,
        )
    return separated


def _wording(sample: Sample) -> str:
    return " ".join(plain(sample.sentence).split())
