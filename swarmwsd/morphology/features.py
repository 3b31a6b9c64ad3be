"""Turning sentences and words into the arrays that the network reads."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology.branches import Packing, spread
from swarmwsd.morphology.segments import align
from swarmwsd.morphology.vocabulary import Vocabulary, affixes_of, numbered

SHAPES = numbered(["Lu", "Ll", "L", "M", "N", "P", "S"])
"""Unicode categories, which describe even a character that was never seen."""
UNLABELLED = -100
CACHED_FORMS = 50_000
WORD_ROW, SENTENCE_ROW = 24, 16
"""Places in a row of a `Packing`. Short rows mean few LSTM steps and small attention maps."""


class Form(NamedTuple):
    """What is known of a spelling before any context."""

    symbols: np.ndarray
    """(characters, 5): ids of the character, its shape, prefix, suffix and BPE piece."""
    lemmas: tuple[str, ...]
    candidates: np.ndarray
    """(lemmas, 6): a `Derivation`, then the rows of the lemma and of the (form, lemma) pair."""
    entries: np.ndarray
    """The vocabulary's entries for this form."""
    spans: np.ndarray
    """(characters, longest morpheme): the morpheme of each length that ends here, or 0."""


@dataclass
class Tagging:
    """The part of a batch about its t tokens, whose f forms have c candidate lemmas in all."""

    packing: Packing
    forms: Tensor
    """(t,): each token's form."""
    attested: Tensor
    """(f, tags): how often training saw the form with each tag."""
    derivations: Tensor
    """(c, 4): each a `Derivation`, whose character counts from the start of the batch."""
    evidence: Tensor
    """(c, 1 + UPOS): how often training saw the lemma with this form, and with each UPOS."""
    owners: Tensor
    """(c,): each candidate's form."""
    pairs: Tensor
    """(2, p): every token with each of its candidates."""
    lemmas: list[str]
    gold_tags: Tensor
    gold_pairs: Tensor


@dataclass
class Segmenting:
    """The part of a batch about its words to segment, which are its first forms."""

    lengths: Tensor
    gold_spans: Tensor
    """(2, morphemes): the last character and the length less one of each right span."""
    gold_respellings: Tensor


@dataclass
class Batch:
    """Distinct forms, n characters in all, and what is asked about them."""

    packing: Packing
    symbols: Tensor
    """(n, 5): as in `Form`."""
    owners: Tensor
    """(n,): each character's form."""
    spans: Tensor
    """(n, longest morpheme): as in `Form`."""
    span_counts: Tensor
    """(n, longest morpheme, places)."""
    tagging: Tagging | None
    segmenting: Segmenting | None


