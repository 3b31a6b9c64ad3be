"""What comes out of disambiguation."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from swarmwsd.text.document import Skipped


class Alternative(NamedTuple):
    """A sense that was not chosen."""

    key: str
    synset: str | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Annotation:
    """The sense chosen for `text[start:end]`.

    `synset` is a name such as `bank.n.01`, and `offset` a canonical id such as `09213565-n`.
    `alternatives` holds the word's other senses, likeliest first. `explanation` splits the chosen
    sense's lead over the runner-up among the fitness's terms, such as `context`, `prior` and
    `neighbours`.
    """

    start: int
    end: int
    text: str
    lemma: str
    pos: str
    key: str
    synset: str | None
    offset: str | None
    definition: str | None
    confidence: float
    alternatives: tuple[Alternative, ...]
    explanation: dict[str, float]
    id: str | None = None


class Annotations(list[Annotation]):
    """The annotations of `text`, in order, and the words that were `skipped`.

    `text` begins at `start` in the whole input, which is 0 unless the input was streamed.
    `fitness` sums the values that the search reached, and `evaluations` what it spent.
    """

    def __init__(
        self,
        annotations: Iterable[Annotation] = (),
        *,
        text: str = "",
        start: int = 0,
        id: str = "",
        skipped: Iterable[Skipped] = (),
        fitness: float = 0.0,
        evaluations: int = 0,
    ) -> None:
        super().__init__(annotations)
        self.text = text
        self.start = start
        self.id = id
        self.skipped = list(skipped)
        self.fitness = fitness
        self.evaluations = evaluations

    def _repr_html_(self) -> str:
        from swarmwsd.text.html import fragment

        return fragment(self)
