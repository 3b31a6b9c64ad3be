"""Finding the targets of raw English text: parts of speech, lemmas, multiwords and names."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from swarmwsd.encoders.onnx import Reading
from swarmwsd.fitness.bundled.model import BundledModel, Weights, load_model
from swarmwsd.fitness.bundled.tagging import LOWER, TAGS, shapes
from swarmwsd.fitness.prior import Prior
from swarmwsd.lexicon import WordNet
from swarmwsd.lexicon.english import lookup_form, may_begin, readings
from swarmwsd.text import Document, Sentence, Skipped, Target, Word
from swarmwsd.text.words import split_words

LONGEST_MULTIWORD = 6
_DOUBT = 0.05
"""A part of speech stays open if the tagger finds it this likely, relative to its favourite."""
_POS = {pos: TAGS.index(pos) for pos in "nvar"}
_REASONS = {"name": "name", "auxiliary": "auxiliary", "function": "function word"}
_CLITIC = re.compile(r"(?:(n['’ʼ]t)|['’ʼ](?:s|re|ve|ll|d|m))$", re.IGNORECASE)
_BEFORE_INFINITIVE = re.compile(
    r"\b(?:to|will|shall|can|may|must|might|[cw]ould|should|did|does|do)(?:n['’]t|\s+not)?\s+$",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:\bhttps?://|\bwww\.)\S*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]*\w")


class _Tagged(NamedTuple):
    """A word with its likeliest tag, each tag's probability, and that of joining the last word.

    The tag is `given` if it is the caller's.
    """

    start: int
    end: int
    tag: str
    odds: list[float]
    joins: float
    given: bool


class _Open(NamedTuple):
    """A target with several `(lemma, pos, log odds)` readings, as *found* is *find* or *found*."""

    target: Target
    options: Sequence[tuple[str, str, float]]


class EnglishAnalyzer:
    """The `Analyzer` for WordNet. It tags on the encoder pass that the bundled scorer uses."""

    def __init__(
        self, wordnet: WordNet, model: BundledModel | None = None, weights: Weights | None = None
    ) -> None:
        self.wordnet, self.model = wordnet, model or load_model()
        self.weights = weights or self.model.weights
        self._readings = lru_cache(1 << 14)(partial(readings, wordnet=wordnet))

    def __reduce__(self) -> tuple[Any, ...]:
        return EnglishAnalyzer, (self.wordnet, self.model, self.weights)

    def analyze(self, document: Document) -> list[Sentence]:
        reading = self.model.read(document)
        analysed = []
        for index, (sentence, words) in enumerate(
            zip(document.sentences, self._tag(document, reading), strict=True)
        ):
            if sentence.targets is None:
                found = list(self._find(sentence.text, words))
            else:
                found = [
                    self._complete(sentence.text, target, word)
                    for target, word in zip(sentence.targets, words, strict=True)
                ]
            targets = [
                self._settle(item, sentence.text, index, reading)
                if isinstance(item, _Open)
                else item
                for item in found
                if not isinstance(item, Skipped)
            ]
            skipped = [item for item in found if isinstance(item, Skipped)]
            analysed.append(
                replace(sentence, targets=tuple(targets), skipped=(*sentence.skipped, *skipped))
            )
        return analysed

    def _tag(self, document: Document, reading: Reading) -> Iterator[list[_Tagged]]:
        """Each sentence's words, or its given targets. A tag that the caller gave stands."""
        words = [_words(sentence) for sentence in document.sentences]
        spans = [(i, word.start, word.end) for i, own in enumerate(words) for word in own]
        cases = [
            case
            for sentence, own in zip(document.sentences, words, strict=True)
            for case in shapes(sentence.text, own)
        ]
        logits = self.model.tag_logits(
            reading, np.array(spans, np.int64).reshape(-1, 3), np.array(cases, np.int64)
        )
        logits[np.array(cases) == LOWER, TAGS.index("name")] -= 4
        logits[:, : len(_POS)] += self.weights.content
        odds = np.exp(logits[:, :-1] - logits[:, :-1].max(axis=1, keepdims=True))
        joins = 0.5 + 0.5 * np.tanh(logits[:, -1] / 2)
        rows = zip(odds.argmax(axis=1).tolist(), odds.tolist(), joins.tolist(), strict=True)
        for own in words:
            yield [
                _Tagged(start, end, tag or TAGS[best], row, join, bool(tag))
                for (start, end, tag), (best, row, join) in zip(own, rows, strict=False)
            ]

    def _find(self, text: str, words: list[_Tagged]) -> Iterator[Target | _Open | Skipped]:
        i = 0
        while i < len(words):
            found, length = self._multiword(text, words, i)
            yield found or self._single(text, words, i)
            i += length

    def _multiword(
        self, text: str, words: list[_Tagged], i: int
    ) -> tuple[Target | _Open | None, int]:
        """The longest lemma of several words that starts at word `i` and is meant as one."""
        first, weights, reach, named = words[i], self.weights, [], words[i].tag == "name"
        for j in range(i + 1, min(i + LONGEST_MULTIWORD, len(words))):
            word = words[j]
            tight = word.start - words[j - 1].end == 1 and not text[word.start - 1].isspace()
            joins = 1.0 if tight or (named and word.tag == "name") else word.joins
            if joins < min(weights.noun_join, weights.other_join):
                break
            reach.append(joins)
        if reach and text[first.end : words[i + 1].start].isspace():
            second = text[words[i + 1].start : words[i + 1].end]
            if not may_begin(text[first.start : first.end], second, self.wordnet):
                return None, 1
        for length in range(len(reach) + 1, 1, -1):
            last, sure = words[i + length - 1], sum(reach[: length - 1]) / (length - 1)
            found = {
                pos: lemmas
                for pos, lemmas in self._readings(text[first.start : last.end]).items()
                if sure >= (weights.noun_join if pos == "n" else weights.other_join)
            }
            if found:
                pos = max(found, key=lambda pos: first.odds[_POS[pos]] + last.odds[_POS[pos]])
                return _target(Target(first.start, last.end, "", pos), found, first.odds), length
        return None, 1

    def _single(self, text: str, words: list[_Tagged], i: int) -> Target | _Open | Skipped:
        start, end, tag, *_ = word = words[i]
        written = text[start:end]
        if tag == "name":
            for lemma in self._readings(written).get("n", ()):
                rows = self.wordnet.candidates(lemma, "n")
                proper = tuple(row for row in rows if self.wordnet.proper[row])
                if proper and not _inside_name(text, words, i):
                    return Target(start, end, lemma, "n", among=proper)
        if written.isdigit():
            return Skipped(start, end, written, "number")
        if tag not in _POS:
            return Skipped(start, end, written, _REASONS.get(tag, tag))
        if found := self._readings(written):
            return _target(Target(start, end, "", tag if word.given else ""), found, word.odds)
        return Skipped(start, end, written, "not in the inventory")

    def _complete(self, text: str, target: Target, word: _Tagged) -> Target | _Open:
        """Give a caller's target the lemma and part of speech that it lacks."""
        if target.lemma:
            return target
        written = text[target.start : target.end]
        if not (found := self._readings(written)):
            return replace(target, lemma=lookup_form(written) or written)
        return _target(target, found, word.odds)

    def _settle(self, item: _Open, text: str, sentence: int, reading: Reading) -> Target:
        """Choose the reading by the tagger's odds and by how well its senses together fit."""
        target, wordnet, weights = item.target, self.wordnet, self.weights
        form, options = lookup_form(text[target.start : target.end]), item.options
        is_verb = any(option[:2] == (form, "v") for option in options)
        if is_verb and _BEFORE_INFINITIVE.search(text, max(target.start - 24, 0), target.start):
            options = [option for option in options if option[0] == form or option[1] != "v"]
        groups = [wordnet.candidates(lemma, pos) for lemma, pos, _ in options]
        rows = np.concatenate(groups)
        span = np.array([[sentence, target.start, target.end]])
        scores = self.model.sense_logits(reading, span, np.zeros_like(rows), wordnet.concepts[rows])
        scores += Prior(weights.count).of(wordnet.counts[rows], wordnet.ranks[rows])
        totals = np.logaddexp.reduceat(scores, np.cumsum([0, *map(len, groups[:-1])]))
        totals += [
            weights.tagger * odds + weights.own_lemma * (w == form) for w, _, odds in options
        ]
        lemma, pos, _ = options[int(totals.argmax())]
        return replace(target, lemma=lemma, pos=pos)


