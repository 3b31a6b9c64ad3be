"""The report on a trained morphological analyser."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from swarmwsd.errors import require
from swarmwsd.morphology import Corpus, MorphModel, Trained
from swarmwsd.morphology.inspection import attention, character_roles, vectors
from swarmwsd.morphology.model import runs
from swarmwsd.morphology.scores import predict
from swarmwsd.report.figures import canvas, confusion_matrix, literal, loss_curves, projection
from swarmwsd.report.page import Page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

POINTS = 600
"""In an embedding plot."""
SHOWN = 10
"""The length of the sentence or word whose attention is drawn, and of a list of mistakes."""
ROLES = "A character is the first or last of its morpheme, inside it, or a morpheme alone."


def morphology_report(trained: Trained) -> Page:
    """Scores, loss curves, and for each task its confusions, vectors and attention."""
    pandas, model, history = require("pandas", "report"), trained.model, trained.history
    page = Page("Morphological analyser", f"Trained on {trained.training}")
    gold, predicted = trained.development, trained.predicted
    page.section("Scores")
    if scores := trained.scores:
        frame = pandas.DataFrame.from_dict(scores, orient="index").loc[list(scores)]
        caption = f"Percent right in the development data: {gold}. It also chose the epoch."
        page.table(frame, caption, formats=".1f")
    else:
        page.note("There was no development data, so the plots show training data: they flatter.")
        gold = Corpus(trained.training.sentences[:POINTS], trained.training.words[:POINTS])
        predicted = predict(model, gold)
    epochs = [{k: v for k, v in epoch.items() if k != "score"} for epoch in history.epochs]
    page.section("Training").figure(
        loss_curves(epochs, best_epoch=history.best_epoch),
        "The training loss is measured with dropout on.",
    )
    if gold.sentences:
        _tagging(page.section("Lemmas and tags"), model, gold, predicted)
    if gold.words:
        _segmentation(page.section("Morphemes"), model, gold, predicted)
    return page.section("Settings").facts(
        {name: _setting(value) for name, value in asdict(model.settings).items()}
    )


def _tagging(page: Page, model: MorphModel, gold: Corpus, predicted: Corpus) -> None:
    pairs = [(a, b) for a, b in zip(gold.tokens, predicted.tokens, strict=True) if a.upos]
    matrix = confusion_matrix([a.upos for a, _ in pairs], [b.upos for _, b in pairs])
    page.figure(matrix, "Confusion matrix of parts of speech.")
    _mistakes(page, "lemmas", ((a.form, a.lemma, b.lemma) for a, b in pairs if a.lemma))
    sample = Corpus(gold.sentences[next(runs(list(map(len, gold.sentences)), POINTS))])
    _embedding(page, vectors(model, sample), [t.upos or "_" for t in sample.tokens], "word")
    sentence = min(gold.sentences, key=lambda sentence: abs(len(sentence) - SHOWN))[: 3 * SHOWN]
    _attention(page, model, Corpus([sentence]), [token.form for token in sentence], "a sentence")


def _segmentation(page: Page, model: MorphModel, gold: Corpus, predicted: Corpus) -> None:
    matrix = confusion_matrix(character_roles(gold.words), character_roles(predicted.words))
    page.figure(matrix, f"Confusion matrix of characters. {ROLES}")
    pairs = zip(gold.words, predicted.words, strict=True)
    _mistakes(page, "morphemes", ((a.word, " ".join(a[1]), " ".join(b[1])) for a, b in pairs))
    words = gold.words[:: len(gold.words) * SHOWN // POINTS + 1]
    _embedding(page, vectors(model, Corpus(words=words)), character_roles(words), "character")
    item = min(gold.words, key=lambda item: abs(len(item.word) - SHOWN))
    _attention(page, model, Corpus(words=[item]), item.word, f"the word {' + '.join(item.morphs)}")


def _mistakes(page: Page, what: str, answers: Iterable[tuple[str, str, str]]) -> None:
    wrong = Counter(answer for answer in answers if answer[1] != answer[2]).most_common(SHOWN)
    if wrong:
        rows, columns = [(*row, n) for row, n in wrong], ["word", "gold", "predicted", "times"]
        frame = require("pandas", "report").DataFrame(rows, columns=columns)
        page.table(frame, f"Wrong {what}, commonest first", fold=True)


def _embedding(page: Page, points: np.ndarray, labels: Sequence[str], unit: str) -> None:
    if len(np.unique(points, axis=0)) > 3:
        manifold = require("sklearn.manifold", "train")
        tsne = manifold.TSNE(perplexity=min(30, len(points) / 4), max_iter=400, random_state=0)
        caption = f"t-SNE of the fused vectors, a point for each {unit}."
        page.figure(projection(tsne.fit_transform(points), labels), caption)


def _attention(
    page: Page, model: MorphModel, sample: Corpus, labels: Sequence[str], what: str
) -> None:
    if "transformer" in model.settings.branches:
        caption = f"Attention in {what}: the last Transformer layer, averaged over its heads."
        page.figure(_heat_map(attention(model, sample), labels), caption)


def _heat_map(weights: np.ndarray, labels: Sequence[str]) -> "Figure":
    names, side = [literal(label, 20) for label in labels], 2.2 + 0.25 * len(labels)
    figure, (panel,) = canvas(size=(side + 1, side))
    places = np.arange(len(names))
    figure.colorbar(panel.pcolormesh(places, places, weights, cmap="Blues", vmin=0), shrink=0.7)
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    panel.set_xticks(places, names, **slanted if max(map(len, names)) > 1 else {})
    panel.set_yticks(places, names)
    panel.set(xlabel="Attended to", ylabel="Attending", aspect="equal")
    panel.invert_yaxis()
    panel.grid(False)
    return figure


def _setting(value: object) -> object:
    if isinstance(value, dict):
        return ", ".join(f"{name} {size}" for name, size in value.items())
    return ", ".join(value) if isinstance(value, tuple) else value
