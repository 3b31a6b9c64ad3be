"""Choosing a hub encoder that covers a text's language."""

import warnings
from collections.abc import Sequence
from typing import Any

from swarmwsd.text.words import split_words

ENCODERS = {
    "sentences": (
        "sentence-transformers/all-MiniLM-L12-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ),
    "words": ("FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"),
    "large": ("FacebookAI/roberta-base", "FacebookAI/xlm-roberta-large"),
    "senses": (
        "sentence-transformers/all-mpnet-base-v2",
        "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    ),
}
"""For each purpose, the encoder for English and the one for every other language."""

# Frequent in English and rare elsewhere: short words such as "a", "in" and "to" are not.
_ENGLISH = frozenset(
    {"the", "and", "that", "with", "for", "from", "this", "have", "has", "were", "are", "not"}
    | {"of", "it", "you", "she", "his", "they", "their", "which", "would", "been", "will"}
)
_ENGLISH_SHARE = 0.06
_SAMPLE = 500


def is_english(texts: Sequence[str]) -> bool:
    """Whether English function words are as common, and as varied, as in English prose."""
    words = [text[w.start : w.end].lower() for text in _sample(texts) for w in split_words(text)]
    found = [word for word in words if word in _ENGLISH]
    varied = "the" in found and len(set(found)) >= min(3, len(words) // 20)
    return varied and len(found) >= _ENGLISH_SHARE * len(words)


def choose_encoder(texts: Sequence[str], purpose: str = "sentences") -> str:
    """The hub id of an encoder for `texts`.

    `sentences` gives a small one whose cosines are meaningful as they are. `words` gives a
    base-size masked language model, whose token vectors are better under a fitted head.
    `large` gives a larger one outside English, where base size leaves more errors.
    """
    english, multilingual = ENCODERS[purpose]
    return english if is_english(texts) else multilingual


def warn_if_uncovered(name: str, tokenizer: Any, texts: Sequence[str]) -> None:
    """Warn when the encoder `name` has no pieces for much of the script that `texts` use."""
    rows = tokenizer(_sample(texts), add_special_tokens=False)["input_ids"]
    share = sum(row.count(tokenizer.unk_token_id) for row in rows) / max(sum(map(len, rows)), 1)
    if share > 0.1:
        warnings.warn(
            f"{name} cannot read {share:.0%} of this text's tokens; "
            "give an encoder for its language with --base",
            stacklevel=2,
        )


def _sample(texts: Sequence[str]) -> list[str]:
    return [text[:2000] for text in texts[:: len(texts) // _SAMPLE + 1]]
