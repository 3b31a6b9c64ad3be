"""The page that `train` and `compare` write."""

from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmwsd.errors import require
from swarmwsd.evaluation import bootstrap_interval, mcnemar
from swarmwsd.report import figures
from swarmwsd.report.page import Page
from swarmwsd.training.metrics import TAIL, per_sense
from swarmwsd.training.settings import flatten

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from swarmwsd.training.results import Comparison, Outcome

NO_TEST = "Nothing was measured: no row can be held out until senses have several rows each."
_COLUMNS = {
    "model": "Model",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "tail_f1": "Tail F1",
    "calibration_error": "Calibration error",
    "mcnemar": "McNemar p",
    "seconds": "Seconds",
}
_WORDS_SHOWN, _ERRORS_SHOWN, _FEW_ROWS, _QUOTED = 3, 25, 100, 120


def summary_frame(result: "Comparison") -> "DataFrame":
    """A row of measures for each model."""
    return _frame(result.summary()).rename(columns=_COLUMNS).set_index("Model")


def write_report(result: "Comparison", path: str | Path) -> None:
    """Write every model's measures, and the first one's in detail, as one HTML file."""
    first, split = result.outcomes[0], result.split
    rows = f"{len(split.train):,} training, {len(split.dev):,} development"
    page = Page(f"Sense model: {first.recipe.label}", f"{rows} and {len(split.test):,} test rows")
    page.section("Results")
    if result.test:
        _results(page, result)
        _senses(page, result, first)
        _words(page, result, first)
        _errors(page, result, first)
    else:
        page.note(NO_TEST)
    page.section("Training")
    for outcome in result.outcomes:
        _training(page, outcome)
    page.write(path)


def _results(page: Page, result: "Comparison") -> None:
    first, size = result.outcomes[0], len(result.test)
    low, high = bootstrap_interval(first.right)
    page.note(
        f"{first.recipe.label} is right on {first.right.sum():,} of {size:,} test rows: "
        f"{first.metrics.accuracy:.1f}% (95% interval {low:.1f} to {high:.1f})."
        + " So few rows give only a rough measure."
        * (size < _FEW_ROWS)
    )
    if not result.split.given:
        page.text(
            "The table names no test rows, so some were drawn from each sense. The measures come "
            "from training without them. A saved model was then trained again on every row."
        )
    page.table(
        summary_frame(result),
        f"Percentages. Precision, recall and macro-F1 average over senses; tail F1 over those with "
        f"under {TAIL} training rows. Calibration error is the mean gap between confidence and "
        "accuracy. McNemar's exact test compares each model with the first.",
        formats=dict.fromkeys(_COLUMNS.values(), ".1f") | {"McNemar p": ".2g"},
    )
    pairs = [
        {
            "First": a.recipe.label,
            "Second": b.recipe.label,
            "Only the first is right": int(np.sum(a.right & ~b.right)),
            "Only the second": int(np.sum(b.right & ~a.right)),
            "p": mcnemar(a.right, b.right),
        }
        for a, b in combinations(result.outcomes, 2)
    ]
    if pairs:
        caption = "McNemar's test for every pair, not corrected for their number"
        page.table(_frame(pairs), caption, formats=".2g", fold=True)


def _senses(page: Page, result: "Comparison", outcome: "Outcome") -> None:
    test, entries = result.test, result.inventory.entries
    scores = per_sense(test.senses, outcome.predicted, len(entries))
    curves = {row: _roc(result, outcome, test.rows == row) for row in np.unique(test.senses)}
    trained = Counter((sample.word, sample.sense) for sample in result.split.train)
    tested = Counter(test.senses.tolist())
    records = [
        {
            "Word": entry.lemma,
            "Sense": entry.key,
            "Training rows": trained[entry[:2]],
            "Test rows": tested[row],
            **dict(zip(("Precision", "Recall", "F1"), scores[:, row], strict=True)),
            "AUC": _area(curves.get(row)),
            "Gloss": entry.gloss,
        }
        for row, entry in enumerate(entries)
        if not np.isnan(scores[2, row])
    ]
    page.section("Senses")
    if drawn := [curve for curve in curves.values() if curve is not None]:
        ambiguous = (test.rows >= 0) & ((test.rows >= 0).sum(1, keepdims=True) > 1)
        page.figure(
            _roc_figure(drawn, _roc(result, outcome, ambiguous)),
            "ROC curves of each sense against its word's other senses, and their averages.",
        )
    formats = {"Precision": ".1f", "Recall": ".1f", "F1": ".1f", "AUC": ".3f"}
    page.table(_frame(records), "Each sense", formats=formats, fold=len(records) > 20)


