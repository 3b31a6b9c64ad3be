"""Rows of a table that each hold a sentence, a word in it and perhaps that word's sense."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from swarmwsd.errors import InputError
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.tables import Table, read_table
from swarmwsd.lexicon import Inventory
from swarmwsd.lexicon.custom import fold
from swarmwsd.lexicon.inflection import SURE, UNSPACED, rate_spans
from swarmwsd.text import Document, Sentence, Target
from swarmwsd.text.normalize import Normalizer, plain
from swarmwsd.text.words import split_words, word_tag

SPLITS = {
    "": "",
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
}
_POS = {"name": "n", "auxiliary": "v", "function": ""}
_POS_NAMES = {"adjective": "a", "adverb": "r"}
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,9})(?:[.,]0{1,2})?")
_POSITIONS = re.compile(r"(\d{1,9}) ?- ?(\d{1,9})")
_ABSENT = "the word is not in its sentence"


@dataclass(frozen=True, slots=True)
class Sample:
    """One use of the dictionary form `word`, at `sentence[start:end]`.

    `sense` is empty if the row has no label. `split` is `train`, `dev`, `test` or empty. `row` is
    the row's number in its file. `ambiguous` says that the span was found, and is in doubt.
    `absent` says that the word was not found, and the span is the whole sentence.
    """

    sentence: str
    word: str
    sense: str
    start: int
    end: int
    split: str = ""
    pos: str = ""
    row: int = 0
    ambiguous: bool = False
    absent: bool = False

    @property
    def form(self) -> str:
        """The word as the sentence has it."""
        return self.sentence[self.start : self.end]

    def as_sentence(self) -> Sentence:
        """The sentence with this one target, whose id is the row's number. It has no label."""
        target = Target(self.start, self.end, self.word, self.pos, str(self.row))
        return Sentence(self.sentence, (target,))


class Samples(list[Sample]):
    """One sample for each row of `table`, in order."""

    def __init__(self, samples: Iterable[Sample], table: Table) -> None:
        super().__init__(samples)
        self.table = table


class _BadRow(Exception):
    """Its arguments are a cause and a detail, as for `Problems.add`."""


def to_document(samples: Iterable[Sample], id: str = "") -> Document:
    """The samples as one document, to score in one batch. Search it with `scope="sentence"`."""
    return Document.of((sample.as_sentence() for sample in samples), id)


def seen_forms(samples: Iterable[Sample]) -> dict[str, list[str]]:
    """The dictionary words that each written form stood for, as `LookupAnalyzer` takes them."""
    forms: dict[str, dict[str, None]] = {}
    for sample in samples:
        if not sample.absent:
            forms.setdefault(plain(sample.form), {})[sample.word] = None
    return {form: list(words) for form, words in forms.items()}


def read_pos(cell: str) -> str:
    """`n`, `v`, `a` or `r` for a tag or a name such as *noun*; empty for any other."""
    tag = _POS_NAMES.get(cell.lower()) or word_tag(cell.rstrip("."))
    return _POS.get(tag, tag)


def read_samples(
    path: str | Path,
    *,
    labelled: bool = True,
    must_occur: bool = True,
    inventory: Inventory | None = None,
    normalizer: Normalizer | None = None,
) -> Samples:
    """Read the columns `sentence`, `word`, `sense`, and `start`, `end`, `split`, `pos` if present.

    If `labelled`, every row needs a sense, and one that the `inventory` has, if given. One
    `InputError` names all the bad rows; one warning names those whose span is in doubt.
    A row whose word cannot be found is bad if `must_occur`, and otherwise `absent`.
    Sentences come back with accents composed, plain spaces and LF line breaks; spans follow.
    """
    table = read_table(path, ["sentence", "word", "sense"] if labelled else ["sentence", "word"])
    if not table.rows:
        raise InputError(f"{table.name} has a header and no rows")
    if table.has("start") != table.has("end"):
        raise InputError(f"{table.name} needs both of the columns 'start' and 'end', or neither")
    problems, doubts = Problems(table.name), Problems(table.name)
    must_occur = must_occur and not table.has("positions")  # RUSSE has rows with no word
    names = ("word", "sense", "split", "pos", "start", "end", "positions")
    columns = zip(table.rows, table.column("sentence"), *map(table.labels, names), strict=True)
    samples, spellings = [], dict[str, str]()
    for (row, _), written, word, sense, split, pos, first, last, positions in columns:
        word = spellings.setdefault(fold(word), word)
        part = SPLITS.get(unicodedata.normalize("NFKC", split).lower().rstrip("."))
        if labelled and part is None:
            problems.add(row, "the split must be train, dev or test", split)
        if labelled and not sense:
            problems.add(row, "the sense is empty")
        elif labelled and word and inventory is not None:
            sense = _known_sense(word, sense, inventory, problems, row)
        sentence = _tidy(written)
        try:
            if not word or not sentence.strip():
                raise _BadRow(f"the {'sentence' if word else 'word'} is empty", "")
            given = _given_span(first, last)
            start, end, doubt = (
                _checked_span(written, word, given, normalizer)
                if given
                else locate(sentence, word, normalizer, positions)
            )
            if doubt == _ABSENT and must_occur:
                raise _BadRow(f"{_ABSENT}; mend it, or give start and end", word)
        except _BadRow as bad:
            problems.add(row, *bad.args)
            continue
        if doubt:
            doubts.add(row, doubt, f"{sentence[start:end][:40]!r} for {word!r}")
        rest = part or "", read_pos(pos), row, bool(doubt) and not given
        samples.append(Sample(sentence, word, sense, start, end, *rest, doubt == _ABSENT))
    problems.check()
    doubts.add_lookalikes("words", ((s.row, "", s.word) for s in samples))
    if labelled:
        doubts.add_lookalikes("senses", ((s.row, s.word, s.sense) for s in samples))
    doubts.warn()
    return Samples(samples, table)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\u00a0", " ")


