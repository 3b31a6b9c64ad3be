"""One scikit-learn classifier a word, kept as the weights of a linear model."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from swarmwsd.training import bags
from swarmwsd.training.balance import resample
from swarmwsd.training.classifier import Classifier, Fitted, Prediction, Task
from swarmwsd.training.context import Context
from swarmwsd.training.examples import Examples
from swarmwsd.training.settings import Settings, one_of, within

_UNSEEN = -1e3


@dataclass(frozen=True, kw_only=True)
class LinearSettings(Settings):
    """`penalty` is 1 / C, or naive Bayes' smoothing. `window` counts words on each side."""

    penalty: float = within(1.0, 1e-6)
    window: int = within(50, 1)
    sampling: str = one_of("plain", "oversample", "smote")


L = TypeVar("L", bound=LinearSettings)


class Linear(Classifier[L]):
    """Over TF-IDF of words, word pairs and the target's neighbours, unless `features` differs."""

    weights: Any

    @abstractmethod
    def estimator(self) -> Any:
        """An unfitted scikit-learn classifier."""

    def learn_features(self, task: Task) -> None:
        self.arrays["idf"] = bags.rarities(self._counts(task.train))

    def features(self, examples: Examples) -> Any:
        """Sparse (n, d)."""
        return bags.weigh(self._counts(examples), self.arrays["idf"])

    def contexts(self, examples: Examples) -> list[Context]:
        return [Context.of(s, self.normalizer, self.settings.window) for s in examples.samples]

    def fit(self, task: Task) -> Fitted:
        self.learn_features(task)
        features, senses = self.features(task.train), len(self.inventory.keys)
        bias = np.full(senses, _UNSEEN, np.float32)
        weights = sparse.lil_array((senses, features.shape[1]), dtype=np.float32)
        for _, members in task.train.by_word(self.inventory):
            own, labels = features[members], task.train.senses[members]
            seen, columns = np.unique(labels), np.unique(own.indices)
            bias[seen] = 0
            if len(seen) > 1 and len(columns):
                data = resample(own[:, columns], labels, self.settings.sampling, self.settings.seed)
                weights[seen[:, None], columns], bias[seen] = _weights(self.estimator().fit(*data))
        self.arrays |= {"bias": bias, **bags.pack("weights", weights)}
        self.restore()
        return Fitted()

    def restore(self) -> None:
        self.weights = bags.unpack("weights", self.arrays)

    def predict(self, examples: Examples) -> Prediction:
        features, logits = self.features(examples), self.arrays["bias"][examples.rows]
        for senses, members in examples.by_word(self.inventory):
            scores = (features[members] @ self.weights[senses].T).toarray()
            logits[members] += examples.gather(scores, senses, members)
        return Prediction(logits)

    def _counts(self, examples: Examples) -> Any:
        return bags.count([bags.words(c) + bags.neighbours(c) for c in self.contexts(examples)])


class Svm(Linear[LinearSettings]):
    defaults = LinearSettings()

    def estimator(self) -> Any:
        settings = self.settings
        return LinearSVC(
            C=1 / settings.penalty, class_weight="balanced", random_state=settings.seed
        )


class Logistic(Linear[L]):
    defaults = LinearSettings(penalty=0.03)

    def estimator(self) -> Any:
        return LogisticRegression(
            C=1 / self.settings.penalty, class_weight="balanced", max_iter=500
        )


class Bayes(Linear[LinearSettings]):
    defaults = LinearSettings(penalty=0.02)

    def estimator(self) -> Any:
        return MultinomialNB(alpha=self.settings.penalty)


def _weights(fitted: Any) -> tuple[np.ndarray, np.ndarray]:
    """Weights (classes, d) and biases (classes,). scikit-learn keeps one row for two classes."""
    if isinstance(fitted, MultinomialNB):
        return fitted.feature_log_prob_ - fitted.feature_log_prob_.mean(0), fitted.class_log_prior_
    halves = np.array([-0.5, 0.5]) if len(fitted.classes_) == 2 else np.ones(1)
    return halves[:, None] * fitted.coef_, halves * fitted.intercept_
