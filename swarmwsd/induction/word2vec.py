"""Word vectors learnt from the user's own text (Mikolov et al., 2013), through gensim."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from swarmwsd.errors import InputError, require
from swarmwsd.induction.contexts import Context, unit
from swarmwsd.induction.corpus import Corpus
from swarmwsd.induction.settings import Settings
from swarmwsd.text.normalize import Normalizer

FILE = "words.npz"
_WORDS_SEEN = 7_000_000
_SHOWN_FROM = 5  # the vectors of rarer words are mostly their random start


class WordVectors:
    """An `Embedder`: the mean vector of a context's words, the nearer ones weighing more.

    `vectors` and `outputs` (V, h) are word2vec's two layers, and `counts` (V,) the frequencies.
    """

    name = "word2vec"

    def __init__(
        self,
        words: Sequence[str],
        vectors: np.ndarray,
        outputs: np.ndarray,
        counts: np.ndarray,
        *,
        normalizer: Normalizer,
        window: int,
    ) -> None:
        self.words, self.vectors, self.outputs, self.counts = words, vectors, outputs, counts
        self.normalizer, self.window = normalizer, window
        self.reach = 3 * window  # stop words do not count toward the window
        self._rows = {word: row for row, word in enumerate(words)}

    @classmethod
    def train(cls, corpus: Corpus, settings: Settings) -> Self:
        """Train CBOW on one thread, which is what makes a seed give the same vectors again."""
        if max(corpus.counts.values(), default=0) < settings.min_count:
            raise InputError(
                f"no word occurs {settings.min_count} times, so word2vec has nothing to learn from"
            )
        models, total = require("gensim.models", "doc2vec"), corpus.counts.total()
        epochs = settings.epochs or int(np.clip(round(_WORDS_SEEN / total), 5, 100))
        model = models.Word2Vec(
            vector_size=settings.dimensions,
            window=settings.window,
            min_count=settings.min_count,
            workers=1,
            seed=settings.seed,
        )
        model.build_vocab_from_freq(corpus.counts)
        with tqdm(desc="word2vec", total=epochs, disable=None, leave=False, delay=2) as bar:
            progress = require("gensim.models.callbacks", "doc2vec").CallbackAny2Vec()
            progress.on_epoch_end = lambda _: bar.update()
            model.train(
                corpus_file=str(corpus.tokens),
                total_words=total,
                epochs=epochs,
                callbacks=[progress],
            )
        known = model.wv
        arrays = known.vectors, model.syn1neg, known.expandos["count"]
        return cls(
            known.index_to_key, *arrays, normalizer=corpus.normalizer, window=settings.window
        )

    def knows(self, context: Context) -> bool:
        return bool(self._weighted(context))

    def embed(self, contexts: Sequence[Context]) -> np.ndarray:
        sums = np.zeros((len(contexts), self.vectors.shape[1]), np.float32)
        for total, context in zip(sums, contexts, strict=True):
            rows, weights = zip(*self._weighted(context), strict=True)
            total[:] = np.array(weights, np.float32) @ self.vectors[list(rows)]
        return unit(sums)

    def nearest(self, word: str, count: int = 10) -> list[str]:
        """The words that are used most like `word`; none if it has no vector."""
        return self._ranked(word, unit(self.vectors), count)

    def neighbours(self, word: str, count: int = 10) -> list[str]:
        """The words that word2vec most expects around `word`; none if it has no vector."""
        return self._ranked(word, self.outputs, count)

    def save(self, folder: Path) -> dict[str, Any]:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez(
            folder / FILE,
            words=words,
            vectors=self.vectors,
            outputs=self.outputs,
            counts=self.counts,
        )
        return {"method": "word2vec", "window": self.window}

    @classmethod
    def load(cls, folder: Path, stored: Mapping[str, Any], normalizer: Normalizer) -> Self:
        """The inverse of `save`."""
        with (folder / FILE).open("rb") as file, np.load(file) as arrays:
            words = arrays["words"].tobytes().decode().split("\n")
            layers = arrays["vectors"], arrays["outputs"], arrays["counts"]
        return cls(words, *layers, normalizer=normalizer, window=int(stored["window"]))

    def _weighted(self, context: Context) -> list[tuple[int, float]]:
        """The row and weight of each known word in the window."""
        tokens = self.normalizer.tokens
        return [
            (row, 1 - distance / self.window)
            for side in (tokens(context.before)[::-1], tokens(context.after))
            for distance, token in enumerate(side[: self.window])
            if (row := self._rows.get(token)) is not None
        ]

    def _ranked(self, word: str, table: np.ndarray, count: int) -> list[str]:
        row = self._rows.get(self.normalizer.form(word))
        if row is None:
            return []
        order = np.argsort(-(table @ self.vectors[row]), kind="stable")
        common = self.counts[order] >= min(_SHOWN_FROM, self.counts[row])
        return [self.words[other] for other in order[common & (order != row)][:count]]
