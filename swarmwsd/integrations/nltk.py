"""NLTK's synsets, and a stand-in for `nltk.wsd.lesk`."""

from collections.abc import Iterable
from functools import cache
from threading import Lock
from typing import Any

from swarmwsd.errors import InputError
from swarmwsd.lexicon import load_wordnet
from swarmwsd.lexicon.english import base_forms
from swarmwsd.pipeline import Disambiguator
from swarmwsd.text import Alternative, Annotation
from swarmwsd.text.words import split_words, word_tag

_reading = Lock()  # NLTK's reader shares its open files between threads


def to_nltk(sense: Annotation | Alternative | str) -> Any:
    """The NLTK `Synset` of an annotation, an alternative or a sense key."""
    from swarmwsd.integrations.nltk_reader import nltk_wordnet

    key = sense if isinstance(sense, str) else sense.key
    if load_wordnet().row(key) is None:
        raise InputError(f"{key!r} is not a sense key of WordNet 3.0")
    with _reading:
        return nltk_wordnet().lemma_from_key(key).synset()  # names vary between NLTK's versions


def lesk(
    context_sentence: Iterable[str] | str,
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Any] | None = None,
    lang: str = "eng",
    *,
    wsd: Disambiguator | None = None,
) -> Any:
    """The word's NLTK `Synset` in this sentence, or None, with the arguments of `nltk.wsd.lesk`.

    The word's first occurrence is meant, in any inflection. `pos="a"` includes satellite
    adjectives, which NLTK's function leaves out. `wsd` replaces the bundled model.
    """
    if lang != "eng":
        raise InputError(f"this stand-in is for English, not lang={lang!r}")
    sentence = context_sentence if isinstance(context_sentence, str) else " ".join(context_sentence)
    word = ambiguous_word.strip()
    if not word:
        return None
    sentence, start, end, lemma = _locate(sentence, word)
    allowed = None if synsets is None else list(synsets)
    wanted = [pos or ""] if pos or allowed is None else ["", *(s.pos() for s in allowed)]
    for tag in dict.fromkeys(wanted):
        for answer in (wsd or _bundled())(sentence, targets=[(start, end, lemma, tag)]):
            if tag and answer.pos != word_tag(tag):  # the analyser replaces an impossible tag
                continue
            for synset in map(to_nltk, [answer.key, *(other.key for other in answer.alternatives)]):
                if allowed is None or synset in allowed:
                    return synset
    return None


def _locate(sentence: str, word: str) -> tuple[str, int, int, str]:
    """The sentence, with the word added if it lacks it; the word's span; its lemma, if known."""
    lemma, words = "_".join(word.lower().split()), split_words(sentence)
    size = max(len(split_words(word)), 1)
    forms = [
        (first.start, last.end, "_".join(sentence[first.start : last.end].lower().split()))
        for first, last in zip(words, words[size - 1 :], strict=False)
    ]
    for start, end, form in forms:
        if form == lemma:
            return sentence, start, end, ""
    for start, end, form in forms:
        if any(lemma in base_forms(form, pos, load_wordnet()) for pos in "nva"):
            return sentence, start, end, lemma
    if (start := sentence.find(word)) >= 0 and not word.isalpha():  # such as "U.S."
        return sentence, start, start + len(word), ""
    return f"{sentence} {word}", len(sentence) + 1, len(sentence) + 1 + len(word), ""


@cache
def _bundled() -> Disambiguator:
    return Disambiguator()
