"""Training a morphological analyser on treebanks, segmentation lists or both."""

import hashlib
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from swarmwsd.errors import InputError
from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology.corpus import Corpus
from swarmwsd.morphology.model import BATCH_TOKENS, WINDOW, MorphModel, runs
from swarmwsd.morphology.scores import Scores, compare, predict
from swarmwsd.morphology.settings import Settings
from swarmwsd.morphology.vocabulary import LONGEST_WORD, Vocabulary, fold_of, spelling
from swarmwsd.training.loop import History, Schedule, fit

Item = TypeVar("Item")
Step = tuple[np.ndarray, np.ndarray]
"""The indices of a batch's sentences and words."""

WORDS_PER_SENTENCE = 4
FEWEST_STEPS = 4
"""In an epoch, so that a small corpus gets enough updates."""
CHARACTERS, EPOCHS = 4_000_000, (4, 40)
"""By default training reads about this many characters, within this range of epochs."""
FEWEST_HELD_OUT, MOST_HELD_OUT = 10, 2000
MEASURES = ("UPOS", "features", "lemma", "morpheme F1")


@dataclass(frozen=True)
class Trained:
    """A model, the data that it learned from and was chosen on, and its labels for the latter."""

    model: MorphModel
    history: History
    training: Corpus
    development: Corpus
    predicted: Corpus

    @property
    def scores(self) -> dict[str, Scores]:
        """On the development data; see `compare`."""
        return compare(self.development, self.predicted, self.training.forms)


def train(
    corpus: Corpus,
    dev: Corpus | None = None,
    settings: Settings | None = None,
    *,
    checkpoint: Path | None = None,
) -> Trained:
    """Learn every task that `corpus` has labels for.

    Args:
        dev: development data, which chooses the epoch to keep. A task that it lacks gets a share
            of `corpus`, unless that would be too small to tell anything.
        checkpoint: a file to save progress in and to resume from; the caller removes it.
    """
    settings, dev = settings or Settings(), dev or Corpus()
    corpus, dev = _split(_prepared(corpus), _prepared(dev), settings)
    sentences, words = corpus.sentences, corpus.words
    if settings.epochs is None:
        size = sum(len(item[0]) for item in [*corpus.tokens, *words])
        settings = replace(settings, epochs=int(np.clip(round(CHARACTERS / size), *EPOCHS)))
    torch.manual_seed(settings.seed)
    model = MorphModel(Vocabulary.count(sentences, words, settings), settings)
    load = max(len(sentences), len(words) / WORDS_PER_SENTENCE)
    steps = min(
        max(math.ceil(load / settings.batch), FEWEST_STEPS), max(len(sentences), len(words))
    )

    def plan(random: np.random.Generator) -> list[Step]:
        orders = [np.array_split(random.permutation(len(x)), steps) for x in (sentences, words)]
        return [(orders[0][i], orders[1][i]) for i in random.permutation(steps)]

    def loss(step: Step) -> torch.Tensor:
        batch = model.featurizer.batch(
            [(fold_of(i, len(sentences)), sentences[i]) for i in step[0]],
            [(fold_of(i, len(words)), words[i]) for i in step[1]],
        )
        return model.network.loss(batch, *model.network(batch))

    shared = [name for name in vars(settings) if name in Schedule.__dataclass_fields__]
    history = fit(
        model.network,
        plan,
        loss,
        Schedule(**{name: getattr(settings, name) for name in shared}, half_precision=False),
        validate=(lambda: _validate(model, dev)) if dev.sentences or dev.words else None,
        checkpoint=checkpoint,
        fingerprint=hashlib.sha256(repr((corpus, dev, settings)).encode()).hexdigest(),
    )
    return Trained(model, history, corpus, dev, predict(model, dev))


def _prepared(corpus: Corpus) -> Corpus:
    """Forms in their `spelling`, and a long sentence as several that hold all of its words."""
    sentences = [
        [token._replace(form=spelling(token.form)) for token in sentence[start : start + WINDOW]]
        for sentence in corpus.sentences
        for start in range(0, len(sentence), WINDOW)
    ]
    words = [item for item in corpus.words if 0 < len(item.word) <= LONGEST_WORD]
    if left_out := len(corpus.words) - len(words):
        message = f"left out {left_out} listed words of over {LONGEST_WORD} characters, or none"
        warnings.warn(message, stacklevel=3)
    words = [Segmentation(spelling(word), tuple(map(spelling, morphs))) for word, morphs in words]
    return Corpus([s for s in sentences if any(token.upos for token in s)], words)


def _split(corpus: Corpus, dev: Corpus, settings: Settings) -> tuple[Corpus, Corpus]:
    if not (corpus.sentences or corpus.words):
        raise InputError("there is nothing to train on: no tagged sentence and no segmented word")
    if (dev.sentences and not corpus.sentences) or (dev.words and not corpus.words):
        raise InputError(f"the development data has {dev}, but the training data has only {corpus}")
    random = np.random.default_rng(settings.seed)
    # Sentences stay in order, so that a fold holds whole texts; a list's order means nothing.
    words = [corpus.words[index] for index in random.permutation(len(corpus.words))]
    sentences, dev_sentences = _hold_out(corpus.sentences, dev.sentences, settings.holdout, random)
    kept_words, dev_words = _hold_out(words, dev.words, settings.holdout, random)
    return Corpus(sentences, kept_words), Corpus(dev_sentences, dev_words)


def _hold_out(
    items: Sequence[Item], given: Sequence[Item], share: float, random: np.random.Generator
) -> tuple[Sequence[Item], Sequence[Item]]:
    count = min(int(len(items) * share), MOST_HELD_OUT)
    if given or count < FEWEST_HELD_OUT:
        return items, given
    held = set(random.choice(len(items), count, replace=False).tolist())
    return [x for i, x in enumerate(items) if i not in held], [items[i] for i in sorted(held)]


def _validate(model: MorphModel, dev: Corpus) -> Scores:
    """The development loss and accuracies, from one pass."""
    network, featurizer = model.network, model.featurizer
    tokens: list[Token] = []
    words: list[Segmentation] = []
    loss = 0.0
    for run in runs(list(map(len, dev.sentences)), BATCH_TOKENS):
        batch = featurizer.batch([(0, sentence) for sentence in dev.sentences[run]])
        tagged, _ = network(batch)
        tokens += [Token("", *labels) for labels in model.decode_tags(tagged, batch)]
        loss += (
            float(network.loss(batch, tagged, None)) * len(dev.sentences[run]) / len(dev.sentences)
        )
    for run in runs([2] * len(dev.words), BATCH_TOKENS):
        batch = featurizer.batch(words=[(0, item) for item in dev.words[run]])
        _, segmented = network(batch)
        words += model.decode_morphs(segmented, [item.word for item in dev.words[run]])
        loss += float(network.loss(batch, None, segmented)) * len(dev.words[run]) / len(dev.words)
    rows = compare(dev, Corpus([tokens], words)).values()
    scores = {name: row[name] for row in rows for name in MEASURES if name in row}
    score = -loss if model.settings.select == "loss" else float(np.mean(list(scores.values())))
    return {"development loss": loss, **scores, "score": score}
