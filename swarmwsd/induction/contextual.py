"""Context vectors from a transformer encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import regex

from swarmwsd.encoders.hub import HubEncoder, Window, load_pretrained, span_means
from swarmwsd.errors import require
from swarmwsd.induction.contexts import Context, unit
from swarmwsd.text.words import split_words

_LATIN_WORD, _LETTER = regex.compile(r"\p{Latin}+"), regex.compile(r"\p{L}")
_LETTERS_A_PIECE = 3.0
"""XLM-R's pieces average 3.3 to 3.6 letters in English, Turkish and Uzbek, and 2.3 to 2.9 in
Northern Sotho, Oromo and Hausa."""


class _WordAndWindow(HubEncoder):
    """Each window has two spans: the word, read from `layers`, and all of it, from the last."""

    def pool(self, windows: Sequence[Window], layers: Sequence[int] = (-1,)) -> Any:
        batch = self.pad([window.ids for window in windows])
        states = self.model(**batch, output_hidden_states=True).hidden_states
        pooled = span_means(sum(states[layer].float() for layer in layers), windows)
        pooled[1::2] = span_means(states[-1].float(), windows)[1::2]
        return pooled


class EncoderContexts:
    """An `Embedder`: the word's own vector in context, beside the mean vector of its window.

    The encoder sees the dictionary form in place of the inflected one. Otherwise the uses of a
    Russian noun gather by case and number before they gather by sense.
    """

    reach = 12

    def __init__(self, name: str) -> None:
        self.name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.encoder = _WordAndWindow(self.name)
        depth = self.encoder.model.config.num_hidden_layers
        self._layers = range(-max(depth // 3, 1), 0)

    def knows(self, context: Context) -> bool:
        tokenizer, text = self.encoder.tokenizer, f"{context.before} {context.after}"
        words = (text[start:end] for start, end, _ in split_words(text))
        pieces = (piece for word in words for piece in tokenizer.tokenize(word))
        unknown = tokenizer.unk_token_id
        return any(p != "▁" and tokenizer.convert_tokens_to_ids(p) != unknown for p in pieces)

    def embed(self, contexts: Sequence[Context]) -> np.ndarray:
        windows = []
        for i, (before, word, after) in enumerate(contexts):
            span = len(before), len(before) + len(word)
            [(ids, [(_, first, last)])] = self.encoder.windows(before + word + after, [span])
            windows.append(Window(ids, [(2 * i, first, last), (2 * i + 1, 0, len(ids))]))
        halves = unit(self.encoder.embed_windows(windows, self._layers))
        return unit(halves.reshape(len(contexts), 2 * self.encoder.dimensions))

    def save(self, folder: Path) -> dict[str, Any]:
        return {"method": "encoder", "base": self.name, "identity": self.encoder.identity}


def covers(name: str, texts: Sequence[str]) -> bool:
    """Whether the encoder's tokenizer has pieces of a fair length for these texts.

    Any tokenizer can spell out the Latin script, so there only short pieces reveal a language
    that the encoder has seen little of. Other scripts show up as unknown pieces.
    """
    text = " ".join(texts)[:100_000]
    tokenizer = load_pretrained(require("transformers", "encoders").AutoTokenizer, name)
    latin = _LATIN_WORD.findall(text)
    letters = sum(map(len, latin))
    is_latin = letters > len(_LETTER.findall(text)) / 2
    ids = tokenizer(" ".join(latin) if is_latin else text, verbose=False)["input_ids"]
    if is_latin:
        return letters >= _LETTERS_A_PIECE * len(ids)
    return bool(ids.count(tokenizer.unk_token_id) <= 0.1 * len(ids))
