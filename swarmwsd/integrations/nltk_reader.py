"""NLTK's WordNet reader, over whichever copy of WordNet is installed."""

import io
import warnings
from functools import cache
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from swarmwsd.errors import MissingDataError
from swarmwsd.lexicon.wordnet_files import WordNetFiles

_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion "
    "perception possession social stative weather"
)
LEXICOGRAPHER_FILES = (
    "adj.all",
    "adj.pert",
    "adv.all",
    *(f"noun.{name}" for name in _NOUNS.split()),
    *(f"verb.{name}" for name in _VERBS.split()),
    "adj.ppl",
)


class SystemReader(WordNetCorpusReader):
    """Reads a copy that is not NLTK's own, such as Debian's, which has no `lexnames` file."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{i} {n} 0\n" for i, n in enumerate(LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only the multilingual functions use this map, and it needs NLTK's own copy."""


@cache
def nltk_wordnet() -> Any:
    """`nltk.corpus.wordnet` if its data is installed, else a reader of the system's copy."""
    try:
        try:
            nltk.corpus.wordnet.ensure_loaded()
            return nltk.corpus.wordnet
        except LookupError:
            folder = str(WordNetFiles.find().path.resolve())
        nltk.data.path.append(folder)  # NLTK reads only from the folders on this list
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return SystemReader(folder, None)
    except (OSError, ValueError) as error:
        raise MissingDataError(
            f"NLTK cannot read the installed WordNet: {error}. "
            "Run `swarmwsd data get wordnet -o DIR` and set NLTK_DATA to DIR."
        ) from error
