"""The page that shows induced senses."""

from dataclasses import asdict

from swarmwsd.errors import require
from swarmwsd.induction import InducedWord, Induction
from swarmwsd.report.figures import confusion_matrix, projection
from swarmwsd.report.page import Page


def induction_page(result: Induction) -> Page:
    """Each word's senses with key words, typical sentences and a plot of its uses."""
    frame = require("pandas", "report").DataFrame
    settings = asdict(result.settings)
    shown = ["seed", *["dimensions", "window", "min_count"] * (not result.settings.base)]
    facts = {
        "Vectors": result.embedder.name,
        "Number of senses": result.settings.senses or "from the labels, or else from the data",
        "Uses with a cluster": sum(bool(use.cluster) for use in result.uses),
        **{name.replace("_", " ").capitalize(): settings[name] for name in shown},
    }
    if (agreement := result.agreement()) is not None:
        facts["Adjusted Rand index against the column sense"] = agreement
    page = Page("Induced senses").facts(facts)
    page.note(
        "A cluster is a group of similar uses. It may be a topic or a set phrase rather than a "
        "sense, and a word with one sense is usually split too. Read the sentences, then rename, "
        "merge or delete senses in inventory.csv."
    )
    if result.left_out:
        page.section("Words left out")
        page.bullets(f"{word}: {reason}" for word, reason in result.left_out.items())
    checked = {w.word: w.validation.scores() for w in result.words.values() if w.validation}
    if checked:
        page.section("Cross-validation").table(
            frame(checked).T.rename_axis("word"),
            "Ten folds of the labelled uses, in percent. Precision, recall and F1 are means over "
            "senses. Only the other folds seed and name the clusters that a fold tests.",
            formats=".1f",
        )
    for word in result.words.values():
        rows = [(s.name, s.size, ", ".join(s.key_words)) for s in word.senses]
        page.section(word.word).table(frame(rows, columns=["sense", "uses", "key words"]))
        _details(page, word)
    return page


def _details(page: Page, word: InducedWord) -> None:
    lists = {"Nearest words": word.nearest, "Likely neighbours": word.neighbours}
    if related := {name: ", ".join(words) for name, words in lists.items() if words}:
        page.facts(related)
    if min(word.vectors.shape) > 2:
        plane = require("sklearn.decomposition", "train").PCA(2, random_state=0)
        page.figure(
            projection(plane.fit_transform(word.vectors), word.clusters),
            "Each context, on the first two principal components.",
        )
    for sense in word.senses:
        page.subsection(sense.name).bullets(sense.examples)
    if word.validation:
        page.figure(
            confusion_matrix(word.validation.gold, word.validation.predicted),
            "The labelled uses, each predicted without its fold.",
        )
