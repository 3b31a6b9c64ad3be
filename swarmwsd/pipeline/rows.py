"""Tagging the rows of a table, each on its own evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from swarmwsd.formats.samples import Sample, to_document
from swarmwsd.lexicon import WordNet
from swarmwsd.pipeline.disambiguator import Disambiguator
from swarmwsd.pipeline.inputs import Pins
from swarmwsd.text import Annotation, Annotations, Skipped

BATCH = 128
"""Rows that a sentence-level model scores at once, which is several times faster for an encoder."""


def tag_rows(
    wsd: Disambiguator,
    samples: Sequence[Sample],
    *,
    pins: Pins | None = None,
    n_jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Annotations]:
    """A result for each sample, in order, with offsets in its own sentence.

    An English word that was copied from its sentence, such as *banks*, may be inflected, so the
    analyser finds its lemma.
    """
    english = isinstance(wsd.inventory, WordNet)
    if english:
        samples = [replace(s, word="") if s.word.lower() == s.form.lower() else s for s in samples]
    # The bundled model reads neighbouring sentences, and a pin may be an offset within a row.
    size = 1 if english or pins or wsd.fitness.scope != "sentence" else BATCH
    batches = [samples[at : at + size] for at in range(0, len(samples), size)]
    results = wsd.pipe(
        map(to_document, batches), pins=pins, n_jobs=n_jobs, scheduler=scheduler, read_ahead=True
    )
    for batch, result in zip(batches, results, strict=True):
        entries: list[Annotation | Skipped] = [*result, *result.skipped]
        for sample, entry in zip(batch, sorted(entries, key=lambda e: e.start), strict=True):
            row = Annotations(text=sample.sentence, id=f"row {sample.row}")
            if isinstance(entry, Annotation):
                row.append(replace(entry, start=sample.start, end=sample.end))
            else:
                row.skipped.append(replace(entry, start=sample.start, end=sample.end))
            yield row
