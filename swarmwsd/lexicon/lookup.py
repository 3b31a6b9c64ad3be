"""Finding the words of the user's own inventory in raw text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple, Protocol

import regex

from swarmwsd.errors import InputError
from swarmwsd.lexicon.custom import CustomInventory, fold
from swarmwsd.lexicon.inflection import (
    SURE,
    UNSPACED,
    english_lemmas,
    likeness,
    looks_english,
    shared_length,
)
from swarmwsd.lexicon.inventory import Inventory
from swarmwsd.text import Document, Sentence, Skipped, Target, Word
from swarmwsd.text.normalize import Normalizer
from swarmwsd.text.words import split_words, word_tag

_POS = {"n": "n", "name": "n", "v": "v", "auxiliary": "v", "a": "a", "r": "r"}
_JOINERS = frozenset(["", *"-‐‑_'’"])
_MARK = regex.compile(r"[\p{P}\p{S}]")
_SHORTEST_STEM, _LONGEST_ENDING = 3, 8
_PIECE = regex.compile(rf"(?={UNSPACED.pattern})\X|(?:(?!{UNSPACED.pattern}).)+")


class Lemmatizer(Protocol):
    """A lemmatiser and tagger, such as a trained morphological analyser."""

    def lemmatize(self, sentences: Sequence[Sequence[str]]) -> Sequence[Sequence[tuple[str, str]]]:
        """For each token of each sentence, its lemma and Universal tag. Either may be empty."""


class _Token(NamedTuple):
    start: int
    end: int
    tag: str
    readings: tuple[str, ...]  # what it may be a form of, likeliest first
    guess: str = ""  # the lemmatiser's tag


class LookupAnalyzer:
    """The `Analyzer` for any inventory but WordNet.

    A word is looked up as written, as a known form, by the user's affix rules, as an English
    inflection, and by the endings that known forms share. A lemmatiser's answer comes before all
    of these. The longest multiword wins.

    >>> from swarmwsd.lexicon import Entry
    >>> inventory = CustomInventory([Entry("doki", "horse")])
    >>> analyzer = LookupAnalyzer(inventory, forms={"dawaki": ["doki"]})
    >>> [sentence] = analyzer.analyze(Document((Sentence("Dawaki biyu"),)))
    >>> sentence.targets[0].lemma, sentence.skipped[0].reason
    ('doki', 'not in the inventory')

    Args:
        normalizer: the user's stop words, spelling variants and affix rules.
        forms: the dictionary words that each inflected form stands for.
    """

    def __init__(
        self,
        inventory: Inventory,
        *,
        normalizer: Normalizer | None = None,
        forms: Mapping[str, Iterable[str]] | None = None,
        lemmatizer: Lemmatizer | None = None,
    ) -> None:
        self.inventory = inventory
        self.normalizer = normalizer or Normalizer()
        self.forms = {form: list(words) for form, words in (forms or {}).items()}
        self.lemmatizer = lemmatizer
        self._lemmas: dict[str, list[str]] = {}
        self._seen: dict[str, list[str]] = {}
        for lemma in dict.fromkeys(inventory.sense(r).lemma for r in range(len(inventory.keys))):
            self._lemmas.setdefault(self._key(lemma), []).append(lemma)
        for form, words in self.forms.items():
            for word in filter(inventory.candidates, words):
                self._learn(self._key(form), word)
        for entry in inventory.entries if isinstance(inventory, CustomInventory) else ():
            for form in entry.forms:
                self._learn(self._key(form), entry.lemma)
        self._parts, self._beginnings = set(self._lemmas), set[str]()
        self._by_start: dict[str, list[str]] = {}
        for key in self._lemmas:
            parts = key.split(" ")
            self._parts.update(parts)
            self._beginnings.update(" ".join(parts[:n]) for n in range(1, len(parts)))
            self._by_start.setdefault(key[:2], []).append(key)
        self._endings = _shared_endings(self._seen)
        self._readings = lru_cache(1 << 16)(self._find_readings)

    def __reduce__(self) -> tuple[Any, ...]:
        restore = partial(self.from_dict, lemmatizer=self.lemmatizer)
        return restore, (self.inventory, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        """The rules and forms, as JSON values for a model's manifest."""
        return {"normalizer": self.normalizer.to_dict(), "forms": self.forms}

    @classmethod
    def from_dict(
        cls, inventory: Inventory, stored: Mapping[str, Any], lemmatizer: Lemmatizer | None = None
    ) -> "LookupAnalyzer":
        """The inverse of `to_dict`."""
        normalizer = Normalizer.from_dict(stored["normalizer"])
        return cls(inventory, normalizer=normalizer, forms=stored["forms"], lemmatizer=lemmatizer)

    def analyze(self, document: Document) -> list[Sentence]:
        """The document's sentences, each with its targets and the reason for each skipped word."""
        work = [(s, self._tokens(s.text, s.words)) for s in document.sentences]
        if self.lemmatizer is not None and any(tokens for _, tokens in work):
            self._lemmatize(self.lemmatizer, [pair for pair in work if pair[1]])
        analysed = []
        for sentence, tokens in work:
            if sentence.targets is None:
                analysed.append(self._find_targets(sentence, tokens))
            else:
                given = tuple(self._with_lemma(t, sentence.text, tokens) for t in sentence.targets)
                analysed.append(replace(sentence, targets=given))
        return analysed

    def _learn(self, written: str, word: str) -> None:
        """Note a form of `word`. Each part of a multiword is noted apart, to combine freely."""
        parts, bases = written.split(" "), self._key(word).split(" ")
        if len(parts) == len(bases) and not UNSPACED.search(written):
            for part, base in zip(parts, bases, strict=True):
                self._seen.setdefault(part, []).append(base)
        else:
            self._lemmas.setdefault(written, []).append(word)

    def _key(self, word: str) -> str:
        """The word's tokens in their standard spelling, with a space between them."""
        parts = [word[start:end] for start, end, _ in _split(word)] or [word]
        return " ".join(map(self.normalizer.spelling, parts))

    def _find_readings(self, written: str, english: bool = False) -> tuple[str, ...]:
        key = self._key(written)
        _, *stems = self.normalizer.stems(key)
        found = [key, *self._seen.get(key, ()), *stems]
        found += (word for stem in stems for word in self._seen.get(stem, ()))
        if english and key.isascii():
            found += english_lemmas(key)
        for cut in range(min(len(key) - _SHORTEST_STEM, _LONGEST_ENDING) + 1):
            stem, ending = key[: len(key) - cut], key[len(key) - cut :]
            found += (stem + base for base in self._endings.get(ending, ()))
        return tuple(reading for reading in dict.fromkeys(found) if reading in self._parts)

    def _tokens(self, text: str, words: Sequence[Word] | None = None) -> list[_Token]:
        english = looks_english(text)
        return [
            _Token(start, end, tag, self._readings(text[start:end], english))
            for start, end, tag in (_split(text) if words is None else words)
        ]

    def _lemmatize(self, lemmatizer: Lemmatizer, work: list[tuple[Sentence, list[_Token]]]) -> None:
        """Put the lemmatiser's answers into the tokens. It sees the punctuation between them."""
        spans, forms = [], []
        for sentence, tokens in work:
            marks = _MARK.finditer(sentence.text) if sentence.words is None else ()
            inside = {at for token in tokens for at in range(token.start, token.end)}
            found = [(token.start, token.end, i) for i, token in enumerate(tokens)]
            found += [(m.start(), m.end(), -1) for m in marks if m.start() not in inside]
            spans.append(sorted(found))
            forms.append([sentence.text[start:end] for start, end, _ in spans[-1]])
        answers = lemmatizer.lemmatize(forms)
        if list(map(len, answers)) != list(map(len, forms)):
            raise InputError("the lemmatiser must give one (lemma, tag) for each token")
        for (_, tokens), places, answer in zip(work, spans, answers, strict=True):
            for (_, _, i), (lemma, tag) in zip(places, answer, strict=True):
                if i >= 0:
                    readings = (self._key(lemma or ""), *tokens[i].readings)
                    tokens[i] = tokens[i]._replace(readings=readings, guess=word_tag(tag))

    def _longest(self, text: str, tokens: Sequence[_Token], first: int) -> tuple[int, list[str]]:
        """The last token of the longest entry that begins at `first`, and the lemmas that fit."""
        best: tuple[int, list[str]] = first, []
        keys: Sequence[str] = tokens[first].readings
        for last in range(first, len(tokens)) if keys else ():
            if lemmas := [lemma for key in keys for lemma in self._lemmas.get(key, ())]:
                best = last, lemmas
            keys = [key for key in dict.fromkeys(keys) if key in self._beginnings]
            if not keys or last + 1 == len(tokens):
                break
            if text[tokens[last].end : tokens[last + 1].start].strip() not in _JOINERS:
                break
            keys = [f"{key} {reading}" for key in keys for reading in tokens[last + 1].readings]
        return best

    def _choose(self, lemmas: list[str], written: str, pos: str) -> tuple[str, str]:
        """The likeliest lemma that has this part of speech. A wrong tag never loses the word."""
        if len(lemmas) > 1 and self._key(lemmas[0]) == self._key(written):
            lemmas = sorted(lemmas, key=lambda lemma: fold(lemma) != fold(written))
        for lemma in lemmas:
            if self.inventory.candidates(lemma, pos):
                return lemma, pos
        return lemmas[0], ""

    def _find_targets(self, sentence: Sentence, tokens: Sequence[_Token]) -> Sentence:
        targets, skipped, at = [], list(sentence.skipped), 0
        while at < len(tokens):
            token = tokens[at]
            last, lemmas = self._longest(sentence.text, tokens, at)
            start, end = token.start, tokens[last].end
            written = sentence.text[start:end]
            if reason := self._reason_to_skip(written, token.tag if last == at else "", lemmas):
                if any(map(str.isalnum, written)):  # the caller's tokens include punctuation
                    skipped.append(Skipped(start, end, written, reason))
            else:
                pos = _POS.get(token.tag or token.guess, "") if last == at else ""
                targets.append(Target(start, end, *self._choose(lemmas, written, pos)))
            at = last + 1
        return replace(sentence, targets=tuple(targets), skipped=tuple(skipped))

    def _reason_to_skip(self, written: str, tag: str, lemmas: list[str]) -> str:
        if self.normalizer.stop_words and self.normalizer.is_stop_word(written):
            return "stop word"
        if not lemmas:
            return "not in the inventory"
        if tag == "function":
            rows = (row for lemma in lemmas for row in self.inventory.candidates(lemma))
            if all(self.inventory.sense(row).pos for row in rows):
                return "function word"
        return ""

    def _with_lemma(self, target: Target, text: str, tokens: Sequence[_Token]) -> Target:
        """The target with the inventory's spelling of its lemma, or as written if there is none."""
        if target.lemma and self.inventory.candidates(target.lemma):
            return target
        written = target.lemma or text[target.start : target.end]
        inside = [t for t in tokens if target.start <= t.start and t.end <= target.end]
        if target.lemma or not inside or text[inside[0].start : inside[-1].end] != written:
            text, inside = written, self._tokens(written)
        last, lemmas = self._longest(text, inside, 0) if inside else (0, [])
        if last + 1 < len(inside):
            lemmas = []
        if not lemmas and not target.lemma:
            lemmas = self._nearest(written)
        if not lemmas:
            return replace(target, lemma=written)
        lemma, pos = self._choose(lemmas, written, target.pos or _POS.get(_guess(inside), ""))
        return replace(target, lemma=lemma, pos=target.pos or pos)

    def _nearest(self, written: str) -> list[str]:
        """The caller says that this is an inventory word, so a close likeness is enough."""
        key = self._key(written)
        near = [other for other in self._by_start.get(key[:2], ()) if " " not in other + key]
        best = max(near, key=lambda other: (likeness(key, other), len(other)), default="")
        return self._lemmas[best] if best and likeness(key, best) >= SURE else []


def _shared_endings(seen: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """For each ending of a form, the dictionary endings that it stood for in several words."""
    words: dict[tuple[str, str], set[str]] = {}
    for form, bases in seen.items():
        for base in bases:
            stem = shared_length(form, base)
            if stem >= _SHORTEST_STEM and form != base:
                words.setdefault((form[stem:], base[stem:]), set()).add(base)
    endings: dict[str, list[str]] = {}
    for ending, base in sorted(words, key=lambda pair: -len(words[pair])):
        if len(words[ending, base]) > 1:
            endings.setdefault(ending, []).append(base)
    return endings


def _guess(tokens: Sequence[_Token]) -> str:
    return tokens[0].guess if len(tokens) == 1 else ""


def _split(text: str) -> list[Word]:
    """Words, or single letters in scripts that have no spaces, where the longest entry wins."""
    if text.isascii() or not UNSPACED.search(text):
        return split_words(text)
    pieces = (_PIECE.finditer(text, start, end) for start, end, _ in split_words(text))
    return [Word(*match.span()) for match in chain.from_iterable(pieces)]
