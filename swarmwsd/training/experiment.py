"""One table, checked and split, and training and measuring models on it."""

import hashlib
import sys
import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd.encoders.choose import warn_if_uncovered
from swarmwsd.errors import InputError
from swarmwsd.formats.inventories import inventory_from_samples, read_inventory
from swarmwsd.formats.samples import Sample, read_samples
from swarmwsd.formats.text import read_lines
from swarmwsd.lexicon import CustomInventory, Inventory
from swarmwsd.lexicon.lookup import Lemmatizer
from swarmwsd.text.normalize import Normalizer, plain
from swarmwsd.text.words import split_words
from swarmwsd.training.calibration import fit_temperature, fit_thresholds
from swarmwsd.training.catalogue import Recipe, model_class
from swarmwsd.training.classifier import Classifier, Fitted, Memo, Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.results import Outcome
from swarmwsd.training.settings import changed, flatten
from swarmwsd.training.splits import Split, split_samples

Table = str | Path | Sequence[Sample]
_MEMO_BYTES = 2 << 30


@dataclass(frozen=True)
class Experiment:
    """One table, checked and split. `inventory` counts only the rows that are not for testing."""

    samples: list[Sample]
    split: Split
    given: Inventory | None
    inventory: CustomInventory
    normalizer: Normalizer
    raw_text: list[str]
    forms: list[tuple[str, str]]
    memo: Memo = field(default_factory=lambda: Memo(_MEMO_BYTES))

    @classmethod
    def of(
        cls,
        table: Table,
        recipes: Sequence[Recipe],
        given: Inventory | str | Path | None,
        normalizer: Normalizer | None,
        raw_text: Sequence[str | Path],
        lemmatizer: Lemmatizer | None,
        seed: int,
    ) -> "Experiment":
        """Read everything, and refuse what any of the `recipes` could not train on."""
        given = read_inventory(Path(given)) if isinstance(given, str | Path) else given
        normalizer = normalizer or Normalizer()
        if isinstance(table, str | Path):
            table = read_samples(table, inventory=given, normalizer=normalizer)
        split = split_samples(table, seed=seed)
        inventory = inventory_from_samples(split.train + split.dev, given)
        seen = {(entry.lemma, entry.key) for entry in inventory.entries}
        unseen = sorted(
            entry._replace(frequency=0)
            for entry in inventory_from_samples(split.test, given).entries
            if (entry.lemma, entry.key) not in seen
        )
        inventory = CustomInventory([*inventory.entries, *unseen], inventory.links)
        if not any(len(inventory.candidates(sample.word)) > 1 for sample in table):
            raise InputError("every word has one sense, so there is nothing to choose between")
        paths = [raw_text] if isinstance(raw_text, str | Path) else raw_text
        lines = [text for path in paths for line in read_lines(path) if (text := line.strip())]
        texts = [*lines, *(sample.sentence for sample in table)]
        forms = _forms(lemmatizer, texts, inventory) if lemmatizer else []
        experiment = cls(list(table), split, given, inventory, normalizer, lines, forms)
        experiment.check(recipes)
        return experiment

    def check(self, recipes: Sequence[Recipe]) -> None:
        classifiers = [self.blank(recipe, self.inventory) for recipe in recipes]
        glossed = any(entry.gloss for entry in self.inventory.entries)
        for recipe, classifier in zip(recipes, classifiers, strict=True):
            if classifier.needs_glosses and not glossed:
                raise InputError(f"{recipe.label} needs glosses: give them with --inventory")
            if not self.split.train and (classifier.needs_labels or not glossed):
                raise InputError(f"{recipe.label} has no rows to train on: all are held out")
        if self.raw_text and not (self.forms or any(c.reads_raw_text for c in classifiers)):
            names = " or ".join(recipe.label for recipe in recipes)
            warnings.warn(f"the raw text is not used by {names}", stacklevel=4)

    @property
    def test(self) -> Examples:
        return Examples.labelled(self.split.test, self.inventory)

    def blank(self, recipe: Recipe, inventory: CustomInventory) -> Classifier[Any]:
        classifier = model_class(recipe.model)(inventory, recipe.settings, self.normalizer)
        base = flatten(recipe.settings).get("base")
        if base:
            classifier.bases = [base] if Path(base).exists() else base.split("+")
        else:
            classifier.bases = classifier.choose_bases([s.sentence for s in self.samples])
        return classifier

    def measure(self, recipe: Recipe, work: Path) -> tuple[Classifier[Any], Outcome]:
        """Train without the test rows, and answer them."""
        began, classifier = time.monotonic(), self.blank(recipe, self.inventory)
        rows, dev, test = self.split.train, self.split.dev, self.test
        if classifier.cross_validates:
            rows, dev = rows + dev, []
        fitted = self._fit(classifier, recipe, rows, dev, work)
        logits, vectors = classifier.predict(test) if len(test) else (np.zeros((0, 1)), None)
        senses = Examples.labelled(self.split.train, self.inventory).senses
        return classifier, Outcome.of(
            recipe,
            test,
            classifier.calibration.log_probabilities(logits, test.rows),
            np.bincount(senses, minlength=len(self.inventory.keys)),
            vectors=vectors,
            history=fitted.history,
            bases=classifier.bases,
            rows=len(rows),
            seconds=time.monotonic() - began,
        )

    def refit(
        self, recipe: Recipe, first: Classifier[Any], outcome: Outcome, work: Path
    ) -> Classifier[Any]:
        """Train on every row, with the number of epochs and the calibration that `first` found."""
        if not (self.split.test or self.split.dev):
            return first
        if outcome.history and "epochs" in flatten(recipe.settings):
            epochs = {"epochs": outcome.history.best_epoch + 1}
            recipe = recipe._replace(settings=changed(recipe.settings, epochs))
        classifier = self.blank(recipe, inventory_from_samples(self.samples, self.given))
        classifier.bases = first.bases
        senses = [entry[:2] for entry in self.inventory.entries]
        offsets = dict(zip(senses, first.calibration.offsets, strict=True))
        carried = np.array([offsets.get(entry[:2], 0.0) for entry in classifier.inventory.entries])
        classifier.calibration = first.calibration._replace(offsets=carried)
        self._fit(classifier, recipe, self.samples, [], work)
        return classifier

    def _fit(
        self,
        classifier: Classifier[Any],
        recipe: Recipe,
        rows: list[Sample],
        dev: list[Sample],
        work: Path,
    ) -> Fitted:
        if classifier.bases:
            names = " and ".join(classifier.bases)
            print(f"Training {recipe.label} on {len(rows):,} rows with {names}", file=sys.stderr)
        inventory, settings = classifier.inventory, classifier.settings
        language = (self.raw_text, self.forms, self.normalizer.to_dict())
        run = (recipe[1:], rows, dev, inventory.identity, language)
        task = Task(
            Examples.labelled(rows, inventory),
            Examples.labelled(dev, inventory),
            self.raw_text,
            self.forms,
            work,
            hashlib.sha256(repr(run).encode()).hexdigest()[:16],
            self.memo,
        )
        fitted = classifier.fit(task)
        for encoder in classifier.encoders:
            warn_if_uncovered(encoder.name, encoder.tokenizer, [s.sentence for s in self.samples])
        held_out = task.dev if fitted.held_out is None else task.train
        if len(held_out) and (settings.calibrate or settings.thresholds):
            logits = fitted.held_out
            logits = classifier.predict(held_out).logits if logits is None else logits
            if settings.calibrate:
                classifier.calibration = fit_temperature(logits, held_out, len(inventory.keys))
            if settings.thresholds:
                classifier.calibration = fit_thresholds(logits, held_out, classifier.calibration)
        return fitted


def _forms(lemmatizer: Lemmatizer, texts: list[str], inventory: Inventory) -> list[tuple[str, str]]:
    """The (form, lemma) pairs of the inventory's words in `texts`."""
    split = ([text[word.start : word.end] for word in split_words(text)] for text in texts)
    sentences = [words for words in split if words]
    pairs = {
        (plain(form), lemma)
        for words, analysis in zip(sentences, lemmatizer.lemmatize(sentences), strict=True)
        for form, (lemma, _) in zip(words, analysis, strict=True)
    }
    return sorted(pair for pair in pairs if inventory.candidates(pair[1]))