def _words(page: Page, result: "Comparison", outcome: "Outcome") -> None:
    test, keys = result.test, np.array(result.inventory.keys, object)
    words = [members for senses, members in test.by_word(result.inventory) if len(senses) > 1]
    words.sort(key=lambda members: (-np.sum(~outcome.right[members]), -len(members)))
    page.section("Words with the most errors")
    for members in words[:_WORDS_SHOWN]:
        gold, predicted = keys[test.senses[members]], keys[outcome.predicted[members]]
        page.subsection(test.samples[members[0]].word)
        page.figure(figures.confusion_matrix(list(gold), list(predicted)), "Confusion matrix.")
        if len(members) > 2:
            own = outcome.vectors is not None
            points = (outcome.probabilities if outcome.vectors is None else outcome.vectors)[
                members
            ]
            page.figure(
                figures.projection(points, list(gold)),
                f"The test rows' {'vectors' if own else 'probabilities'} on their first two "
                "principal components, coloured by the right sense.",
            )


def _errors(page: Page, result: "Comparison", outcome: "Outcome") -> None:
    confidence, records = outcome.probabilities.max(1), []
    wrong = np.flatnonzero(~outcome.right)
    for index in wrong[np.argsort(-confidence[wrong], kind="stable")][:_ERRORS_SHOWN]:
        sample = result.test.samples[index]
        left, right = sample.sentence[: sample.start], sample.sentence[sample.end :]
        records.append(
            {
                "Row": str(sample.row),
                "Sentence": f"{left[-_QUOTED:]}⟦{sample.form}⟧{right[:_QUOTED]}",
                "Label": sample.sense,
                "Predicted": result.inventory.keys[outcome.predicted[index]],
                "Confidence": confidence[index],
            }
        )
    page.section("Worst errors")
    if records:
        caption = "The most confident errors. Check these rows' labels first."
        page.table(_frame(records), caption, formats=".2f")
    else:
        page.text("No test row was wrong.")


def _training(page: Page, outcome: "Outcome") -> None:
    page.subsection(outcome.recipe.label)
    settings = flatten(outcome.recipe.settings)
    facts = {"Encoders": ", ".join(outcome.bases), "Rows learned from": outcome.rows}
    facts["Settings"] = ", ".join(f"{k}={v}" for k, v in settings.items() if k != "base")
    page.facts({name: value for name, value in facts.items() if value != ""})
    if history := outcome.history:
        # A model that reports its metrics by name also repeats one of them as its score.
        epochs = [
            {k: v for k, v in epoch.items() if k != "score" or "accuracy" not in epoch}
            for epoch in history.epochs
        ]
        page.figure(figures.loss_curves(epochs, best_epoch=history.best_epoch), "Loss by epoch.")


def _roc(result: "Comparison", outcome: "Outcome", cells: np.ndarray) -> np.ndarray | None:
    """(2, points): false and true positive rates over the candidates that `cells` (n, k) marks."""
    gold = result.test.gold[cells]
    if gold.all() or not gold.any():
        return None
    roc_curve = require("sklearn.metrics", "train").roc_curve
    return np.array(roc_curve(gold, outcome.probabilities[cells])[:2])


def _area(curve: np.ndarray | None) -> float:
    return np.nan if curve is None else float(np.trapezoid(curve[1], curve[0]))


def _roc_figure(curves: list[np.ndarray], micro: Any) -> "Figure":
    figure, (panel,) = figures.canvas(size=(7.0, 4.2))
    for curve in curves[:: len(curves) // 200 + 1]:
        (each,) = panel.plot(*curve, color="#c9ced6", linewidth=0.7)
    grid = np.linspace(0, 1, 201)
    mean = np.mean([np.interp(grid, *curve) for curve in curves], 0)
    handles = [
        *panel.plot(*micro, color=figures.colour(0)),
        *panel.plot([0, *grid], [0, *mean], color=figures.colour(1)),
    ]
    areas = f"micro, AUC {_area(micro):.3f}", f"macro, AUC {np.mean([*map(_area, curves)]):.3f}"
    panel.set(xlabel="False positive rate", ylabel="True positive rate")
    figures.legend(figure, [*handles, each], [*areas, "each sense"])
    return figure


def _frame(records: list[dict[str, Any]]) -> "DataFrame":
    return require("pandas", "report").DataFrame(records)
