"""The default model: a ridge classifier for each word, over frozen encoders and TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from swarmwsd.encoders import HubEncoder
from swarmwsd.encoders.choose import choose_encoder
from swarmwsd.formats.samples import Sample
from swarmwsd.training import bags
from swarmwsd.training.classifier import Classifier, Fitted, Prediction, Task
from swarmwsd.training.context import Context
from swarmwsd.training.examples import Examples
from swarmwsd.training.frozen import frozen_vectors, windows_around
from swarmwsd.training.loop import Schedule
from swarmwsd.training.neural import tensor
from swarmwsd.training.ridge import Problem, learn_weights, solve
from swarmwsd.training.settings import Settings, within

_DEPTHS, _DEEPEST = (0.7, 0.8, 1), 20
"""The layers that are read, as shares of the depth. Those above the twentieth add nothing."""
_LARGE_ENCODER_ROWS = 6000
"""Past this many rows, a large encoder no longer takes minutes on a CPU."""
_FEW_ROWS = 20
"""With fewer rows for most words, a sentence encoder's reading of its glosses is worth its time."""
_VIEW_WEIGHTS = (0.7, 0.7, 1.5, 1.0)
"""Where an encoder's weights begin: for the target at each depth, and for the whole context."""
_BAGS = {"letters": bags.letters, "neighbours": bags.neighbours}
_BAG_WEIGHT = 0.7
_SOLVED_ROWS, _TUNING_ROWS, _TUNING_TOTAL = 4000, 600, 6000


@dataclass(frozen=True, kw_only=True)
class ProbeSettings(Settings):
    """Attributes:
    base: an encoder, or several joined by `+`.
    window: tokens on each side of the target.
    balance: from 0, where every row counts alike, to 1, where every sense does.
    rarity: this times the log of a sense's number of rows is taken from its score.
    steps: of learning how much each view counts; 0 keeps the usual weights.
    merge: learn from the development rows too.
    """

    base: str = ""
    window: int = within(20, 1, 160)
    balance: float = within(0.75, 0, 2)
    rarity: float = 0.35
    steps: int = 10
    merge: bool = True


