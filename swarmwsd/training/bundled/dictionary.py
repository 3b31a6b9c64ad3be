"""WordNet's example sentences and definitions as labelled text."""

from collections.abc import Mapping

import numpy as np

from swarmwsd.fitness.bundled.tagging import TAGS, shapes
from swarmwsd.lexicon import WordNet
from swarmwsd.lexicon.english import base_forms, readings
from swarmwsd.text.words import split_words
from swarmwsd.training.sdm import Example, Label


def concept_definitions(wordnet: WordNet) -> list[Example]:
    """Each concept as `synonyms: definition`, labelled on the synonyms."""
    rows = np.unique(wordnet.concepts, return_index=True)[1].tolist()
    examples = []
    for row, gloss in zip(rows, wordnet.glossary().glosses, strict=True):
        before, names = "to " * (wordnet.sense(row).pos == "v"), ", ".join(gloss.lemmas[:4])
        label = Label(len(before), len(before + names), [row], [row])
        examples.append(Example(f"{before}{names}: {gloss.definition}", [label]))
    return examples


def rivals(written: str, lemma: str, pos: str, wordnet: WordNet) -> list[int]:
    """The senses of `lemma`, then those of any other that the form fits, as *found* fits *find*."""
    lemmas = [lemma, *readings(written, wordnet).get(pos, ())]
    return list(dict.fromkeys(row for word in lemmas for row in wordnet.candidates(word, pos)))


def dictionary_examples(wordnet: WordNet) -> tuple[list[list[Example]], list[Example]]:
    """For each example sentence its variants, and a definition for each sense that has neither."""
    rows_of: dict[int, list[int]] = {}
    for row, concept in enumerate(wordnet.concepts.tolist()):
        rows_of.setdefault(concept, []).append(row)
    examples, definitions = [], []
    for concept, gloss in enumerate(wordnet.glossary().glosses):
        rows = {wordnet.sense(row).lemma: row for row in rows_of[concept]}
        pos = wordnet.sense(rows_of[concept][0]).pos
        ambiguous = [lemma for lemma in rows if len(wordnet.candidates(lemma, pos)) > 1]
        used: set[str] = set()
        for text in gloss.examples:
            if not (found := _find(text, rows, pos, wordnet)):
                continue
            start, end, lemma = found
            if lemma in ambiguous:
                variants = [(text[start:end], lemma)]
            else:  # nothing to learn from it, but an ambiguous synonym can take its place
                plain = text[start:end].lower().replace(" ", "_") == lemma
                variants = [(other.replace("_", " "), other) for other in ambiguous if plain]
            used.update(lemma for _, lemma in variants)
            if variants:
                examples.append(
                    [
                        _single(text[:start], form, text[end:], rows[w], wordnet)
                        for form, w in variants
                    ]
                )
        for lemma in (lemma for lemma in ambiguous if lemma not in used):
            form = lemma.replace("_", " ")
            before = "to " if pos == "v" else ""
            single = _single(before, form, f": {gloss.definition}", rows[lemma], wordnet)
            definitions.append(single._replace(extras=()))
    return examples, definitions


def _find(
    text: str, lemmas: Mapping[str, int], pos: str, wordnet: WordNet
) -> tuple[int, int, str] | None:
    """The longest stretch of `text` that is a form of one of `lemmas`."""
    words = split_words(text)
    for length in sorted({len(split_words(lemma)) for lemma in lemmas}, reverse=True):
        for first, last in zip(words, words[max(length, 1) - 1 :], strict=False):
            form = text[first.start : last.end].lower().replace(" ", "_")
            if any(form[0] == lemma[0] for lemma in lemmas) or pos == "v":
                for lemma in base_forms(form, pos, wordnet):
                    if lemma in lemmas:
                        return first.start, last.end, lemma
    return None


def _single(before: str, form: str, after: str, row: int, wordnet: WordNet) -> Example:
    sense, text, start = wordnet.sense(row), before + form + after, len(before)
    label = Label(start, start + len(form), rivals(form, sense.lemma, sense.pos, wordnet), [row])
    words = split_words(text)
    extras = [
        (word.start, word.end, TAGS.index(sense.pos), int(word.start > start), shape)
        for word, shape in zip(words, shapes(text, words), strict=True)
        if label.start <= word.start < label.end
    ]
    return Example(text, [label], extras)
