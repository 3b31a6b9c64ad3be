"""Documents from what callers have: text with spans, or tokens with tags."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from swarmwsd.errors import InputError
from swarmwsd.lexicon.custom import fold
from swarmwsd.text import Document, Sentence, Target, Word
from swarmwsd.text.sentences import split_sentences
from swarmwsd.text.words import word_tag

Pins = Mapping[int | str, str]
_TARGET_POS = {"n": "n", "name": "n", "v": "v", "auxiliary": "v", "a": "a", "r": "r", "": ""}


def from_text(text: object, targets: Iterable[Target | Sequence[Any]] | None = None) -> Document:
    """`text` in sentences. Each of `targets` is `(start, end[, lemma[, tag]])` in all of it."""
    if not isinstance(text, str):
        raise InputError(f"expected text, not {type(text).__name__}")
    sentences = list(split_sentences([text]))
    if targets is None:
        return Document(tuple(sentences))
    given = sorted((_target(target, len(text)) for target in targets), key=lambda t: t.start)
    cuts = [sentence.offset for sentence in sentences]
    for target in given:  # a sentence must not end inside a target
        del cuts[bisect_right(cuts, target.start) : bisect_right(cuts, target.end - 1)]
    groups: list[list[Target]] = [[] for _ in cuts]
    for target in given:
        i = bisect_right(cuts, target.start) - 1
        groups[i].append(replace(target, start=target.start - cuts[i], end=target.end - cuts[i]))
    places = zip(cuts, [*cuts[1:], len(text)], groups, strict=False)
    return Document(tuple(Sentence(text[a:b], tuple(group), a) for a, b, group in places))


def from_tokens(tokens: Sequence[str], tags: Sequence[str | None] | None = None) -> Document:
    """One sentence of `tokens` joined by spaces, with Universal, Penn or WordNet `tags`."""
    if isinstance(tokens, str):
        raise InputError("expected a list of tokens, not one string")
    if tags is not None and len(tags) != len(tokens):
        raise InputError(f"{len(tokens)} tokens came with {len(tags)} tags")
    words, start = [], 0
    for i, token in enumerate(tokens):
        words.append(Word(start, start + len(token), "" if tags is None else word_tag(tags[i])))
        start += len(token) + 1
    return Document((Sentence(" ".join(tokens), words=tuple(words)),))


def apply_pins(sentence: Sentence, pins: Pins, used: set[int | str]) -> Sentence:
    """Pin the targets that `pins` names by start offset, word or lemma; note those in `used`."""
    names = {fold(name) if isinstance(name, str) else name: name for name in pins}
    targets = []
    for target in sentence.targets or ():
        written = sentence.text[target.start : target.end]
        handles = (sentence.offset + target.start, fold(written), fold(target.lemma))
        found = [names[handle] for handle in handles if handle in names]
        used.update(found)
        targets.append(replace(target, pin=pins[found[0]]) if found else target)
    return replace(sentence, targets=tuple(targets))


def _target(given: Target | Sequence[Any], length: int) -> Target:
    target = given if isinstance(given, Target) else Target(*given)
    if not 0 <= target.start < target.end <= length:
        raise InputError(
            f"the span {target.start}:{target.end} is empty or ends past the text's {length}"
        )
    if (tag := word_tag(target.pos)) not in _TARGET_POS:
        raise InputError(f"{target.pos!r} is not a noun, verb, adjective or adverb tag")
    return replace(target, lemma=target.lemma or "", pos=_TARGET_POS[tag])
