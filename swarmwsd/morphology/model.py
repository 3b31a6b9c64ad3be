"""A trained morphological analyser: using it, saving it and opening it."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from swarmwsd.encoders.hub import device, length_batches
from swarmwsd.errors import InputError
from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.lexicon.inventory import Inventory
from swarmwsd.lexicon.lookup import LookupAnalyzer
from swarmwsd.morphology.features import Batch, Featurizer
from swarmwsd.morphology.network import Network, Segmented, Tagged
from swarmwsd.morphology.segments import best_cuts, respell
from swarmwsd.morphology.settings import Settings, Sizes
from swarmwsd.morphology.vocabulary import LONGEST_WORD, Vocabulary, spelling
from swarmwsd.storage import atomic_folder, read_manifest, write_manifest

KIND, VERSION = "morphology", 1
WEIGHTS, VOCABULARY = "weights.safetensors", "vocabulary.json"
WINDOW, MARGIN = 192, 32
"""A longer sentence is labelled a window of words at a time, with a margin on each side."""
BATCH_TOKENS, BATCH_CHARACTERS = 1024, 4096


class MorphModel:
    """Finds lemmas, parts of speech and features in sentences, and morphemes in words.

    Which of these it can do depends on its training data. Threads can share one.
    """

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.vocabulary, self.settings = vocabulary, settings
        self.featurizer = Featurizer(vocabulary, torch.device(device()))
        self.network = Network(vocabulary, settings).to(device()).eval()
        self._lemmatises = any(lemma for _, lemma, _ in vocabulary.entries)

    @classmethod
    def load(cls, folder: str | Path) -> "MorphModel":
        """Open a folder that `save` wrote. No code in it is run."""
        manifest, folder = read_manifest(folder, {KIND: VERSION}), Path(folder)
        try:
            vocabulary = json.loads((folder / VOCABULARY).read_bytes())
            return _restore(manifest["settings"], vocabulary, (folder / WEIGHTS).read_bytes())
        except (
            OSError,
            LookupError,
            TypeError,
            ValueError,
            RuntimeError,
            SafetensorError,
        ) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"the model in {folder} is damaged: {cause}") from error

    def save(self, folder: str | Path) -> None:
        """Write the model as a folder, whole or not at all."""
        settings, vocabulary, weights = self.__reduce__()[1]
        with atomic_folder(folder) as scratch:
            (scratch / WEIGHTS).write_bytes(weights)
            (scratch / VOCABULARY).write_text(json.dumps(vocabulary, ensure_ascii=False), "utf-8")
            write_manifest(scratch, KIND, VERSION, {"settings": settings})

    def __reduce__(self) -> tuple[Any, ...]:
        weights = save({name: t.cpu() for name, t in self.network.state_dict().items()})
        return _restore, (asdict(self.settings), self.vocabulary.to_json(), weights)

    def analyze(self, sentences: Iterable[Sequence[str]]) -> list[list[Token]]:
        """Every word of each tokenised sentence with its lemma, UPOS and features."""
        self.check_tagger()
        sentences = list(sentences)
        for sentence in sentences:
            if isinstance(sentence, str) or not all(sentence):
                raise InputError("give each sentence as a list of words, none of them empty")
        pieces = [(i, *window) for i, s in enumerate(sentences) for window in windows(len(s))]
        results: list[list[Token]] = [[] for _ in sentences]
        for run in runs([end - start for _, start, end, _ in pieces], BATCH_TOKENS):
            group = [sentences[index][start:end] for index, start, end, _ in pieces[run]]
            batch = self.featurizer.batch([(0, [Token(spelling(w)) for w in s]) for s in group])
            with torch.inference_mode():
                labels = self.decode_tags(self.network(batch)[0], batch)
            for (index, _, _, kept), forms in zip(pieces[run], group, strict=True):
                tokens = [self._token(form, *next(labels)) for form in forms]
                results[index] += tokens[kept]
        return results

    def segment(self, words: Iterable[str]) -> list[Segmentation]:
        """Each word with its morphemes, in composed characters."""
        if self.network.segmenter is None:
            raise InputError("this model cannot segment: it was trained with no segmentation list")
        if isinstance(words, str):
            raise InputError("give a list of words, not one string")
        composed = [(word, unicodedata.normalize("NFC", word)) for word in words]
        distinct = list(dict.fromkeys(w for _, w in composed if 0 < len(w) <= LONGEST_WORD))
        found: dict[str, tuple[str, ...]] = {"": ()}
        for indices in length_batches(list(map(len, distinct)), BATCH_CHARACTERS):
            group = [distinct[index] for index in indices]
            batch = self.featurizer.batch(words=[(0, Segmentation(word)) for word in group])
            with torch.inference_mode():
                found.update(self.decode_morphs(self.network(batch)[1], group))
        return [Segmentation(word, found.get(key, (key,))) for word, key in composed]

    def lemmatize(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[str, str]]]:
        """Each word's (lemma, UPOS), as a `LookupAnalyzer` asks for them."""
        return [[(t.lemma, t.upos) for t in tokens] for tokens in self.analyze(sentences)]

    def form_edges(self, sentences: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
        """The distinct (form, lemma) pairs of tokenised sentences, as edges for a graph."""
        tokens = (token for sentence in self.analyze(sentences) for token in sentence)
        return sorted({(t.form, t.lemma) for t in tokens if t.lemma and t.lemma != t.form})

    def check_tagger(self) -> None:
        """Refuse a model that can only segment."""
        if self.network.tagger is None:
            raise InputError("this model finds no lemmas or tags: it was trained with no CoNLL-U")

    def decode_tags(self, scores: Tagged, batch: Batch) -> Iterator[tuple[str, str, str]]:
        """Each token's likeliest UPOS, with the likeliest lemma and features that go with it."""
        tagger, task = self.network.tagger, batch.tagging
        assert task is not None
        upos = tagger.parts_of_speech(scores).argmax(1)
        tags = scores.tags.masked_fill(tagger.upos != upos[:, None], -torch.inf).argmax(1)
        fits = scores.lemmas.gather(1, upos[task.pairs[0], None])[:, 0].cpu().numpy()
        token, candidate = task.pairs.cpu().numpy()
        best = np.lexsort((-fits, token))[np.searchsorted(token, np.arange(len(upos)))]
        for lemma, tag in zip(candidate[best].tolist(), tags.tolist(), strict=True):
            yield task.lemmas[lemma], *self.vocabulary.tags[tag]

    def decode_morphs(self, scores: Segmented, words: Sequence[str]) -> list[Segmentation]:
        """Each word's likeliest morphemes."""
        texts = (self.vocabulary.respellings[i] for i in scores.respellings.argmax(1).tolist())
        cuts = best_cuts(scores.spans.cpu().numpy(), list(map(len, words)))
        return [
            Segmentation(word, respell(word, ends, [next(texts) for _ in word]))
            for word, ends in zip(words, cuts, strict=True)
        ]

    def _token(self, form: str, lemma: str, upos: str, feats: str) -> Token:
        lemma = form if len(form) > LONGEST_WORD else lemma
        return Token(form, lemma if self._lemmatises else "", upos, feats)


def load_analyzer(folder: str | Path, inventory: Inventory, **options: Any) -> LookupAnalyzer:
    """The pipeline's `Analyzer` that finds an inventory's words by the model in `folder`.

    `options` are those of `LookupAnalyzer`.
    """
    model = MorphModel.load(folder)
    model.check_tagger()
    return LookupAnalyzer(inventory, lemmatizer=model, **options)


def windows(length: int) -> Iterator[tuple[int, int, slice]]:
    """The start and end of each stretch of a sentence to encode, and the part of it to label."""
    for first in range(0, length, WINDOW):
        start = max(first - MARGIN, 0)
        yield (
            start,
            min(first + WINDOW + MARGIN, length),
            slice(first - start, first - start + WINDOW),
        )


def runs(sizes: Sequence[int], limit: int) -> Iterator[slice]:
    """Consecutive items whose sizes add up to about `limit`."""
    start = total = 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= limit or end == len(sizes):
            yield slice(start, end)
            start, total = end, 0


def _restore(settings: dict[str, Any], vocabulary: dict[str, Any], weights: bytes) -> MorphModel:
    parts: dict[str, Any] = {level: Sizes(**settings[level]) for level in ("characters", "words")}
    parts["branches"] = tuple(settings["branches"])
    model = MorphModel(Vocabulary.from_json(vocabulary), Settings(**settings | parts))
    model.network.load_state_dict(load(weights))
    return model