class Featurizer:
    """Builds batches. Each sentence or word comes with the view of the counts to read it by."""

    def __init__(self, vocabulary: Vocabulary, device: torch.device) -> None:
        self.vocabulary, self.device = vocabulary, device
        self._characters = numbered(vocabulary.characters)
        self._affixes = numbered(vocabulary.affixes)
        self._morphs = numbered(vocabulary.morphs)
        self._tags = numbered(vocabulary.tags, 0)
        self._respellings = numbered(vocabulary.respellings, 0)
        self._reach = max(map(len, vocabulary.morphs), default=0)
        entries, counts = vocabulary.entries, vocabulary.entry_counts
        self._entries: dict[str, list[int]] = defaultdict(list)
        for index, (form, _, _) in enumerate(entries):
            self._entries[form].append(index)
        self._entry_tags = np.array([tag for _, _, tag in entries], np.int64)
        self._lemmas = numbered(lemma for _, lemma, _ in entries)
        self._pairs = numbered(entry[:2] for entry in entries)
        lemmas = np.array([self._lemmas[lemma] for _, lemma, _ in entries], np.int64)
        pairs = np.array([self._pairs[entry[:2]] for entry in entries], np.int64)
        shape = len(counts), 1 + len(self._lemmas), len(vocabulary.upos)
        self._lemma_counts = np.zeros(shape, np.float32)
        self._pair_counts = np.zeros((len(counts), 1 + len(self._pairs)), np.float32)
        upos = vocabulary.tag_upos[self._entry_tags]
        parts = np.arange(len(counts))[:, None]
        np.add.at(self._lemma_counts, (parts, lemmas, upos), counts)
        np.add.at(self._pair_counts, (parts, pairs), counts)
        self.describe = lru_cache(CACHED_FORMS)(self._describe)

    def batch(
        self,
        sentences: Sequence[tuple[int, Sequence[Token]]] = (),
        words: Sequence[tuple[int, Segmentation]] = (),
    ) -> Batch:
        """Forms are in their `spelling`. Labels that are empty or unknown cost no loss."""
        listed = [(view, item.word) for view, item in words]
        tokens = [(view, token.form) for view, sentence in sentences for token in sentence]
        places = numbered(tokens, len(listed))
        keys = [*listed, *places]
        forms, views = [self.describe(form) for _, form in keys], np.array([v for v, _ in keys])
        lengths = [len(form) for _, form in keys]
        owners = np.repeat(np.arange(len(keys)), lengths)
        starts = np.cumsum(lengths) - lengths
        spans = np.concatenate([form.spans for form in forms])
        chosen = np.array([places[token] for token in tokens], np.int64)
        return Batch(
            Packing.of(lengths, WORD_ROW, self.device),
            self._tensor(np.concatenate([form.symbols for form in forms])),
            self._tensor(owners),
            self._tensor(spans),
            self._tensor(self.vocabulary.morph_counts[views[owners, None], spans]),
            self._tagging([s for _, s in sentences], forms, views, starts, chosen)
            if self._tags
            else None,
            self._segmenting([item for _, item in words], starts) if words else None,
        )

    def _tagging(
        self,
        sentences: Sequence[Sequence[Token]],
        forms: Sequence[Form],
        views: np.ndarray,
        starts: np.ndarray,
        chosen: np.ndarray,
    ) -> Tagging:
        sizes = np.array([len(form.lemmas) for form in forms])
        owners = np.repeat(np.arange(len(forms)), sizes)
        candidates = np.concatenate([form.candidates for form in forms])
        candidates[:, 0] += starts[owners]
        with_form = self._pair_counts[views[owners], candidates[:, 5]]
        with_upos = self._lemma_counts[views[owners], candidates[:, 4]]

        entries = np.concatenate([form.entries for form in forms])
        rows = np.repeat(np.arange(len(forms)), [len(form.entries) for form in forms])
        attested = np.zeros((len(forms), len(self._tags)), np.float32)
        counts = self.vocabulary.entry_counts[views[rows], entries]
        np.add.at(attested, (rows, self._entry_tags[entries]), counts)

        token, place = spread(sizes[chosen])
        firsts = np.flatnonzero(place == 0).tolist()
        gold_tags, gold_pairs = [], []
        tokens = (token for sentence in sentences for token in sentence)
        for gold, index, first in zip(tokens, chosen.tolist(), firsts, strict=True):
            gold_tags.append(self._tags.get((gold.upos, gold.feats), UNLABELLED))
            if gold_tags[-1] != UNLABELLED and gold.lemma in forms[index].lemmas:
                gold_pairs.append(first + forms[index].lemmas.index(gold.lemma))
        return Tagging(
            Packing.of([len(s) for s in sentences] or [0], SENTENCE_ROW, self.device),
            self._tensor(chosen),
            self._tensor(attested),
            self._tensor(candidates[:, :4]),
            self._tensor(np.column_stack([with_form, with_upos])),
            self._tensor(owners),
            self._tensor(np.stack([token, (np.cumsum(sizes) - sizes)[chosen][token] + place])),
            [lemma for form in forms for lemma in form.lemmas],
            self._tensor(np.array(gold_tags, np.int64)),
            self._tensor(np.array(gold_pairs, np.int64)),
        )

    def _segmenting(self, words: Sequence[Segmentation], starts: np.ndarray) -> Segmenting:
        spans, respellings = [], []
        for (word, morphs), offset in zip(words, starts.tolist(), strict=False):
            ends, texts = align(word, morphs or [word])
            respellings += [self._respellings.get(text, UNLABELLED) for text in texts]
            for start, end in pairwise([0, *ends]):  # only unseen data has a span past the reach
                spans.append((offset + end - 1, min(end - start, self._reach) - 1))
        lengths = [len(item.word) for item in words]
        return Segmenting(*(self._tensor(np.array(x).T) for x in (lengths, spans, respellings)))

    def _describe(self, form: str) -> Form:
        vocabulary = self.vocabulary
        word = vocabulary.fold(form)
        symbols = np.zeros((len(word), 5), np.int32)
        symbols[:, 0] = [self._characters.get(character, 0) for character in word]
        symbols[:, 1] = [_shape(character) for character in form]
        symbols[:, 2:4].flat[:] = [self._affixes.get(affix, 0) for affix in affixes_of(word)]
        if vocabulary.pieces:
            encoding = vocabulary.tokenizer.encode(word)
            for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
                symbols[start:end, 4] = piece
        found = vocabulary.rules.candidates(form) if self._tags else {}
        candidates = [
            (*derivation, self._lemmas.get(lemma, 0), self._pairs.get((word, lemma), 0))
            for lemma, derivation in found.items()
        ]
        spans = np.zeros((len(word), self._reach), np.int32)
        for end in range(1, len(word) + 1) if self._reach else ():
            starts = range(end - 1, max(end - self._reach, 0) - 1, -1)
            spans[end - 1, : len(starts)] = [self._morphs.get(word[i:end], 0) for i in starts]
        entries = np.array(self._entries.get(word, ()), np.int32)
        return Form(symbols, tuple(found), np.array(candidates, np.int32), entries, spans)

    def _tensor(self, array: np.ndarray) -> Tensor:
        kind = torch.float32 if array.dtype.kind == "f" else torch.int64
        return torch.from_numpy(array).to(self.device, kind)


@lru_cache(4096)
def _shape(character: str) -> int:
    category = unicodedata.category(character)
    return SHAPES.get(category) or SHAPES.get(category[0], 0)
