"""The steps of sense induction: gather uses, embed their contexts, cluster each word's."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from swarmwsd.encoders.choose import choose_encoder, is_english, warn_if_uncovered
from swarmwsd.errors import InputError, unknown
from swarmwsd.formats.problems import Problems
from swarmwsd.formats.samples import Sample, read_samples, seen_forms
from swarmwsd.formats.tables import Table, is_table, read_table
from swarmwsd.formats.text import read_pieces
from swarmwsd.induction.contexts import Context, Embedder
from swarmwsd.induction.contextual import EncoderContexts, covers
from swarmwsd.induction.corpus import Corpus, word_finder
from swarmwsd.induction.results import InducedWord, Induction, Use
from swarmwsd.induction.senses import Point, fewest_contexts, find_senses
from swarmwsd.induction.settings import Settings
from swarmwsd.induction.tagged import read_labelled
from swarmwsd.induction.word2vec import WordVectors
from swarmwsd.lexicon.custom import fold
from swarmwsd.text.normalize import Normalizer

DEFAULT_WORDS = 20
ENOUGH_FOR_WORD2VEC = 50_000
NO_KNOWN_WORD = "its context has no known word"
_ABSENT = "the word is not in its sentence"


def induce(
    source: str | Path | Iterable[Path | str | Sample],
    words: str | Iterable[str] = (),
    *,
    labelled: str | Path | Iterable[Sample] = (),
    normalizer: Normalizer | None = None,
    **options: Any,
) -> Induction:
    """Find the senses of `words`.

    Args:
        source: a text file or a table with the columns `sentence` and `word`; or any number of
            `Path`s (one table at most), texts and `Sample`s. Their senses are never looked at.
        words: default: those of the rows and labels, or else 20 common words of the text.
        labelled: uses whose senses seed and name the clusters: a table or `word/tag` text.
        normalizer: the user's stop words, spelling variants and affix rules.
        options: the fields of `Settings`.
    """
    known = [field.name for field in fields(Settings)]
    for name in options.keys() - known:
        raise unknown("option", name, known)
    settings, normalizer = Settings(**options), normalizer or Normalizer()
    asked = [word.strip() for word in ([words] if isinstance(words, str) else words)]
    if not all(asked):
        raise InputError("a word to induce is empty")
    with TemporaryDirectory(prefix="swarmwsd-") as scratch:
        corpus = Corpus(Path(scratch), normalizer)
        rows, table = _read([Path(source)] if isinstance(source, str | Path) else source, corpus)
        if isinstance(labelled, str | Path):
            named = _distinct(asked or [row.word for row in rows])
            labelled = read_labelled(labelled, list(named.values()), normalizer)
        seeds = [sample for sample in labelled if sample.sense and not sample.absent]
        texts = list(dict.fromkeys(sample.sentence for sample in rows + seeds))
        corpus.add(([text] for text in texts), searched=False)
        spelling = _distinct(asked or [s.word for s in rows + seeds] or _common(corpus, settings))
        rows, seeds = (
            [replace(s, word=spelling.get(fold(s.word), s.word)) for s in samples]
            for samples in (rows, seeds)
        )
        chosen = list(spelling.values())
        finder = word_finder(chosen, normalizer, seen_forms(rows + seeds))
        settings = _with_method(settings, corpus, texts)
        found = corpus.uses(finder, settings.max_uses or 0, settings.seed)
        _check_enough(chosen, rows + found, seeds, settings, normalizer)
        embedder: Embedder
        if settings.base:
            embedder = encoded = EncoderContexts(settings.base)
            warn_if_uncovered(encoded.name, encoded.encoder.tokenizer, texts + corpus.sample())
        else:
            embedder = WordVectors.train(corpus, settings)
    result = _cluster_words(chosen, rows + found, seeds, embedder, normalizer, settings)
    _report(result, len(rows), table)
    return replace(result, table=table)


def _read(
    sources: Iterable[Path | str | Sample], corpus: Corpus
) -> tuple[list[Sample], Table | None]:
    """Put texts into the corpus, and return the rows and their table."""
    rows, tables = list[Sample](), list[Table]()

    def texts() -> Iterator[Iterable[str]]:
        for source in sources:
            if isinstance(source, Sample):
                rows.append(source)
            elif isinstance(source, str):
                yield [source]
            elif not is_table(source):
                yield read_pieces("-" if os.fspath(source) == "-" else source)
            elif not (plain := read_table(source, ["sentence"])).has("word"):
                yield from ([cell] for cell in plain.column("sentence"))
            elif tables:
                raise InputError(f"give one table of words; {source} is a second")
            else:
                rules = corpus.normalizer
                samples = read_samples(source, labelled=False, must_occur=False, normalizer=rules)
                rows[:0] = samples
                tables.append(samples.table)

    corpus.add(texts())
    if not rows and not corpus.counts:
        raise InputError("the input has no words")
    return rows, next(iter(tables), None)


def _distinct(words: Sequence[str]) -> dict[str, str]:
    """The first spelling of each word, under the form by which it is looked up."""
    spellings: dict[str, str] = {}
    for word in words:
        spellings.setdefault(fold(word), word)
    return spellings


def _common(corpus: Corpus, settings: Settings) -> list[str]:
    if words := corpus.common_words(DEFAULT_WORDS, fewest_contexts(settings)):
        return words
    raise InputError("the text is too short to choose words from; name them with --word")


def _with_method(settings: Settings, corpus: Corpus, rows: Sequence[str]) -> Settings:
    """The settings with the method, the encoder and the size of the sample decided."""
    method, base = settings.method, settings.base
    if method != "word2vec" and not base:
        texts = corpus.sample() + list(rows[:: len(rows) // 300 + 1])
        base = choose_encoder(texts, "senses")
        if method == "auto" and not is_english(texts) and not covers(base, texts):
            if corpus.counts.total() >= ENOUGH_FOR_WORD2VEC:
                base = None
            else:
                warnings.warn(
                    f"{base} seems to know little of this language; give another with --base, "
                    f"or {ENOUGH_FOR_WORD2VEC:,} words of text for word2vec to learn from",
                    stacklevel=3,
                )
    method, limit = ("encoder", 300) if base else ("word2vec", 1000)
    return replace(settings, method=method, base=base, max_uses=settings.max_uses or limit)


def _too_few(found: int, settings: Settings) -> str:
    return f"too few uses ({found} different contexts; {fewest_contexts(settings)} are needed)"


def _nothing_left(left_out: dict[str, str]) -> InputError:
    reasons = "; ".join(f"{word!r}: {reason}" for word, reason in [*left_out.items()][:10])
    return InputError(f"no word can be clustered. {reasons}")


def _check_enough(
    words: Sequence[str],
    uses: Sequence[Sample],
    seeds: Sequence[Sample],
    settings: Settings,
    normalizer: Normalizer,
) -> None:
    """Refuse before any model is loaded or trained, if counting already shows that it is vain."""
    counts = Counter(use.word for use in uses)
    for word in words:
        if not counts[word] and normalizer.is_stop_word(word):
            raise InputError(f"{word!r} is one of the stop words, so it is never looked for")
    labelled = {seed.word for seed in seeds}
    if not any(word in labelled or counts[word] >= fewest_contexts(settings) for word in words):
        raise _nothing_left({word: _too_few(counts[word], settings) for word in words})


def _cluster_words(
    words: Sequence[str],
    samples: Sequence[Sample],
    seeds: Sequence[Sample],
    embedder: Embedder,
    normalizer: Normalizer,
    settings: Settings,
) -> Induction:
    places: dict[str, list[int]] = {word: [] for word in words}
    uses = [Use(sample, reason="another word was asked for") for sample in samples]
    for i, sample in enumerate(samples):
        places.get(sample.word, []).append(i)
    induced, left_out = dict[str, InducedWord](), dict[str, str]()
    for word in tqdm(words, "Words", disable=None, leave=False, delay=2):
        own = [samples[i] for i in places[word]]
        points, where = _points(own, [seed for seed in seeds if seed.word == word], embedder)
        named = {point.label for point in points if point.label}
        if len(points) >= fewest_contexts(settings) or len(named) > 1:
            induced[word] = find_senses(word, points, settings, normalizer)
        else:
            left_out[word] = _too_few(len(points), settings)
        for i, sample, at in zip(places[word], own, where, strict=True):
            if at is None:
                uses[i] = Use(sample, reason=_ABSENT if sample.absent else NO_KNOWN_WORD)
            elif word in left_out:
                uses[i] = Use(sample, reason=left_out[word])
            else:
                uses[i] = Use(sample, induced[word].clusters[at], point=at)
        if word in induced and isinstance(embedder, WordVectors):
            nearest, neighbours = embedder.nearest(word), embedder.neighbours(word)
            induced[word] = replace(induced[word], nearest=nearest, neighbours=neighbours)
    if not induced:
        raise _nothing_left(left_out)
    return Induction(induced, left_out, uses, embedder, normalizer, settings)


def _points(
    uses: Sequence[Sample], seeds: Sequence[Sample], embedder: Embedder
) -> tuple[list[Point], list[int | None]]:
    """One word's different vectors, and for each of `uses` its place among them, if it has one.

    Repeats become one point: they would otherwise make a cluster of their own, and stand on both
    sides of a cross-validation fold.
    """
    contexts = [
        None if s.absent else Context.of(s.sentence, s.start, s.end, s.word, embedder.reach)
        for s in (*uses, *seeds)
    ]
    usable = [c for c in dict.fromkeys(contexts) if c is not None and embedder.knows(c)]
    points, by_vector, place = list[Point](), dict[bytes, int](), dict[Context | None, int]()
    for context, vector in zip(usable, embedder.embed(usable), strict=True):
        place[context] = by_vector.setdefault(vector.tobytes(), len(points))
        if place[context] == len(points):
            points.append(Point(vector))
    where = [place.get(context) for context in contexts]
    for use, at in zip(uses, where, strict=False):
        if at is not None:
            points[at].uses.append(use)
    ignored = Problems("labels")
    for seed, at in zip(seeds, where[len(uses) :], strict=True):
        if at is None:
            ignored.add(seed.row, f"ignored, as {NO_KNOWN_WORD}", seed.word)
        elif points[at].label not in ("", seed.sense):
            ignored.add(seed.row, "ignored, as the same context has another label", seed.sense)
        else:
            points[at].label, points[at].uses = seed.sense, points[at].uses or [seed]
    ignored.warn()
    return points, where[: len(uses)]


def _report(result: Induction, rows: int, table: Table | None) -> None:
    """Warn of every word and use that got no cluster."""
    for word, reason in result.left_out.items():
        warnings.warn(f"{word!r} is left out: {reason}", stacklevel=3)
    problems = Problems(table.name if table else "rows")
    for sample, _, reason, _ in result.uses[:rows]:
        if reason == NO_KNOWN_WORD:
            problems.add(sample.row, f"no cluster, as {reason}")
    problems.warn()
    if lost := Counter(u.sample.word for u in result.uses[rows:] if u.reason == NO_KNOWN_WORD):
        counts = ", ".join(f"{times} of {word!r}" for word, times in lost.items())
        warnings.warn(
            f"no cluster for uses whose context has no known word: {counts}", stacklevel=3
        )
