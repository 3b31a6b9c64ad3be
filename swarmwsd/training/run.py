"""From a table to trained and measured models."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from swarmwsd.errors import InputError
from swarmwsd.formats.samples import seen_forms
from swarmwsd.lexicon import Inventory
from swarmwsd.lexicon.lookup import Lemmatizer, LookupAnalyzer
from swarmwsd.storage import check_model_folder
from swarmwsd.text.normalize import Normalizer
from swarmwsd.training.catalogue import COMPARED, DEFAULT, read_recipes
from swarmwsd.training.experiment import Experiment, Table
from swarmwsd.training.results import Comparison, Training
from swarmwsd.training.saving import Model
from swarmwsd.training.settings import Settings, changed

BASELINES = ("commonest", "svm")


def train(
    table: Table,
    output: str | Path | None = None,
    *,
    model: str = DEFAULT,
    inventory: Inventory | str | Path | None = None,
    normalizer: Normalizer | None = None,
    raw_text: Sequence[str | Path] = (),
    lemmatizer: Lemmatizer | None = None,
    **settings: Any,
) -> Training:
    """Train one model, measure it beside two quick baselines, and save it in `output`.

    If the table names no test rows, some are held out for the measures, and the model is then
    trained again on every row. With `output`, a run that was interrupted resumes.

    Args:
        model: `MODEL[:PRESET,SETTING=VALUE,...]`, such as `bart:baseline`.
        raw_text: files of unlabelled text, for the models that pretrain.
        lemmatizer: finds more forms of the words, for `sdm`'s graph and the saved word look-up.
        settings: any of the model's settings, such as `base` or `seed`.
    """
    if output is not None:
        check_model_folder(output)
    [recipe] = read_recipes([model], settings)
    baselines = read_recipes([name for name in BASELINES if name != model], {})
    data = Experiment.of(
        table, [recipe], inventory, normalizer, raw_text, lemmatizer, recipe.settings.seed
    )
    with _workspace(output) as work, closing(data.memo):
        classifier, outcome = data.measure(recipe, work)
        others = [data.measure(other, work)[1] for other in baselines if data.split.train]
        rows = data.split.train + data.split.dev
        if not data.split.given:
            classifier, rows = data.refit(recipe, classifier, outcome, work), data.samples
        forms = {form: [lemma] for form, lemma in data.forms} | seen_forms(rows)
        analyzer = LookupAnalyzer(classifier.inventory, normalizer=data.normalizer, forms=forms)
        trained = Model(recipe.model, classifier, analyzer)
        if output is not None:
            trained.save(output)
    return Training(data.inventory, data.split, data.test, [outcome, *others], trained)


def compare(
    table: Table,
    models: Sequence[str] = COMPARED,
    *,
    output: str | Path | None = None,
    inventory: Inventory | str | Path | None = None,
    normalizer: Normalizer | None = None,
    raw_text: Sequence[str | Path] = (),
    lemmatizer: Lemmatizer | None = None,
    **settings: Any,
) -> Comparison:
    """Train `models` on one split, and rank them by test accuracy. The models are not kept.

    Each of `settings` goes to the models that have it. Checkpoints are kept beside `output` until
    the run ends. See `train` for the rest.
    """
    recipes = read_recipes(list(models), settings)
    seed = changed(Settings(), {"seed": settings.get("seed", 0)}).seed
    data = Experiment.of(table, recipes, inventory, normalizer, raw_text, lemmatizer, seed)
    if not data.split.test:
        raise InputError("no row can be held out: comparing needs senses with two or more rows")
    with _workspace(output) as work, closing(data.memo):
        outcomes = [data.measure(recipe, work)[1] for recipe in recipes]
    outcomes.sort(key=lambda outcome: (-outcome.metrics.accuracy, -outcome.metrics.macro_f1))
    return Comparison(data.inventory, data.split, data.test, outcomes)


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
