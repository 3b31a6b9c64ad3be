"""From a table to trained and measured models."""

import hashlib
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from swarmwsd.encoders.choose import warn_if_uncovered
from swarmwsd.errors import InputError
from swarmwsd.formats.inventories import inventory_from_samples, read_inventory
from swarmwsd.formats.samples import Sample, read_samples, seen_forms
from swarmwsd.formats.text import read_lines
from swarmwsd.lexicon import CustomInventory, Inventory
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.storage import check_model_folder
from swarmwsd.text.normalize import Normalizer
from swarmwsd.training.calibration import fit_temperature, fit_thresholds
from swarmwsd.training.catalogue import COMPARED, DEFAULT, Recipe, model_class, read_recipes
from swarmwsd.training.classifier import Classifier, Fitted, Task
from swarmwsd.training.examples import Examples
from swarmwsd.training.results import Comparison, Outcome, Training
from swarmwsd.training.saving import Model
from swarmwsd.training.settings import Settings, changed, flatten
from swarmwsd.training.splits import Split, split_samples

Table = str | Path | Sequence[Sample]
BASELINES = ("commonest", "svm")


def train(
    table: Table,
    output: str | Path | None = None,
    *,
    model: str = DEFAULT,
    inventory: Inventory | str | Path | None = None,
    normalizer: Normalizer | None = None,
    raw_text: Sequence[str | Path] = (),
    **settings: Any,
) -> Training:
    """Train one model, measure it beside two quick baselines, and save it in `output`.

    If the table names no test rows, some are held out for the measures, and the model is then
    trained again on every row. With `output`, a run that was interrupted resumes.

    Args:
        model: `MODEL[:PRESET,SETTING=VALUE,...]`, such as `bart:baseline`.
        raw_text: files of unlabelled text, for the models that pretrain.
        settings: any of the model's settings, such as `base` or `seed`.
    """
    if output is not None:
        check_model_folder(output)
    [recipe] = read_recipes([model], settings)
    baselines = read_recipes([name for name in BASELINES if name != model], {})
    study = _Study.of(table, [recipe], inventory, normalizer, raw_text, recipe.settings.seed)
    with _workspace(output) as work:
        classifier, outcome = study.measure(recipe, work)
        others = [study.measure(other, work)[1] for other in baselines if study.split.train]
        rows = study.split.train + study.split.dev
        if not study.split.given:
            classifier, rows = study.refit(recipe, classifier, outcome, work), study.samples
        analyzer = LookupAnalyzer(
            classifier.inventory, normalizer=study.normalizer, forms=seen_forms(rows)
        )
        trained = Model(recipe.model, classifier, analyzer)
        if output is not None:
            trained.save(output)
    return Training(study.inventory, study.split, study.test, [outcome, *others], trained)


def compare(
    table: Table,
    models: Sequence[str] = COMPARED,
    *,
    output: str | Path | None = None,
    inventory: Inventory | str | Path | None = None,
    normalizer: Normalizer | None = None,
    raw_text: Sequence[str | Path] = (),
    **settings: Any,
) -> Comparison:
    """Train `models` on one split, and rank them by test accuracy. The models are not kept.

    Each of `settings` goes to the models that have it. Checkpoints are kept beside `output` until
    the run ends. See `train` for the rest.
    """
    recipes = read_recipes(list(models), settings)
    seed = changed(Settings(), {"seed": settings.get("seed", 0)}).seed
    study = _Study.of(table, recipes, inventory, normalizer, raw_text, seed)
    if not study.split.test:
        raise InputError("no row can be held out: comparing needs senses with two or more rows")
    with _workspace(output) as work:
        outcomes = [study.measure(recipe, work)[1] for recipe in recipes]
    outcomes.sort(key=lambda outcome: (-outcome.metrics.accuracy, -outcome.metrics.macro_f1))
    return Comparison(study.inventory, study.split, study.test, outcomes)


@dataclass(frozen=True)
class _Study:
    """One table, checked and split. `inventory` counts only the rows that are not for testing."""

    samples: list[Sample]
    split: Split
    given: Inventory | None
    inventory: CustomInventory
    normalizer: Normalizer
    raw_text: list[str]

    @classmethod
    def of(
        cls,
        table: Table,
        recipes: Sequence[Recipe],
        given: Inventory | str | Path | None,
        normalizer: Normalizer | None,
        raw_text: Sequence[str | Path],
        seed: int,
    ) -> "_Study":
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
        study = cls(list(table), split, given, inventory, normalizer, lines)
        study.check(recipes)
        return study

    def check(self, recipes: Sequence[Recipe]) -> None:
        classifiers = [self.blank(recipe, self.inventory) for recipe in recipes]
        glossed = any(entry.gloss for entry in self.inventory.entries)
        for recipe, classifier in zip(recipes, classifiers, strict=True):
            if classifier.needs_glosses and not glossed:
                raise InputError(f"{recipe.label} needs glosses: give them with --inventory")
            if not self.split.train and (classifier.needs_labels or not glossed):
                raise InputError(f"{recipe.label} has no rows to train on: all are held out")
        if self.raw_text and not any(classifier.reads_raw_text for classifier in classifiers):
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
        run = (recipe[1:], rows, dev, self.raw_text, inventory.identity, self.normalizer.to_dict())
        task = Task(
            Examples.labelled(rows, inventory),
            Examples.labelled(dev, inventory),
            self.raw_text,
            work,
            hashlib.sha256(repr(run).encode()).hexdigest()[:16],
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


@contextmanager
def _workspace(output: str | Path | None) -> Iterator[Path]:
    """A hidden folder for checkpoints beside `output`. It outlives only a run that fails."""
    if output is None:
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch)
        return
    path = Path(output).resolve()
    work = path.with_name(f".{path.name}.resume")
    work.mkdir(parents=True, exist_ok=True)
    try:
        yield work
    except BaseException:
        if not any(work.iterdir()):
            work.rmdir()
        raise
    shutil.rmtree(work)
