"""What goes into disambiguation. A document never carries its gold labels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol


class Word(NamedTuple):
    """A token. `tag` is `n`, `v`, `a`, `r`, `name`, `auxiliary`, `function`, or empty."""

    start: int
    end: int
    tag: str = ""


@dataclass(frozen=True, slots=True)
class Target:
    """A word to disambiguate: `sentence.text[start:end]`.

    `pos` is `n`, `v`, `a`, `r`, or empty for any. An empty `lemma` asks the analyser to find it.
    `pin` is a sense key that the caller has already decided on, and `among` the inventory rows
    to which an analyser has narrowed the choice.
    """

    start: int
    end: int
    lemma: str = ""
    pos: str = ""
    id: str | None = None
    pin: str | None = None
    among: tuple[int, ...] | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A word that got no sense, and why."""

    start: int
    end: int
    text: str
    reason: str
    id: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence that begins at `offset` in its document's text.

    `targets` is None until an analyser has looked for them, among the caller's `words` if there
    are any. Offsets in these and in `skipped` count from the start of the sentence.
    """

    text: str
    targets: tuple[Target, ...] | None = None
    offset: int = 0
    skipped: tuple[Skipped, ...] = ()
    words: tuple[Word, ...] | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """Sentences that share a topic.

    `memo` lets an analyser hand its encoder pass to a scorer; it lives as long as the document.
    """

    sentences: tuple[Sentence, ...]
    id: str = ""
    memo: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, sentences: Iterable[Sentence], id: str = "") -> "Document":
        """A document whose text is these sentences, one a line."""
        placed, offset = [], 0
        for sentence in sentences:
            placed.append(replace(sentence, offset=offset))
            offset += len(sentence.text) + 1
        return cls(tuple(placed), id)

    @property
    def start(self) -> int:
        """The offset of the first sentence."""
        return self.sentences[0].offset if self.sentences else 0

    @property
    def text(self) -> str:
        """The text from `start` on, with line breaks in any gaps between sentences."""
        parts, end = [], self.start
        for sentence in self.sentences:
            parts.append("\n" * (sentence.offset - end) + sentence.text)
            end = sentence.offset + len(sentence.text)
        return "".join(parts)

    def targets(self) -> Iterator[tuple[Sentence, Target]]:
        """Every target, with its sentence."""
        for sentence in self.sentences:
            for target in sentence.targets or ():
                yield sentence, target


class Analyzer(Protocol):
    """Finds the targets of raw text."""

    def analyze(self, document: Document) -> Sequence[Sentence]:
        """The document's sentences, each with its targets.

        A sentence whose `targets` is None gets targets, and `skipped` for the other words. Given
        targets are kept, and those without a lemma get one.
        """
