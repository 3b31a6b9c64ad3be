"""The steps of the recipe that builds the shipped model."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from swarmwsd.formats.semcor import TaggedDocument, read_semcor
from swarmwsd.lexicon import load_wordnet
from swarmwsd.training.bundled.corpus import Corpus, Mixture
from swarmwsd.training.bundled.tagger import Tagger
from swarmwsd.training.loop import History, Schedule
from swarmwsd.training.sdm import SDMSettings, SemanticDiffusionModel, train_sdm

Recipe = Mapping[str, Mapping[str, Any]]


def split_semcor(recipe: Recipe) -> tuple[list[TaggedDocument], list[TaggedDocument]]:
    """SemCor's training and development documents."""
    documents, rule = list(read_semcor()), recipe["development"]
    held_out = [tagged for tagged in documents if tagged.complete][rule["first"] :: rule["every"]]
    ids = {tagged.document.id for tagged in held_out}
    return [tagged for tagged in documents if tagged.document.id not in ids], held_out


def train(
    recipe: Recipe,
    training: list[TaggedDocument],
    development: list[TaggedDocument],
    checkpoint: Path,
) -> tuple[SemanticDiffusionModel, History]:
    """Fine-tune the encoder, the sense vectors and the tagger together."""
    corpus = Corpus(training, load_wordnet(), Mixture(**recipe["mixture"]))
    return train_sdm(
        load_wordnet(),
        corpus,
        SDMSettings(**recipe["model"], schedule=Schedule(**recipe["schedule"])),
        development=corpus.held_out(development),
        second_task=partial(Tagger, **recipe["tagger"]),
        checkpoint=checkpoint,
    )
