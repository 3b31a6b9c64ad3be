"""Splits, measures, calibration, resampling and the ridge solver, against references."""

from collections import Counter

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.metrics import precision_recall_fscore_support

from swarmwsd.encoders import HubEncoder
from swarmwsd.formats.samples import Sample
from swarmwsd.training.balance import draw_epoch, resample
from swarmwsd.training.calibration import fit_temperature, fit_thresholds
from swarmwsd.training.examples import Examples
from swarmwsd.training.frozen import windows_around
from swarmwsd.training.loop import Schedule
from swarmwsd.training.metrics import macro_f1, measure
from swarmwsd.training.ridge import Problem, learn_weights, solve
from swarmwsd.training.splits import split_samples


def sample(sentence, sense="a", split="", word="w", row=0):
    return Sample(sentence, word, sense, 0, 1, split, row=row)


def two_senses(senses):
    senses = np.asarray(senses, int)
    return Examples([sample("w")] * len(senses), np.tile([0, 1], (len(senses), 1)), senses)


@pytest.mark.parametrize("seed", range(20))
def test_a_split_loses_no_row_shares_no_sentence_and_trains_every_sense(seed):
    rng = np.random.default_rng(seed)
    rows = [
        sample(rng.choice(["W ", "w  "]) + str(rng.integers(60)), str(rng.zipf(1.5)), "", word, i)
        for i, word in enumerate(rng.choice(["v", "w"], 80))
    ]
    split = split_samples(rows, seed=seed)
    sets = [split.train, split.dev, split.test]
    assert sorted(s.row for part in sets for s in part) == list(range(80))
    sentences = [{s.sentence.split()[1] for s in part} for part in sets]
    assert sum(map(len, sentences)) == len(set.union(*sentences))
    assert {(s.word, s.sense) for s in split.train} == {(s.word, s.sense) for s in rows}
    assert split.test


def test_a_split_is_stratified():
    sizes = {"a": 200, "b": 40, "c": 20, "d": 1}
    split = split_samples([sample(f"w {k} {i}", k) for k, n in sizes.items() for i in range(n)])
    for part in (split.dev, split.test):
        counts = Counter(s.sense for s in part)
        assert all(abs(counts[sense] - 0.15 * size) <= 1 for sense, size in sizes.items())


def test_a_given_split_is_kept_but_a_repeated_sentence_is_moved_and_named():
    rows = [sample("w 1", split="train"), sample("W 1", split="test", row=7)]
    rows += [sample("w 2", split="test"), sample("w 3", split="dev"), sample("w 4")]
    with pytest.warns(UserWarning, match="repeat a sentence.*: 7$"):
        split = split_samples(rows)
    assert (split.test, split.dev, len(split.train)) == ([rows[2]], [rows[3]], 3)
    assert split_samples([rows[0], rows[3]]).test == [rows[3]]


def test_measures_match_scikit_learn():
    rng = np.random.default_rng(0)
    gold, predicted, counts = rng.integers(0, 6, 50), rng.integers(1, 7, 50), np.arange(9) * 4
    found, options = measure(gold, predicted, counts), {"average": "macro", "zero_division": 0}
    macro = precision_recall_fscore_support(gold, predicted, **options)[:3]
    tail = precision_recall_fscore_support(gold, predicted, labels=[0, 1, 2], **options)[2]
    expected = 100 * np.array([*macro, tail, np.mean(gold == predicted)])
    ours = [found.precision, found.recall, found.macro_f1, found.tail_f1, found.micro_f1]
    np.testing.assert_allclose(ours, expected)


def test_temperature_undoes_overconfidence_and_thresholds_recover_a_rare_sense():
    rng = np.random.default_rng(0)
    odds = rng.normal(-3, 1.5, 3000)
    examples = two_senses(rng.random(3000) < 1 / (1 + np.exp(-odds)))
    logits = np.column_stack([np.zeros(3000), 4 * odds])
    calibrated = fit_temperature(logits, examples, 2)
    assert calibrated.temperature == pytest.approx(4, rel=0.1)
    shifted = fit_thresholds(logits, examples, calibrated).log_probabilities(logits, examples.rows)
    before, after = (macro_f1(examples.senses, examples.choose(x)) for x in (logits, shifted))
    assert after > before + 2


@pytest.mark.parametrize(
    ("way", "rare", "size"), [("balanced", 0.5, 500), ("oversample", 0.5, 900)]
)
def test_rare_senses_are_drawn_as_often_as_common_ones(way, rare, size):
    examples = two_senses([0] * 450 + [1] * 50)
    drawn = examples.senses[draw_epoch(examples, way, np.random.default_rng(0))]
    assert (drawn.mean(), len(drawn)) == (pytest.approx(rare, abs=0.06), size)


def test_smote_interpolates_and_survives_a_single_example():
    values = sparse.csr_array(np.array([*range(6), 10, 20, 50], float)[:, None])
    grown, labels = resample(values, np.array([0] * 6 + [1, 1, 2]), "smote", 0)
    grown = grown.toarray()[:, 0]
    assert np.bincount(labels).tolist() == [6, 6, 6]
    assert len(set(grown[labels == 1])) == 6
    assert (min(grown[labels == 1]), max(grown[labels == 1])) == (10, 20)
    assert set(grown[labels == 2]) == {50}


def test_leave_one_out_scores_equal_refitting_without_the_row():
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(12, 4)), np.eye(3)[rng.integers(3, size=12)]
    kernel, real = points @ points.T, np.arange(12) < 10
    _, scores = solve(Problem.of(kernel[None], labels, real), torch.ones(1), 0.0)
    for row in range(10):
        rest = np.delete(np.arange(12), row)
        without = Problem.of(kernel[np.ix_(rest, rest)][None], labels[rest], real[rest])
        dual = solve(without, torch.ones(1), 0.0)[0].numpy()
        np.testing.assert_allclose(scores[row], (kernel[row, rest] + 1) @ dual, atol=1e-3)


def test_the_informative_view_gains_weight():
    rng = np.random.default_rng(0)
    labels = np.eye(2)[rng.integers(2, size=80)]
    views = [rng.normal(size=(80, 30)) / 5 for _ in range(2)]
    views[1][:, :2] += labels / 3
    problem = Problem.of(np.stack([v @ v.T for v in views]), labels, np.ones(80, bool))
    schedule = Schedule(epochs=10, learning_rate=0.2, half_precision=False)
    weights, history = learn_weights([problem], np.ones(2), 0.5, schedule)
    assert weights[1] > 1.5 * weights[0]
    assert history.epochs[-1]["loss"] < history.epochs[0]["loss"]


def test_a_window_keeps_a_target_far_into_a_long_text(tiny_encoder):
    encoder, text = HubEncoder(tiny_encoder), "the water " * 5000 + "bank of fish and " * 9
    [(ids, [(_, first, last), _])] = windows_around(
        encoder, [Sample(text, "bank", "", 50000, 50004)], 2
    )
    tokens = encoder.tokenizer.convert_ids_to_tokens(ids)
    assert tokens == ["[CLS]", "the", "water", "bank", "of", "fish", "[SEP]"]
    assert tokens[first:last] == ["bank"]
