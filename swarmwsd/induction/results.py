"""What sense induction finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swarmwsd.errors import require
from swarmwsd.formats.samples import Sample
from swarmwsd.formats.tables import Table
from swarmwsd.induction.contexts import Embedder
from swarmwsd.induction.seeding import CrossValidation
from swarmwsd.induction.settings import Settings
from swarmwsd.text.normalize import Normalizer


class Use(NamedTuple):
    """One use of a word, and the name of its `cluster`. If that is empty, `reason` says why.

    `point` is its row in the word's `vectors`.
    """

    sample: Sample
    cluster: str = ""
    reason: str = ""
    point: int | None = None


@dataclass(frozen=True, eq=False)
class InducedSense:
    """A cluster of `size` uses. A new use goes to the sense with the nearest `prototypes` row."""

    name: str
    size: int
    key_words: Sequence[str]
    examples: Sequence[str]
    prototypes: np.ndarray


@dataclass(frozen=True, eq=False)
class InducedWord:
    """A word's senses, commonest first.

    `vectors` (n, h) holds its different contexts and `clusters` the sense of each. `margin` is
    the median lead, in cosine, of a context's sense over the next. `labelled` counts its seeds.
    `forms` are the other forms in which it was seen. `nearest` and `neighbours` come from
    word2vec alone.
    """

    word: str
    senses: Sequence[InducedSense]
    vectors: np.ndarray
    clusters: Sequence[str]
    margin: float
    labelled: int = 0
    forms: Sequence[str] = ()
    nearest: Sequence[str] = ()
    neighbours: Sequence[str] = ()
    validation: CrossValidation | None = None


@dataclass(frozen=True, eq=False)
class Induction:
    """The induced `words`, and the reason for each one that was `left_out`.

    `uses` has every given row, in order, and then the uses sampled from raw text. `table` is the
    table that the rows were read from, if any.
    """

    words: Mapping[str, InducedWord]
    left_out: Mapping[str, str]
    uses: Sequence[Use]
    embedder: Embedder
    normalizer: Normalizer
    settings: Settings
    table: Table | None = None

    def agreement(self) -> float | None:
        """The adjusted Rand index against the rows' own `sense` column, which induction ignores.

        It is the mean over words, weighted by their rows; a word's rows that got no cluster
        count as one more cluster. Words that labels seeded are not counted. None if no row is.
        """
        pairs: dict[str, list[tuple[str, str]]] = {}
        counted = {*self.left_out, *(w.word for w in self.words.values() if not w.labelled)}
        for sample, cluster, *_ in self.uses:
            if sample.sense and sample.word in counted:
                pairs.setdefault(sample.word, []).append((sample.sense, cluster))
        if not pairs:
            return None
        score = require("sklearn.metrics", "train").adjusted_rand_score
        scores = [score(*zip(*rows, strict=True)) for rows in pairs.values()]
        return float(np.average(scores, weights=[len(rows) for rows in pairs.values()]))
