"""The parts of the recipe that build the shipped model, at a small size."""

import tomllib
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import torch
from transformers import BertModel

from swarmwsd.fitness.bundled.tagging import TAGS
from swarmwsd.fitness.bundled.vectors import PackedVectors
from swarmwsd.formats.semcor import TaggedDocument
from swarmwsd.text import Document, Sentence, Target, Word
from swarmwsd.training.bundled.corpus import NO_CLASS, Corpus, Mixture, word_classes
from swarmwsd.training.bundled.onnx_graph import bert_graph

RECIPE = Path(__file__).parents[2] / "fitness" / "bundled" / "recipe.toml"
SENTENCE = Sentence(
    "We never found the bank",
    (Target(9, 14, "find", "v", "t0"),),
    words=(Word(0, 2, "function"), Word(3, 8, "r"), Word(9, 14, "v"), Word(19, 23, "n")),
)


def test_the_quantised_graph_follows_torch(tiny_encoder):
    bert, rng = BertModel.from_pretrained(tiny_encoder).eval(), np.random.default_rng(0)
    for name, weights in bert.named_parameters():  # so that every layer and bias matters
        weights.data += 0.1 * torch.from_numpy(rng.normal(size=weights.shape)).float()
        if name.endswith("LayerNorm.weight"):
            weights.data[3] *= 5
    *sample, ids = rng.integers(5, 100, size=(5, 40)).tolist()
    session = onnxruntime.InferenceSession(bert_graph(bert, sample).SerializeToString())
    [states] = session.run(None, {"ids": np.array([ids])})
    expected = bert(torch.tensor([ids])).last_hidden_state.detach().numpy()
    assert np.linalg.norm(states - expected) < 0.05 * np.linalg.norm(expected)


def test_four_bit_vectors_keep_their_products():
    vectors = np.random.default_rng(0).normal(size=(50, 128)).astype(np.float32)
    restored = PackedVectors.of(vectors)(np.arange(50))
    assert np.linalg.norm(restored - vectors) < 0.13 * np.linalg.norm(vectors)
    assert np.vecdot(restored, vectors) == pytest.approx(np.vecdot(vectors, vectors), rel=2e-3)


def test_an_untagged_adverb_teaches_nothing_where_only_verbs_have_senses():
    tags = [[word[2] for word in word_classes(SENTENCE, complete)] for complete in (True, False)]
    assert [TAGS[tag] for tag in tags[0]] == ["function", "function", "v", "n"]
    assert tags[1] == [NO_CLASS, NO_CLASS, *tags[0][2:]]


def test_drawn_labels_lie_on_their_words(wordnet):
    recipe = tomllib.loads(RECIPE.read_text(encoding="utf-8"))
    mixture = Mixture(**recipe["mixture"] | recipe["refinement"]["mixture"] | {"examples": 0.05})
    tagged = TaggedDocument(Document.of([SENTENCE] * 3), {"t0": {"find%2:40:00::"}}, True)
    corpus = Corpus([tagged], wordnet, mixture)
    [passage] = corpus.passages([tagged])
    assert {wordnet.sense(row).lemma for row in passage.labels[2].candidates} == {"find", "found"}
    drawn = [passage, *corpus(np.random.default_rng(0))]
    assert sum(len(example.labels) == 2 for example in drawn) > 100
    for text, labels, extras in drawn:
        for start, end, candidates, gold, _ in labels:
            assert set(gold) <= set(candidates)
            assert not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
        assert all(text[start:end].strip() == text[start:end] != "" for start, end, *_ in extras)
