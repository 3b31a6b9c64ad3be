"""Logistic regression over Word2Vec or Doc2Vec vectors that gensim learns from the user's text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from swarmwsd.errors import InputError, require
from swarmwsd.fitness.doc2vec import SeededDoc2Vec
from swarmwsd.training.classifier import Task
from swarmwsd.training.context import Context, tokens
from swarmwsd.training.examples import Examples
from swarmwsd.training.models.linear import LinearSettings, Logistic
from swarmwsd.training.settings import within


@dataclass(frozen=True, kw_only=True)
class StaticSettings(LinearSettings):
    dimensions: int = within(100, 1)
    epochs: int = within(20, 1)


class Word2Vec(Logistic[StaticSettings]):
    """The mean of the context's skip-gram vectors, nearer words counting for more."""

    defaults = StaticSettings(penalty=0.1, sampling="smote")
    reads_raw_text = True

    def blank(self, kind: str = "Word2Vec", **options: int) -> Any:
        shared = {"min_count": 1, "workers": 1, "sorted_vocab": 0, "seed": self.settings.seed}
        size = {"vector_size": self.settings.dimensions, "epochs": self.settings.epochs}
        return getattr(require("gensim.models", "doc2vec"), kind)(**shared, **size, **options)

    def trained(self, corpus: list[list[str]]) -> Any:
        return _fitted(self.blank(sg=1), corpus)

    def embed(self, contexts: list[Context]) -> np.ndarray:
        vectors = np.zeros((len(contexts), self.settings.dimensions), np.float32)
        for vector, context in zip(vectors, contexts, strict=True):
            for place, word in enumerate(context.words, -len(context.left)):
                if word in self.index:
                    vector += self.arrays["vectors"][self.index[word]] / (1 + abs(place)) ** 0.5
        return vectors

    def learn_features(self, task: Task) -> None:
        corpus = [words for text in task.texts if (words := tokens(text, self.normalizer))]
        if not corpus:
            raise InputError("there is nothing to learn vectors from: every word is a stop word")
        model = self.trained(corpus)
        self.memory["words"] = model.wv.index_to_key
        self.arrays |= {"vectors": model.wv.vectors, "counts": model.wv.expandos["count"]}
        self.open_vectors()
        self.arrays["centre"] = normalize(self.embed(self.contexts(task.train))).mean(0)

    def open_vectors(self) -> None:
        self.index = {word: i for i, word in enumerate(self.memory["words"])}

    def restore(self) -> None:
        super().restore()
        self.open_vectors()

    def features(self, examples: Examples) -> Any:
        vectors = normalize(self.embed(self.contexts(examples)))
        return sparse.csr_array(normalize(vectors - self.arrays["centre"]))


class Doc2Vec(Word2Vec):
    """The context's inferred paragraph vector (distributed bag of words)."""

    def trained(self, corpus: list[list[str]]) -> Any:
        tagged = require("gensim.models.doc2vec", "doc2vec").TaggedDocument
        documents = [tagged(words, [i]) for i, words in enumerate(corpus)]
        model = _fitted(self.blank("Doc2Vec", dm=0), documents)
        self.arrays["output"] = model.syn1neg
        return model

    def open_vectors(self) -> None:
        model, counts = self.blank("Doc2Vec", dm=0), self.arrays["counts"].tolist()
        model.build_vocab_from_freq(dict(zip(self.memory["words"], counts, strict=True)))
        model.syn1neg[:] = self.arrays["output"]
        self.inference = SeededDoc2Vec(model)

    def embed(self, contexts: list[Context]) -> np.ndarray:
        return self.inference.embed([" ".join(context.words) for context in contexts])


def _fitted(model: Any, corpus: list[Any]) -> Any:
    model.build_vocab(corpus)
    model.train(corpus, total_examples=len(corpus), epochs=model.epochs)
    return model
