"""Turning a tokenised benchmark back into plain text, to evaluate with no gold tokens or tags."""

import re
from dataclasses import replace

from swarmwsd.text import Annotations, Document, Skipped

Spans = dict[tuple[int, int], str | None]

_JOINS_LEFT = re.compile(r"[.,;:!?%)\]']|\.\.\.|n't|'(s|re|ve|ll|d|m)", re.IGNORECASE)
_JOINS_RIGHT = ("(", "[", "$", "`")


def plain_text(document: Document) -> tuple[str, Spans]:
    """The text as a person would type it, and the instance id at each span of it.

    Punctuation and clitics rejoin their words, so `He did n't .` becomes `He didn't.`.
    """
    parts: list[str] = []
    spans: Spans = {}
    length = 0
    for sentence in document.sentences:
        ids = {target.start: target.id for target in sentence.targets or ()}
        gap, quoted = " " if parts else "", False
        for word in sentence.words or ():
            form = sentence.text[word.start : word.end]
            quoted ^= form == '"'
            if word.start and (_JOINS_LEFT.fullmatch(form) or (form == '"' and not quoted)):
                gap = ""
            parts += gap, form
            length += len(gap) + len(form)
            if word.start in ids:
                spans[length - len(form), length] = ids[word.start]
            gap = "" if form in _JOINS_RIGHT or (form == '"' and quoted) else " "
    return "".join(parts), spans


def match_spans(found: Annotations, spans: Spans) -> Annotations:
    """What was `found` at exactly the instances' spans, with their ids."""
    annotated = {(a.start, a.end): a for a in found}
    reasons = {(s.start, s.end): s.reason for s in found.skipped}
    matched = Annotations(text=found.text, fitness=found.fitness, evaluations=found.evaluations)
    for (start, end), id in spans.items():
        if (start, end) in annotated:
            matched.append(replace(annotated[start, end], id=id))
        else:
            reason = reasons.get((start, end), "other word boundaries")
            matched.skipped.append(Skipped(start, end, found.text[start:end], reason, id))
    return matched
