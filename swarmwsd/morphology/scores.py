"""Accuracy of lemmas and tags, and morpheme F1, in percent."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology.corpus import Corpus
from swarmwsd.morphology.model import MorphModel

_UNIVERSAL = re.compile(
    r"(?:^|\|)((?:PronType|NumType|Poss|Reflex|Foreign|Abbr|Gender|Animacy|Number|Case|Definite"
    r"|Degree|VerbForm|Mood|Tense|Aspect|Voice|Evident|Polarity|Person|Polite)=[^|]*)"
)
Scores = dict[str, float]


def tag_scores(gold: Sequence[Token], predicted: Sequence[Token]) -> Scores:
    """The share of labelled words that are right.

    `features` needs every feature right. `universal features` is CoNLL 2018's UFeats, which leaves
    out those of one language and layered ones such as `Number[psor]`.
    """
    pairs = [(a, b) for a, b in zip(gold, predicted, strict=True) if a.upos]
    hits = {
        "UPOS": [a.upos == b.upos for a, b in pairs],
        "features": [a.feats == b.feats for a, b in pairs],
        "universal features": [
            _UNIVERSAL.findall(a.feats) == _UNIVERSAL.findall(b.feats) for a, b in pairs
        ],
        "lemma": [a.lemma == b.lemma for a, b in pairs if a.lemma],
    }
    return {name: 100 * sum(right) / len(right) for name, right in hits.items() if right}


def morpheme_scores(gold: Sequence[Segmentation], predicted: Sequence[Segmentation]) -> Scores:
    """Morpheme F1 over all words, and the share of words with every morpheme right.

    A word's right morphemes are the longest subsequence that it shares with the gold ones, and a
    space also parts morphemes.
    """
    pairs = [
        (" ".join(a.morphs).split(), " ".join(b.morphs).split())
        for a, b in zip(gold, predicted, strict=True)
    ]
    if not pairs:
        return {}
    right, total = sum(_shared(a, b) for a, b in pairs), sum(len(a + b) for a, b in pairs)
    whole = sum(a == b for a, b in pairs) / len(pairs)
    return {"morpheme F1": 200 * right / total, "whole words": 100 * whole}


def compare(gold: Corpus, predicted: Corpus, seen: Collection[str] = ()) -> dict[str, Scores]:
    """A row of scores for each task, and one for its words that are not in `seen`, if any are."""
    rows = {}
    tasks: list[tuple[str, Any, Any, Any]] = [
        ("tagged", tag_scores, gold.tokens, predicted.tokens),
        ("segmented", morpheme_scores, gold.words, predicted.words),
    ]
    for name, measure, truth, answers in tasks:
        new = [index for index, item in enumerate(truth) if item[0] not in seen]
        if truth:
            rows[name] = {"words": len(truth)} | measure(truth, answers)
        if 0 < len(new) < len(truth):
            part = measure([truth[i] for i in new], [answers[i] for i in new])
            rows[f"{name}, unseen"] = {"words": len(new)} | part
    return rows


def predict(model: MorphModel, gold: Corpus) -> Corpus:
    """The model's labels for the words of `gold`, whose own labels it is not shown."""
    forms = [[token.form for token in sentence] for sentence in gold.sentences]
    words = [item.word for item in gold.words]
    return Corpus(model.analyze(forms) if forms else [], model.segment(words) if words else [])


def evaluate(model: MorphModel, gold: Corpus, training: Corpus | None = None) -> dict[str, Scores]:
    """Rows of scores; with `training`, also for the words that it lacks."""
    return compare(gold, predict(model, gold), training.forms if training else ())


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest common subsequence."""
    row = [0] * (len(second) + 1)
    for item in first:
        above, row = row, [0]
        for index, other in enumerate(second):
            row.append(above[index] + 1 if item == other else max(above[index + 1], row[-1]))
    return row[-1]
