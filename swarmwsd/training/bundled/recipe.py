"""The steps of the recipe that builds the shipped model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from swarmwsd.fitness.bundled.model import BundledModel
from swarmwsd.fitness.tuning import Labelled
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.lexicon import load_wordnet
from swarmwsd.storage import atomic_folder, check_model_folder
from swarmwsd.training.bundled.corpus import Corpus, Mixture
from swarmwsd.training.bundled.dictionary import concept_definitions
from swarmwsd.training.bundled.packing import describe, pack
from swarmwsd.training.bundled.tagger import Tagger
from swarmwsd.training.bundled.topics import learn_topics
from swarmwsd.training.bundled.tuning import tune
from swarmwsd.training.bundled.usage import sense_vectors
from swarmwsd.training.loop import Schedule
from swarmwsd.training.sdm import SDMSettings, fit_sdm, train_sdm

Recipe = Mapping[str, Mapping[str, Any]]
_QUANTISER_PASSAGES = 32


def build(
    recipe: Recipe,
    semcor: Sequence[TaggedDocument],
    outside: Sequence[Labelled],
    folder: Path,
    checkpoint: Path | None = None,
) -> None:
    """Train, pack and tune a model. `outside` is development data that is not from SemCor."""
    check_model_folder(folder)
    wordnet, rule = load_wordnet(), recipe["development"]
    development = [tagged for tagged in semcor if tagged.complete][rule["first"] :: rule["every"]]
    ids = {tagged.document.id for tagged in development}
    training = [tagged for tagged in semcor if tagged.document.id not in ids]
    corpus = Corpus(training, wordnet, Mixture(**recipe["mixture"]))
    model, _ = train_sdm(
        wordnet,
        corpus,
        SDMSettings(**recipe["model"], schedule=Schedule(**recipe["schedule"])),
        development=corpus.passages(development),
        second_task=partial(Tagger, **recipe["tagger"]),
        checkpoint=checkpoint,
    )
    corpus.mixture = replace(corpus.mixture, **recipe["refinement"]["mixture"])
    schedule = replace(model.settings.schedule, **recipe["refinement"]["schedule"])
    model.settings = replace(model.settings, schedule=schedule)
    fit_sdm(model, corpus)
    passages = corpus.passages(training)
    uses = [corpus.usages(), passages]
    senses = sense_vectors(model, concept_definitions(wordnet), uses, **recipe["usage"])
    topics = learn_topics(model.graph.views[:, 2], training, wordnet, **recipe["topics"])
    sample = [passage.text for passage in passages[:: len(passages) // _QUANTISER_PASSAGES + 1]]
    data = [Labelled.of(tagged.document, tagged.gold).uncounted() for tagged in development]
    with atomic_folder(folder) as scratch:
        pack(model, wordnet, senses, topics, sample, corpus.mixture.context, scratch)
        describe(scratch, corpus.mixture.context, tune(BundledModel(scratch), [*data, *outside]))
