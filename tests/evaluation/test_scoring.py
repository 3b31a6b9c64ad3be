import itertools

import numpy as np
import pytest
from scipy import stats

from swarmwsd import InputError
from swarmwsd.evaluation import (
    Score,
    bootstrap_interval,
    breakdown,
    calibration_error,
    check_gold,
    compare,
    data_set,
    mcnemar,
    score,
)


def test_the_official_rules():
    gold = {"a": {"x", "y"}, "b": {"x"}, "c": {"x"}, "d": {"x"}}
    result = score(gold, {"a": "y", "b": {"x", "z"}, "c": "z", "not in gold": "x"})
    assert (result.precision, result.recall) == (50.0, 37.5)
    assert result.f1 == pytest.approx(2 * 50 * 37.5 / 87.5)
    assert (result.answered, result.instances) == (3, 4)


def test_nothing_to_score():
    assert score({"a": "x"}, {}) == Score(0, 0, 0, 0, 1)
    assert score({}, {}) == Score(0, 0, 0, 0, 0)
    assert bootstrap_interval([]) == (0, 0)
    assert compare([], []).p_value == 1


def test_breakdown_by_data_set():
    ids = ["se2.d000.s000.t000", "se3.d000.s000.t000", "se2.d001.s000.t000", "d000.s000.t000"]
    groups = breakdown(np.array([1, 1, 0, 1.0]), map(data_set, ids))
    assert {name: group.f1 for name, group in groups.items()} == {"se2": 50, "se3": 100}


def test_the_interval_agrees_with_resampling_instances():
    rng = np.random.default_rng(0)
    credit = rng.choice([1, 0, 0.5, np.nan], 400, p=[0.6, 0.2, 0.05, 0.15])
    slow = [Score.of(rng.choice(credit, len(credit))).f1 for _ in range(3000)]
    assert bootstrap_interval(credit) == pytest.approx(np.percentile(slow, [2.5, 97.5]), abs=0.4)
    assert bootstrap_interval(credit) == bootstrap_interval(credit)


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (5, 5), (3, 12), (465, 342), (5000, 5200)])
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    first, second = [1] * wins + [0] * losses + [1, 0], [0] * wins + [1] * losses + [1, 0]
    assert mcnemar(first, second) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


def test_the_permutation_test_agrees_with_enumeration():
    first = np.array([1, 1, 1, 1, 0.5, np.nan, 0, 1, 1])
    second = np.array([0, 0, np.nan, 1, 0, 1, np.nan, 0, 0.5])
    gaps = [
        Score.of(np.where(swap, second, first)).f1 - Score.of(np.where(swap, first, second)).f1
        for swap in itertools.product([False, True], repeat=len(first))
    ]
    test = compare(first, second)
    assert test.difference == pytest.approx(gaps[0])
    assert test.p_value == pytest.approx(np.mean(np.abs(gaps) >= gaps[0] - 1e-9), abs=0.015)
    assert test.interval[0] < test.difference < test.interval[1]
    assert (test.only_first, test.only_second) == (5, 1)
    assert compare(first, first).p_value == 1


def test_unpaired_results_are_refused():
    with pytest.raises(InputError, match="equally long"):
        compare([1, 0], [1])


def test_calibration_error():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([1.0, 0.9, 0.2, 0.2], [1, 0, 1, 0]) == pytest.approx((0.9 + 0.6) / 4)


def test_keys_of_another_version_are_named(wordnet):
    gold = {"a": "bank%1:17:01::"}
    assert check_gold(gold, wordnet) == 0
    with pytest.warns(UserWarning, match="1 of 2 .* another WordNet version"):
        assert check_gold({**gold, "b": "smartphone%1:06:00::"}, wordnet) == 1
    with pytest.raises(InputError, match="Open English WordNet"):
        check_gold({"a": "oewn-09236472-n"}, wordnet)
