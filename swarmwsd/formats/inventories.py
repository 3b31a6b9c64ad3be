"""Sense inventories from a table, from a WN-LMF wordnet, or from the labels themselves."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.lmf import read_lmf
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.samples import Sample, read_pos
from swarmwsd.formats.tables import read_table
from swarmwsd.lexicon import CustomInventory, Entry, Inventory
from swarmwsd.lexicon.custom import fold

_COUNT = re.compile(r"(\d{0,9}|\d{1,3}(?:[ ,.]\d{3}){1,2})(?:[.,]0{1,2})?")


def read_inventory(path: str | Path) -> CustomInventory:
    """Read a WN-LMF file (`.xml`, `.xml.gz`, `.xml.xz`), or a table of `word` and `sense`.

    A table may also have `gloss`, `pos`, `frequency`, `synset`, `examples` and `forms`. The last
    two are lists, split at `|`; forms also at commas and semicolons.
    """
    if Path(path).name.lower().endswith((".xml", ".xml.gz", ".xml.xz")):
        return read_lmf(path)
    table = read_table(path, ["word", "sense"], telling="gloss")
    if not table.rows:
        raise InputError(f"{table.name} has a header and no senses")
    entries, problems = dict[tuple[str, str], Entry](), Problems(table.name)
    names = ("word", "sense", "gloss", "pos", "frequency", "synset", "examples", "forms")
    for (row, _), *cells in zip(table.rows, *map(table.labels, names), strict=True):
        word, sense, gloss, pos, frequency, synset, examples, forms = cells
        count = _COUNT.fullmatch(frequency)
        if not word or not sense:
            problems.add(row, f"the {'sense' if word else 'word'} is empty")
        elif not count:
            problems.add(row, "the frequency must be a whole number", frequency)
        else:
            times = int(re.sub(r"\D", "", count[1]) or 0)
            lists = _items(examples, "[|]"), _items(forms, "[|,;]")
            entry = Entry(word, sense, gloss, read_pos(pos), times, synset, *lists)
            if entries.setdefault((fold(word), sense), entry)[1:] != entry[1:]:
                problems.add(row, "an earlier row has this sense", f"{sense!r} of {word!r}")
    problems.check()
    words = zip(table.rows, table.labels("word"), strict=True)
    problems.add_lookalikes("words", ((row.number, "", fold(word)) for row, word in words))
    problems.warn()
    return CustomInventory(entries.values())


def _items(cell: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(separator, cell))))


def inventory_from_samples(
    samples: Iterable[Sample], inventory: Inventory | None = None
) -> CustomInventory:
    """The senses that the labels name, commonest first, or those of `inventory`; with counts.

    Counts come from all the given samples, so leave the test rows out before using them as a prior.
    Of WordNet, only the labelled words are kept.
    """
    labelled = [sample for sample in samples if sample.sense]
    counts = Counter((fold(sample.word), sample.sense) for sample in labelled)
    words = {fold(sample.word): sample.word for sample in reversed(labelled)}
    if inventory is None:
        order = sorted(counts, key=lambda pair: (pair[0], -counts[pair], pair[1]))
        return CustomInventory(Entry(words[w], key, frequency=counts[w, key]) for w, key in order)
    if not isinstance(inventory, CustomInventory):
        rows = [row for word in sorted(words) for row in inventory.candidates(word)]
        senses = ((inventory.sense(row), inventory.definition(row) or "") for row in rows)
        inventory = CustomInventory(
            Entry(s.lemma, s.key, gloss, s.pos, s.frequency, s.synset or "") for s, gloss in senses
        )
    entries = (
        entry._replace(frequency=counts[fold(entry.lemma), entry.key])
        if fold(entry.lemma) in words
        else entry
        for entry in inventory.entries
    )
    return CustomInventory(entries, inventory.links)
