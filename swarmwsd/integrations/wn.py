"""Annotations as synsets of the `wn` library."""

from collections.abc import Callable
from functools import cache
from typing import Any

from swarmwsd.errors import MissingDataError, require
from swarmwsd.text import Alternative, Annotation


def to_wn(sense: Annotation | Alternative | str, lexicon: str = "omw-en:1.4") -> Any:
    """The `wn.Synset` of an annotation or sense key, or None if the lexicon lacks that key.

    `omw-en:1.4` is WordNet 3.0 and has every key; Open English WordNet has most.
    """
    found = _getter(lexicon)(sense if isinstance(sense, str) else sense.key)
    return found.synset() if found else None


@cache
def _getter(lexicon: str) -> Callable[[str], Any]:
    wn = require("wn", "tables")
    try:
        return require("wn.compat.sensekey", "tables").sense_getter(lexicon)
    except wn.Error as error:
        raise MissingDataError(
            f"wn cannot look up sense keys in {lexicon}: {error}. "
            f"To install it, run: python -m wn download {lexicon}"
        ) from error