def _target(
    target: Target, found: Mapping[str, Sequence[str]], odds: Sequence[float]
) -> Target | _Open:
    """`target` with its lemma and part of speech, or with the readings that are still open.

    A part of speech that it already has stands, if the word has such a reading.
    """
    if target.pos in found:
        found = {target.pos: found[target.pos]}
    least = _DOUBT * max(odds[_POS[pos]] for pos in found)
    options = [
        (lemma, pos, math.log(odds[_POS[pos]] + 1e-30))
        for pos, lemmas in found.items()
        if odds[_POS[pos]] >= least
        for lemma in lemmas
    ]
    if len(options) > 1:
        return _Open(target, options)
    return Target(target.start, target.end, *options[0][:2], target.id, target.pin)


def _words(sentence: Sentence) -> list[Word]:
    """The spans to tag. *Dog's* is cut to *dog*; *don't* and web addresses need no tagger."""
    text = sentence.text
    if sentence.targets is not None:
        return [Word(target.start, target.end) for target in sentence.targets]
    if sentence.words is None:
        words = split_words(text)
    else:
        words = [word for word in sentence.words if any(map(str.isalnum, text[word[0] : word[1]]))]
    for i, (start, end, tag) in enumerate(words):
        if not text[start:end].isalnum() and (clitic := _CLITIC.search(text, start, end)):
            whole = clitic[1] or clitic.start() == start
            words[i] = Word(start, end, "auxiliary") if whole else Word(start, clitic.start(), tag)
    if "@" in text or "://" in text or "www." in text:
        for address in _ADDRESS.finditer(text):
            start, end = address.span()
            words = [word for word in words if word.end <= start or word.start >= end]
            words = sorted([*words, Word(start, end, "address")])
    return words


def _inside_name(text: str, words: list[_Tagged], i: int) -> bool:
    """Whether word `i` is only part of a name, like *Washington* in *Mrs. Ada Washington*."""
    pairs = (words[j : j + 2] for j in (i - 1, i) if 0 <= j < len(words) - 1)
    return any(
        a.tag == b.tag == "name" and text[a.end : b.start].strip() in ("", ".") for a, b in pairs
    )