class Probe(Classifier[ProbeSettings]):
    """Each gloss counts as one more example, so a sense needs no labelled row to be chosen.

    A *view* is a matrix (n, d) of unit rows: dense from an encoder, or sparse from a bag of words.
    """

    defaults = ProbeSettings()
    needs_labels = False

    @property
    def cross_validates(self) -> bool:
        return self.settings.merge

    def choose_bases(self, texts: Sequence[str]) -> list[str]:
        bases = [choose_encoder(texts, "large" if len(texts) <= _LARGE_ENCODER_ROWS else "words")]
        inventory = self.inventory
        words = map(inventory.candidates, {e.lemma for e in inventory.entries if e.gloss})
        rows = [inventory.counts[senses].sum() for senses in words if len(senses) > 1]
        if rows and np.median(rows) < _FEW_ROWS:
            bases.append(choose_encoder(texts, "senses"))
        return bases

    def fit(self, task: Task) -> Fitted:
        self._open()
        train, settings = task.train, self.settings
        words = [word for word in train.by_word(self.inventory) if len(word[0]) > 1]
        fitted = np.array([row for own, _ in words for row in own], np.int64)
        glossed = self._glossed(fitted)
        if not words:  # something must show what the encoder's vectors are like
            glossed = self._glossed(np.arange(len(self.inventory.keys)))[:500]
        senses = np.concatenate([train.senses, glossed])
        views = self._views([*train.samples, *map(self._gloss, glossed)], task.work, learn=True)
        rng, gloss_at = np.random.default_rng(settings.seed), len(train) + np.arange(len(glossed))

        def problem(own: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, Problem]:
            at = np.concatenate([members, gloss_at[np.isin(glossed, own)]])
            kernels = np.stack([_products(view[at], view[at]) for view in views])
            return at, Problem.of(kernels, senses[at, None] == own, at < len(train))

        start = np.array([*_VIEW_WEIGHTS * len(self.encoders), *[_BAG_WEIGHT] * len(_BAGS)])
        weights, history = start.astype(np.float32), None
        tuning, rows = [], 0
        for own, members in (words[i] for i in rng.permutation(len(words))):
            if rows < _TUNING_TOTAL and len(set(senses[members])) < len(members) > 2:
                tuning.append(problem(own, rng.permutation(members)[:_TUNING_ROWS])[1])
                rows += min(len(members), _TUNING_ROWS)
        if tuning and settings.steps:
            schedule = Schedule(epochs=settings.steps, learning_rate=0.2, half_precision=False)
            weights, history = learn_weights(tuning, start, settings.balance, schedule)

        duals = sparse.lil_array((len(self.inventory.keys), len(senses)), dtype=np.float32)
        held_out = np.zeros(train.rows.shape, np.float32)
        for own, members in words:
            # A word with very many rows is solved in parts, and the linear models are averaged.
            parts = np.array_split(rng.permutation(members), -(-len(members) // _SOLVED_ROWS))
            total = np.zeros((len(senses), len(own)), np.float32)
            for part in parts:
                at, posed = problem(own, part)
                dual, logits = (
                    t.cpu().numpy() for t in solve(posed, tensor(weights), settings.balance)
                )
                total[at] += dual / len(parts)
                held_out[part] = train.gather(logits[: len(part)], own, part)
            duals[own] = total.T
        self._keep(duals.tocsr(), views, weights, fitted)
        counts = np.bincount(train.senses, minlength=len(self.inventory.keys))
        handicap = settings.rarity * np.log1p(counts, dtype=np.float32)
        self.arrays["bias"] -= handicap[fitted]
        return Fitted(history, held_out - handicap[train.rows])

    def restore(self) -> None:
        self._open()
        self.bag_weights = [bags.unpack(name, self.arrays) for name in _BAGS]

    def predict(self, examples: Examples) -> Prediction:
        views, arrays = self._views(examples.samples), self.arrays
        dense, logits = np.hstack(views[: -len(_BAGS)]), np.zeros(examples.rows.shape, np.float32)
        for senses, members in examples.by_word(self.inventory):
            slots = arrays["slots"][senses]
            if (slots >= 0).any():
                scores = dense[members] @ arrays["dense"][slots].T + arrays["bias"][slots]
                for view, weights in zip(views[-len(_BAGS) :], self.bag_weights, strict=True):
                    scores += _products(view[members], weights[slots])
            else:
                scores = self._by_gloss(senses, [view[members] for view in views])
            logits[members] = examples.gather(scores, senses, members)
        return Prediction(logits, views[len(_DEPTHS) - 1])

    def _keep(self, duals: Any, views: list[Any], weights: np.ndarray, fitted: np.ndarray) -> None:
        """Fold the coefficients (senses, n) of the `fitted` senses into linear weights."""
        slots, duals = np.full(duals.shape[0], -1), duals[fitted]
        slots[fitted] = np.arange(len(fitted))
        primal = [weight * (duals @ view) for weight, view in zip(weights, views, strict=True)]
        dense = np.hstack(primal[: -len(_BAGS)])
        self.arrays |= {"slots": slots, "dense": dense, "bias": duals.sum(1), "weights": weights}
        self.bag_weights = primal[-len(_BAGS) :]
        for name, matrix in zip(_BAGS, self.bag_weights, strict=True):
            self.arrays |= bags.pack(name, matrix)

    def _by_gloss(self, senses: np.ndarray, views: list[Any]) -> np.ndarray:
        """(n, senses) for a word that had no rows: each gloss's likeness to the context."""
        scores, glossed = np.zeros((views[0].shape[0], len(senses))), self._glossed(senses)
        if len(senses) > 1 and len(glossed):
            glosses = self._views([self._gloss(row) for row in glossed])
            pairs = zip(self.arrays["weights"], views, glosses, strict=True)
            likeness = np.sum([weight * _products(*both) for weight, *both in pairs], axis=0)
            scores[:, np.isin(senses, glossed)] = likeness - likeness.mean(1, keepdims=True)
        return scores

    def _open(self) -> None:
        self.encoders = [HubEncoder(name) for name in self.bases]
        for encoder in self.encoders:
            stack = getattr(getattr(encoder.model, "encoder", None), "layer", [])
            del stack[_DEEPEST:]

    def _glossed(self, senses: np.ndarray) -> np.ndarray:
        return senses[[bool(self.inventory.entries[row].gloss) for row in senses]]

    def _gloss(self, row: int) -> Sample:
        entry = self.inventory.entries[row]
        word = entry.lemma.replace("_", " ")
        text = f"{word}: {'; '.join([entry.gloss, *entry.examples])}"
        return Sample(text, entry.lemma, entry.key, 0, len(word))

    def _views(
        self, samples: Sequence[Sample], work: Path | None = None, *, learn: bool = False
    ) -> list[Any]:
        """With `learn`, these samples set the scale of each dimension and feature."""
        views, arrays = list[Any](), self.arrays
        for index, encoder in enumerate(self.encoders):
            depth = min(encoder.model.config.num_hidden_layers, _DEEPEST)
            layers = [max(round(share * depth), 1) for share in _DEPTHS]
            windows = windows_around(encoder, samples, self.settings.window)
            vectors = frozen_vectors(encoder, windows, layers, work).astype(np.float32)
            if learn:
                arrays[f"scale.{index}"] = np.stack([vectors.mean(0), vectors.std(0) + 1e-6])
            vectors -= arrays[f"scale.{index}"][0]
            vectors /= arrays[f"scale.{index}"][1]
            views += map(normalize, [*vectors[:, 0].swapaxes(0, 1), vectors[:, 1].mean(1)])
        contexts = [Context.of(sample, self.normalizer, self.settings.window) for sample in samples]
        for name, features in _BAGS.items():
            counts = bags.count([features(context) for context in contexts])
            if learn:
                arrays[f"idf.{name}"] = bags.rarities(counts)
            views.append(bags.weigh(counts, arrays[f"idf.{name}"]))
        return views


def _products(left: Any, right: Any) -> np.ndarray:
    """Dense (n, m): the dot products of two dense or sparse matrices' rows."""
    products = left @ right.T
    return products.toarray() if sparse.issparse(products) else products
