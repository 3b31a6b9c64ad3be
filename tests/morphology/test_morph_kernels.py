"""The fast parts against slow references."""

import itertools
import random

import numpy as np
import pytest
import torch
from torch.nn import functional

from swarmwsd.formats.conllu import Token
from swarmwsd.formats.segmentations import Segmentation
from swarmwsd.morphology import Sizes
from swarmwsd.morphology.branches import Convolutions, Packing, Recurrence, Transformer
from swarmwsd.morphology.lemmas import LemmaRules, fold
from swarmwsd.morphology.scores import morpheme_scores, tag_scores
from swarmwsd.morphology.segments import IMPOSSIBLE, align, best_cuts, log_partition, respell

SIZES = Sizes(width=8, maps=3, hidden=4, transformer_layers=1, heads=2, feed_forward=6)
LENGTHS = [5, 1, 9, 2, 2, 13, 3, 1, 1, 4]


def packed(kind):
    """A branch, its input sequences, and what it gives for them when they share rows."""
    torch.manual_seed(0)
    branch, sequences = kind(SIZES).eval(), [torch.randn(n, 8) for n in LENGTHS]
    packing = Packing.of(LENGTHS, 16, torch.device("cpu")).filled()
    assert len(packing.grid) < len(LENGTHS) and len(packing.slots) > sum(LENGTHS)
    filler = torch.randn(len(packing.slots) - sum(LENGTHS), 8)
    output = branch(torch.cat([*sequences, filler]), packing)[: sum(LENGTHS)]
    return branch, zip(sequences, output.split(LENGTHS), strict=True)


def test_packed_lstm_equals_a_plain_lstm_on_each_sequence():
    branch, pairs = packed(Recurrence)
    for items, output in pairs:
        for layer in branch.layers:
            items = layer(items)[0]
        torch.testing.assert_close(output, items)


def test_packed_convolutions_equal_conv1d_with_kernels_3_5_and_7():
    branch, pairs = packed(Convolutions)
    for items, output in pairs:
        maps = [
            functional.conv1d(items.T, k.weight.view(3, size, 8).mT, k.bias, padding="same").T
            for size, k in zip((3, 5, 7), branch.kernels, strict=True)
        ]
        torch.testing.assert_close(output, branch.project(torch.cat(maps, 1).relu()))


def test_packed_transformer_equals_torchs_encoder_layer():
    branch, pairs = packed(Transformer)
    ours, theirs = branch.layers[0], torch.nn.TransformerEncoderLayer(8, 2, 6, dropout=0.0)
    attention = theirs.self_attn
    attention.in_proj_weight, attention.in_proj_bias = ours.query_key_value.parameters()
    attention.out_proj = ours.merge
    theirs.linear1, _, theirs.linear2 = ours.feed_forward
    for items, output in pairs:
        angles = torch.arange(len(items))[:, None] / 10_000 ** (torch.arange(4) / 4)
        expected = theirs(items + torch.cat([angles.sin(), angles.cos()], 1))
        torch.testing.assert_close(output, expected)


def test_packing_gives_each_item_its_own_place():
    rng = np.random.default_rng(0)
    for _ in range(100):
        lengths = rng.integers(1, rng.integers(2, 60), rng.integers(1, 50)).tolist()
        packing = Packing.of(lengths, 16, torch.device("cpu"))
        assert len(set(packing.slots.tolist())) == len(packing.slots)
        left, right = packing.grid[:, :-1], packing.grid[:, 1:]
        assert ((left == right) | (left < 0) | (right < 0)).all()
        assert packing.grid[packing.grid >= 0].bincount().tolist() == lengths


def test_the_crf_agrees_with_listing_every_segmentation():
    lengths, reach = [1, 2, 5, 7], 3
    scores = np.random.default_rng(1).normal(size=(4, 7, reach))
    scores[:, np.arange(7)[:, None] < np.arange(reach)] = IMPOSSIBLE
    totals = log_partition(torch.tensor(scores), torch.tensor(lengths))
    for word, (length, best) in enumerate(zip(lengths, best_cuts(scores, lengths), strict=True)):
        values = {}
        for cuts in itertools.product([0, 1], repeat=length - 1):
            ends = (*(i + 1 for i, cut in enumerate(cuts) if cut), length)
            spans = list(itertools.pairwise([0, *ends]))
            if all(end - start <= reach for start, end in spans):
                values[ends] = sum(scores[word, end - 1, end - start - 1] for start, end in spans)
        assert tuple(best) == max(values, key=values.get)
        assert totals[word] == pytest.approx(np.logaddexp.reduce(list(values.values())))


def random_word(rng, letters, longest):
    return "".join(rng.choices(letters, k=rng.randint(1, longest)))


def test_any_morphemes_come_back_from_their_alignment():
    rng = random.Random(0)
    for _ in range(500):
        morphs = tuple(random_word(rng, "abc", 4) for _ in range(rng.randint(1, 4)))
        word = rng.choice(["".join(morphs), random_word(rng, "abc", 9)])
        assert respell(word, *align(word, morphs)) == morphs


@pytest.mark.parametrize("dotless", [False, True])
def test_every_training_lemma_is_a_candidate(dotless):
    rng = random.Random(0)
    pairs = [(random_word(rng, "abıIİΣß", 6), random_word(rng, "abıIİ", 5)) for _ in range(300)]
    pairs += [("x" * 40, "x"), ("went", "go"), ("i", "I")]
    rules = LemmaRules.learn(pairs, dotless)
    for form, lemma in pairs:
        assert len(fold(form, dotless)) == len(form)
        assert lemma in rules.candidates(form)


def test_rules_carry_over_to_new_words():
    pairs = [("kitabı", "kitap"), ("dolaba", "dolap"), ("gesagt", "sagen"), ("gelobt", "loben")]
    rules = LemmaRules.learn(pairs, dotless=True)
    assert "kasap" in rules.candidates("kasabın")
    assert "fragen" in rules.candidates("Gefragt")
    assert {"ırmak", "Irmak", "IRMAK"} <= rules.candidates("IRMAKTA").keys()
    assert "izmir" in rules.candidates("İzmir'de")


def test_scores_by_hand():
    gold = [Segmentation("abca", ("a", "bc", "a")), Segmentation("x y", ("x y",))]
    guess = [Segmentation("abca", ("a", "b", "c", "a")), Segmentation("x y", ("x", "y"))]
    assert morpheme_scores(gold, guess) == {"morpheme F1": 200 * 4 / 11, "whole words": 50}
    gold = [Token("a", "a", "X", "Case=Nom|Number[psor]=Sing"), Token("b", "", "X"), Token("c")]
    guess = [Token("a", "a", "Y", "Case=Nom"), Token("b", "b", "X"), Token("c", "c", "X")]
    expected = {"UPOS": 50, "features": 50, "universal features": 100, "lemma": 100}
    assert tag_scores(gold, guess) == expected
