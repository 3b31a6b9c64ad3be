"""The user's lists of stop words, spelling variants and affix rules."""

import re
from collections.abc import Iterator
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.tables import clean_label, read_table
from swarmwsd.formats.text import read_lines
from swarmwsd.text import Word
from swarmwsd.text.normalize import Affix, Normalizer, plain
from swarmwsd.text.words import split_words

_SEPARATOR = re.compile(r"[\s,;]+")


def read_normalizer(
    *,
    stop_words: str | Path | None = None,
    variants: str | Path | None = None,
    affixes: str | Path | None = None,
) -> Normalizer:
    """A `Normalizer` with the rules in these files.

    `stop_words` is a list of words, in which `#` begins a comment. `variants` is a table of
    `variant,standard`, and `affixes` a table of `affix` with an optional `replacement`.
    """
    return Normalizer(
        _stop_words(stop_words) if stop_words else (),
        _variants(variants) if variants else None,
        _affixes(affixes) if affixes else (),
    )


def _stop_words(path: str | Path) -> Iterator[str]:
    for line in read_lines(path):
        for word in _SEPARATOR.split(clean_label(line.partition("#")[0])):
            if word := word.strip('"'):
                yield word


def _variants(path: str | Path) -> dict[str, str]:
    table = read_table(path, ["variant", "standard"])
    variants, problems = dict[str, str](), Problems(table.name)
    columns = (map(plain, table.labels(name)) for name in ("variant", "standard"))
    rows = list(zip(table.rows, *columns, strict=True))
    for row, variant, standard in rows:
        if not all(split_words(word) == [Word(0, len(word))] for word in (variant, standard)):
            problems.add(row.number, "the variant and the standard must be one word each")
        elif variants.setdefault(variant, standard) != standard:
            problems.add(row.number, "the variant already has another standard", variant)
    for row, _, standard in rows:
        if variants.get(standard, standard) != standard:
            problems.add(row.number, "the standard is itself listed as a variant", standard)
    problems.check()
    return variants


def _affixes(path: str | Path) -> list[Affix]:
    table = read_table(path, ["affix"])
    rules, problems = [], Problems(table.name)
    columns = table.labels("affix"), table.labels("replacement")
    for row, affix, replacement in zip(table.rows, *columns, strict=True):
        try:
            rules.append(Affix.parse(re.sub("[‐‑–−]", "-", affix), replacement))
        except InputError as error:
            problems.add(row.number, str(error), affix)
    problems.check()
    return rules
