"""The options of sense induction."""

from dataclasses import dataclass

from swarmwsd.errors import InputError, unknown
from swarmwsd.fitness.options import check_counts

METHODS = ("auto", "encoder", "word2vec")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What `induce` takes as keywords.

    Attributes:
        method: `auto` is `encoder`, or `word2vec` for much text in a language it does not cover.
        base: the encoder's hub id or folder. Default: one for the text's language.
        senses: how many each word has. Default: chosen from the data, word by word.
        min_uses: a word with fewer different contexts, and under two labels, is left out.
        max_uses: uses of each word sampled from raw text. Default: 300, or 1,000 with word2vec.
        dimensions, window, min_count: word2vec's.
        epochs: word2vec's. Default: enough to see 7 million words, from 5 to 100.
    """

    method: str = "auto"
    base: str | None = None
    senses: int | None = None
    min_uses: int = 6
    max_uses: int | None = None
    dimensions: int = 100
    window: int = 10
    min_count: int = 2
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown("method", self.method, METHODS)
        if self.base and self.method == "word2vec":
            raise InputError("word2vec learns its own vectors, and takes no base encoder")
        names = ("senses", "min_uses", "max_uses", "dimensions", "window", "min_count", "epochs")
        check_counts(**{name: n for name in names if (n := getattr(self, name)) is not None})
        if not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {self.seed}")
