"""Labelled uses, from a table or from text in which they are written `word/tag`."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import regex

from swarmwsd.errors import InputError
from swarmwsd.formats.samples import Sample, read_samples
from swarmwsd.formats.tables import is_table
from swarmwsd.formats.text import read_lines
from swarmwsd.induction.corpus import word_finder
from swarmwsd.text import Document, Sentence
from swarmwsd.text.normalize import Normalizer, plain
from swarmwsd.text.sentences import split_sentences

_TAGGED = regex.compile(
    r"(?<![\w/]|\w[.@'’-])(?P<form>\p{L}\w*+(?:['’-]\w++)*+)/(?P<tag>\w++(?:[.:%-]\w++)*+)(?!/)"
)


def read_labelled(path: str | Path, words: Sequence[str], normalizer: Normalizer) -> list[Sample]:
    """The rows of a table that have a sense, or the tagged uses of `words` in a text.

    With no `words`, a text's words are those that it tags in more than one way, which leaves out
    *and/or* and most part-of-speech tags.
    """
    if is_table(path):
        rows = read_samples(path, labelled=False, normalizer=normalizer)
        if labelled := [row for row in rows if row.sense]:
            return labelled
        raise InputError(f"{path} has no row with a label in the column 'sense'")
    tagged = [
        sample for row, line in enumerate(read_lines(path), 1) for sample in _untag(line, row)
    ]
    if not words:
        tags: dict[str, set[str]] = {}
        for sample in tagged:
            tags.setdefault(sample.word, set()).add(sample.sense)
        words = [word for word in tags if len(tags[word]) > 1]
    finder = word_finder(words, normalizer)
    labelled, passed = [], dict[str, None]()
    for text, samples in groupby(tagged, lambda sample: sample.sentence):
        [sentence] = finder.analyze(Document((Sentence(text),)))
        for sample in samples:
            found = [t.lemma for t in sentence.targets or () if t.start <= sample.start < t.end]
            labelled += [replace(sample, word=word) for word in found]
            if not found:
                passed[sample.word] = None
    if not labelled:
        raise InputError(
            f"{path} tags no word to induce; write uses as in bank/river, and give --word"
        )
    if passed:
        shown = ", ".join([*passed][:8]) + ", …" * (len(passed) > 8)
        warnings.warn(f"{path}: tags are ignored on words not induced: {shown}", stacklevel=2)
    return labelled


def _untag(line: str, row: int) -> Iterator[Sample]:
    for sentence in split_sentences([line]):
        text, removed = _TAGGED.sub(r"\g<form>", sentence.text), 0
        for match in _TAGGED.finditer(sentence.text):
            start, form, tag = match.start() - removed, match["form"], match["tag"]
            yield Sample(text, plain(form), tag, start, start + len(form), row=row)
            removed += len(tag) + 1
