"""What a model learns by counting: its alphabet, affixes, tags, lemmas and morphemes."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology.lemmas import LemmaRules, fold
from swarmwsd.morphology.segments import SAME, align
from swarmwsd.morphology.settings import Settings

Key = TypeVar("Key", bound=Hashable)

FOLDS = 10
LONGEST_WORD = 100
"""Characters. A longer word is tagged by its two ends, and is its own lemma and morpheme."""
MOST_AFFIXES = 20_000
COMMON = 3
"""Occurrences that earn an affix or a morpheme a vector of its own."""
PLACES = 3
"""A morpheme is counted apart at the start of a word, inside it and at its end."""


def spelling(form: str) -> str:
    """A form as the model reads it: composed, and no longer than `LONGEST_WORD`."""
    form, half = unicodedata.normalize("NFC", form), LONGEST_WORD // 2
    return form[:half] + form[-half:] if len(form) > LONGEST_WORD else form


def numbered(keys: Iterable[Key], first: int = 1) -> dict[Key, int]:
    """Ids for the distinct keys, in order. By default 0 is left for the unknown."""
    return {key: index for index, key in enumerate(dict.fromkeys(keys), first)}


def fold_of(index: int, total: int) -> int:
    """The fold, from 1, of one of `total` items. Folds are runs, as documents are."""
    return 1 + index * FOLDS // total


@dataclass
class Vocabulary:
    """The symbols of a model, and how often its training data attested them.

    Counts have a *view* as their first axis. View 0 counts everything. In training there is also a
    view k without fold k, and that fold's words are read through it: so they meet unknown forms
    and lemmas as often as new text will, and the model learns how far counts can be trusted.

    Attributes:
        tags: the (UPOS, features) bundles; the model predicts no other.
        entries: the attested (folded form, lemma, tag), counted in `entry_counts` (views, entries).
        morphs: commonest first, counted in `morph_counts` (views, 1 + morphs, `PLACES`).
        respellings: what canonical morphemes write for a character.
        pieces: a BPE tokenizer as JSON, or empty.
    """

    characters: str
    affixes: list[str]
    tags: list[tuple[str, str]]
    entries: list[tuple[str, str, int]]
    entry_counts: np.ndarray
    morphs: list[str]
    morph_counts: np.ndarray
    respellings: list[str]
    rules: LemmaRules
    pieces: str

    @classmethod
    def count(
        cls, sentences: Sequence[Sequence[Token]], words: Sequence[Segmentation], settings: Settings
    ) -> "Vocabulary":
        """Count training data whose forms are already in their `spelling`."""
        tokens = [
            (fold_of(index, len(sentences)), token)
            for index, sentence in enumerate(sentences)
            for token in sentence
        ]
        written = Counter([token.form for _, token in tokens] + [item.word for item in words])
        dotless = any("ı" in form for form in written)
        forms = Counter(fold(form, dotless) for form in written.elements())

        tokens = [(view, token) for view, token in tokens if token.upos]
        tags = numbered(sorted((token.upos, token.feats) for _, token in tokens), 0)
        seen = [(fold(t.form, dotless), t.lemma, tags[t.upos, t.feats]) for _, t in tokens]
        entries = numbered(seen, 0)
        hits = [(view, entries[entry]) for (view, _), entry in zip(tokens, seen, strict=True)]

        spans, respellings = [], {SAME: 0}
        for index, (word, parts) in enumerate(words):
            ends, texts = align(word, parts)
            respellings |= dict.fromkeys(texts, 0)
            for start, end in pairwise([0, *ends]):
                place = 0 if start == 0 else 2 if end == len(word) else 1
                spans.append((fold_of(index, len(words)), fold(word, dotless)[start:end], place))
        morphs = numbered(morph for morph, _ in Counter(s[1] for s in spans).most_common())
        uses = [(view, morphs[morph], place) for view, morph, place in spans]

        alphabet = Counter("".join(forms.elements()))
        return cls(
            characters="".join(sorted(c for c, count in alphabet.items() if count > 1)),
            affixes=_common_affixes(forms) if settings.lexicon else [],
            tags=list(tags),
            entries=list(entries),
            entry_counts=_views(hits, (len(entries),)),
            morphs=list(morphs),
            morph_counts=_views(uses, (1 + len(morphs), PLACES)),
            respellings=list(respellings),
            rules=LemmaRules.learn(((t.form, t.lemma) for _, t in tokens if t.lemma), dotless),
            pieces=_learn_pieces(forms, settings.pieces) if settings.pieces else "",
        )

    def to_json(self) -> dict[str, Any]:
        """Plain data, with view 0 of the counts."""
        content = {name: getattr(self, name) for name in self.__dataclass_fields__}
        counts = {name: content[name][:1].tolist() for name in ("entry_counts", "morph_counts")}
        rules = {name: getattr(self.rules, name) for name in self.rules.__dataclass_fields__}
        return content | counts | {"rules": rules}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Vocabulary":
        counts = {n: np.array(content[n], np.float32) for n in ("entry_counts", "morph_counts")}
        tuples = {name: [tuple(row) for row in content[name]] for name in ("tags", "entries")}
        content = content | counts | tuples | {"rules": LemmaRules(**content["rules"])}
        return cls(**content)

    def fold(self, form: str) -> str:
        return fold(form, self.rules.dotless)

    @cached_property
    def upos(self) -> dict[str, int]:
        return numbered((upos for upos, _ in self.tags), 0)

    @cached_property
    def tag_upos(self) -> np.ndarray:
        """(tags,): each bundle's part of speech."""
        return np.array([self.upos[upos] for upos, _ in self.tags], np.int64)

    @cached_property
    def tag_factors(self) -> np.ndarray:
        """(tags, factors): 1 for each bundle's part of speech and each of its features."""
        parts = [[upos, *feats.split("|")] for upos, feats in self.tags]
        factors = numbered((part for bundle in parts for part in bundle), 0)
        table = np.zeros((len(parts), len(factors)), np.float32)
        for row, bundle in zip(table, parts, strict=True):
            row[[factors[part] for part in bundle]] = 1
        return table

    @cached_property
    def common_morphs(self) -> int:
        """How many morphemes, from the first, have a vector of their own."""
        return int((self.morph_counts[0].sum(1) >= COMMON).sum())

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_str(self.pieces)


def affixes_of(word: str) -> list[str]:
    """For each character: the word up to it and from it on, marked on the open side."""
    return [part for i in range(len(word)) for part in (word[: i + 1] + "\t", "\t" + word[i:])]


def _common_affixes(forms: Counter[str]) -> list[str]:
    counts = Counter(affix for form in forms for affix in affixes_of(form))
    counts.update({"\t" + form: count - 1 for form, count in forms.items()})
    return [affix for affix, count in counts.most_common(MOST_AFFIXES) if count >= COMMON]


def _views(hits: Sequence[tuple[int, ...]], shape: tuple[int, ...]) -> np.ndarray:
    """Counts of (fold, *index) hits, through each view."""
    counts = np.zeros((1 + FOLDS, *shape), np.float32)
    if hits:
        np.add.at(counts, tuple(np.array(hits).T), 1)
    return counts.sum(0) - counts


def _learn_pieces(forms: Counter[str], size: int) -> str:
    from tokenizers import Tokenizer, models, trainers

    tokenizer = Tokenizer(models.BPE(unk_token="\t"))
    trainer = trainers.BpeTrainer(
        vocab_size=size, min_frequency=2, special_tokens=["\t"], show_progress=False
    )
    tokenizer.train_from_iterator(forms.elements(), trainer)
    return str(tokenizer.to_str())
