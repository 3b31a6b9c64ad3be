"""The spaCy component: `nlp.add_pipe("swarmwsd")`.

spaCy imports this module whenever it builds any pipeline, so the model loads only when asked for.
"""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from swarmwsd.text import Alternative, Annotation, Annotations, Document, Sentence, Word
from swarmwsd.text.sentences import split_sentences
from swarmwsd.text.words import word_tag

if TYPE_CHECKING:
    from swarmwsd.pipeline import Disambiguator

_DEFAULTS = {
    "fitness": "bundled",
    "optimizer": "memetic",
    "inventory": None,
    "scope": None,
    "threshold": 0.0,
    "seed": 0,
    "use_tags": True,
    "spans_key": "senses",
}
_STORED = [field.name for field in fields(Annotation) if field.name not in ("start", "end")]


class SenseTagger:
    """Sets `token._.sense`, `span._.sense`, `doc._.senses` and `doc.spans[spans_key]`.

    With `use_tags`, the tokens and tags of an earlier tagger replace the analyser's own.
    """

    def __init__(self, wsd: "Disambiguator", *, use_tags: bool, spans_key: str) -> None:
        self.wsd, self.use_tags, self.spans_key = wsd, use_tags, spans_key
        set_extensions()

    def __call__(self, doc: Doc) -> Doc:
        if not Token.has_extension("swarmwsd"):  # in a new worker process
            set_extensions()
        tagged = self.use_tags and (doc.has_annotation("POS") or doc.has_annotation("TAG"))
        for token in doc:
            if token._.swarmwsd:
                token._.swarmwsd = None
        spans = []
        for a in self.wsd(_with_tags(doc) if tagged else doc.text):
            span = doc.char_span(a.start, a.end, a.synset or a.key, a.key, alignment_mode="expand")
            spans.append(span)
            # Plain values with offsets from the token survive DocBin, workers and Doc.from_docs.
            stored = {name: getattr(a, name) for name in _STORED}
            stored["alternatives"] = [list(other) for other in a.alternatives]
            for token in span:
                here = {**stored, "start": a.start - token.idx, "end": a.end - token.idx}
                token._.swarmwsd = [*(token._.swarmwsd or ()), here]
        doc.spans[self.spans_key] = spans
        return doc


@Language.factory("swarmwsd", default_config=_DEFAULTS, assigns=["doc.spans", "token._.sense"])
def make_component(
    nlp: Language,
    name: str,
    fitness: str,
    optimizer: str,
    inventory: str | None,
    scope: str | None,
    threshold: float,
    seed: int,
    use_tags: bool,
    spans_key: str,
) -> SenseTagger:
    """The component. The settings are `Disambiguator`'s and `SenseTagger`'s."""
    from swarmwsd.pipeline import Disambiguator

    wsd = Disambiguator(
        fitness, optimizer, inventory=inventory, scope=scope, threshold=threshold, seed=seed
    )
    return SenseTagger(wsd, use_tags=use_tags, spans_key=spans_key)


def set_extensions() -> None:
    """Register the attributes. Call this to read saved docs without building the component."""
    Token.set_extension("swarmwsd", default=None, force=True)
    Token.set_extension("sense", getter=_token_sense, force=True)
    Span.set_extension("sense", getter=_span_sense, force=True)
    Doc.set_extension("senses", getter=_doc_senses, force=True)


def _with_tags(doc: Doc) -> Document:
    """The doc in spaCy's sentences if it has them, and with its tokens and tags."""
    text = doc.text
    if doc.has_annotation("SENT_START"):
        starts = {sentence.start_char for sentence in doc.sents}
    else:
        starts = {sentence.offset for sentence in split_sentences([text])}
    groups: dict[int, list[Word]] = {}
    offset = 0
    for token in doc:
        offset = token.idx if token.idx in starts else offset
        words, start = groups.setdefault(offset, []), token.idx - offset
        if not token.is_space:
            words.append(Word(start, start + len(token), word_tag(token.pos_ or token.tag_)))
    ends = [*list(groups)[1:], len(text)]
    return Document(
        tuple(
            Sentence(text[start:end], offset=start, words=tuple(words))
            for (start, words), end in zip(groups.items(), ends, strict=False)
        )
    )


def _annotations(token: Token) -> list[Annotation]:
    def restore(stored: dict[str, Any]) -> Annotation:
        a = Annotation(**stored)
        others = tuple(map(Alternative._make, a.alternatives))
        return replace(a, start=a.start + token.idx, end=a.end + token.idx, alternatives=others)

    return [restore(stored) for stored in token._.swarmwsd or ()]


def _token_sense(token: Token) -> Annotation | None:
    return next(iter(_annotations(token)), None)


def _span_sense(span: Span) -> Annotation | None:
    """The one annotation that covers all of the span's tokens."""
    ends = _annotations(span[-1]) if len(span) else []
    return next((a for a in ends if a in _annotations(span[0])), None)


def _doc_senses(doc: Doc) -> Annotations:
    found = {a.start: a for token in doc for a in _annotations(token)}
    return Annotations(found.values(), text=doc.text)
