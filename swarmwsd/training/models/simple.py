"""The two baselines that fit nothing: the commonest sense, and simplified Lesk."""

import numpy as np

from swarmwsd.training.classifier import Classifier, Fitted, Prediction, Task
from swarmwsd.training.context import Context, tokens
from swarmwsd.training.examples import Examples
from swarmwsd.training.settings import Settings


class Commonest(Classifier[Settings]):
    """The sense with most training rows."""

    defaults = Settings()

    def fit(self, task: Task) -> Fitted:
        counts = np.bincount(task.train.senses, minlength=len(self.inventory.keys))
        self.arrays["prior"] = np.log(counts + 0.5)
        return Fitted()

    def predict(self, examples: Examples) -> Prediction:
        return Prediction(self.arrays["prior"][examples.rows])


class Lesk(Commonest):
    """The gloss that shares most words with the context, once the user's rules normalise both.

    A tie goes to the commoner sense.
    """

    needs_glosses = True
    needs_labels = False

    def predict(self, examples: Examples) -> Prediction:
        logits = 0.01 * super().predict(examples).logits
        for own, sample, rows in zip(logits, examples.samples, examples.rows, strict=True):
            left, _, right = Context.of(sample, self.normalizer, 50)
            for slot, row in enumerate(rows[rows >= 0]):
                entry = self.inventory.entries[row]
                gloss = tokens(" ".join([entry.gloss, *entry.examples]), self.normalizer)
                own[slot] += len({*left, *right}.intersection(gloss))
        return Prediction(logits)
