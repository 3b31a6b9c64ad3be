"""Writing a trained model as the few small files that ship."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.stats import ortho_group

from swarmwsd.fitness.bundled.model import KIND, VERSION, Weights
from swarmwsd.fitness.bundled.vectors import PackedVectors
from swarmwsd.lexicon import WordNet
from swarmwsd.lexicon.english import readings
from swarmwsd.storage import write_manifest
from swarmwsd.training.bundled.onnx_graph import bert_graph
from swarmwsd.training.sdm import SemanticDiffusionModel


def confusable_concepts(wordnet: WordNet) -> np.ndarray:
    """The concepts of every lemma that has several senses or shares a form with another lemma."""
    lemmas = dict.fromkeys(key.partition("%")[0] for key in wordnet.keys)
    rows: set[int] = set()
    for form in {*lemmas, *(form for form, _ in wordnet.irregular)}:
        found = readings(form, wordnet)
        own = [r for pos in found for lemma in found[pos] for r in wordnet.candidates(lemma, pos)]
        if len(own) > 1:
            rows.update(own)
    return np.unique(wordnet.concepts[sorted(rows)])


def pack(
    model: SemanticDiffusionModel,
    wordnet: WordNet,
    senses: np.ndarray,
    topics: np.ndarray,
    passages: Sequence[str],
    context: int,
    folder: Path,
) -> None:
    """Write the model into `folder` with untuned weights.

    `senses` and `topics` have a row for each concept. `passages` show the quantiser typical text.
    """
    sample = [window.ids for window in model.encoder.text_windows(passages)]
    graph = bert_graph(model.transformer, sample)
    (folder / "encoder.onnx").write_bytes(graph.SerializeToString())
    tokenizer = model.encoder.tokenizer.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    concepts = confusable_concepts(wordnet)
    senses = senses[concepts]
    senses = np.vstack([np.zeros_like(senses[:1]), senses - senses.mean(axis=0)])
    sense_of = np.zeros(len(topics), np.int32)
    sense_of[concepts] = np.arange(1, len(senses))
    turn, topic_turn = (_rotation(vectors.shape[1]) for vectors in (senses, topics))
    packed, packed_topics = PackedVectors.of(senses @ turn), PackedVectors.of(topics @ topic_turn)
    weights = {name: p.detach().cpu().numpy() for name, p in model.named_parameters()}
    np.savez(
        folder / "vectors.npz",
        sense_codes=packed.codes,
        sense_scales=packed.scales,
        sense_of=sense_of,
        topic_codes=packed_topics.codes,
        topic_scales=packed_topics.scales,
        context_map=weights["context_map.weight"].T @ turn,
        context_bias=weights["context_map.bias"] @ turn,
        tag_map=weights["second_task.words.weight"].T.copy(),
        tag_bias=model.second_task.bias().detach().cpu().numpy(),
    )
    describe(folder, context, Weights())


def describe(folder: Path, context: int, weights: Weights) -> None:
    """Write the manifest. It holds the files' digests, so that signatures change with them."""
    names = ("encoder.onnx", "tokenizer.json", "vectors.npz")
    digests = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}
    content = {"context": context, "weights": asdict(weights), "sha256": digests}
    write_manifest(folder, KIND, VERSION, content)


def _rotation(size: int) -> np.ndarray:
    """Spreads variance evenly over the entries, as the quantiser needs; products do not change."""
    return ortho_group.rvs(size, random_state=0).astype(np.float32)