def _known_sense(word: str, sense: str, inventory: Inventory, problems: Problems, row: int) -> str:
    """The key that a label stands for. A label may also name the sense's synset."""
    rows = inventory.candidates(word)
    if any(inventory.keys[found] == sense for found in rows):
        return sense
    for found in rows:
        if inventory.synset(found) == sense:
            return inventory.keys[found]
    if rows:
        problems.add(row, "the sense is not in the inventory", f"{sense!r} of {word!r}")
    else:
        problems.add(row, "the word is not in the inventory", word)
    return sense


def _given_span(start: str, end: str) -> tuple[int, int] | None:
    if not start and not end:
        return None
    first, last = _WHOLE_NUMBER.fullmatch(start), _WHOLE_NUMBER.fullmatch(end)
    if not (first and last):
        raise _BadRow("start and end must be whole numbers", f"{start!r}, {end!r}")
    return int(first[1]), int(last[1])


def locate(
    sentence: str, word: str, normalizer: Normalizer | None = None, positions: str = ""
) -> tuple[int, int, str]:
    """The likeliest span of `word`, and the reason to doubt it, if any.

    `positions` lists rough spans as RUSSE does, such as `0-5,17-22`.

    >>> locate("Она стояла у старого замка.", "замок")
    (21, 26, '')
    """
    rated = rate_spans(sentence, word, normalizer)
    if not rated:
        return len(sentence) - len(sentence.lstrip()), len(sentence.rstrip()), _ABSENT
    for first, last in _POSITIONS.findall(positions):
        for _, start, end in rated:
            if start <= int(last) and int(first) < end:
                return start, end, ""
    (best, start, end), *others = rated
    if others and others[0][0] >= min(best - 0.03, SURE):
        return start, end, "ambiguous, as the word fits in several places; give start and end"
    return start, end, "" if best >= SURE else "ambiguous, as the nearest form is not a close one"


def _checked_span(
    written: str, word: str, span: tuple[int, int], normalizer: Normalizer | None
) -> tuple[int, int, str]:
    """The span in the tidied sentence. It may have been counted before or after tidying."""
    sentence = _tidy(written)
    readings = [span] if span[1] <= len(sentence) else []
    if sentence != written and span[1] <= len(written):
        readings.insert(0, (len(_tidy(written[: span[0]])), len(_tidy(written[: span[1]]))))
    if span[0] >= span[1] or not readings:
        detail = f"{span[0]}:{span[1]} of {len(written)} characters"
        raise _BadRow("the span is empty or outside its sentence", detail)
    rating, whole, (start, end) = max(
        (_rating(sentence[a:b], word, normalizer), _is_whole(sentence, a, b), (a, b))
        for a, b in readings
    )
    if not whole and rating < SURE:
        cause = "start and end do not mark the word; count from 0, and end just after it"
        raise _BadRow(cause, f"{sentence[start:end]!r} for {word!r}")
    if not whole and rating < 1:
        return start, end, "the span is used, but is only part of a word"
    return start, end, "" if rating else "the span is used, but looks unlike the word"


def _rating(form: str, word: str, normalizer: Normalizer | None) -> float:
    if form != form.strip():
        return 0.0
    return 1.0 if form == word else max(rate_spans(form, word, normalizer), default=(0.0,))[0]


def _is_whole(sentence: str, start: int, end: int) -> bool:
    """Whether the span holds words, and neither begins nor ends inside one."""
    form = sentence[start:end]
    edges = (sentence[at - 1 : at + 1] for at in (start, end) if 0 < at < len(sentence))
    cut = any(edge.isalpha() and not UNSPACED.search(edge) for edge in edges)
    return not cut and form == form.strip() and bool(split_words(form))
