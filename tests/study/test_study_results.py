from itertools import product

import numpy as np
import pandas as pd
import pytest

from swarmwsd import Disambiguator
from swarmwsd.errors import InputError
from swarmwsd.evaluation import evaluate
from swarmwsd.fitness import Fitness, Term
from swarmwsd.fitness.coherence import VectorCoherence
from swarmwsd.fitness.prior import Prior
from swarmwsd.search import FunctionObjective, get_optimizer, maximize
from swarmwsd.search.problems import frustrated
from swarmwsd.study import findings, load_study, ranking, reference, run_study, runner


def run(settings, folder, **plugins):
    return run_study(load_study(settings, plugins=plugins), folder, figures=None)


@pytest.fixture(scope="module")
def coherent(wordnet):
    vectors = VectorCoherence(lambda concepts: np.sin(np.outer(concepts, [1, 2, 3, 5])) / 2)
    return Fitness("coherent", wordnet, [Term(Prior(count=0.1, rank=0.1))], [(vectors, 2.0)])


def test_runs_and_curves_match_direct_searches(settings, tmp_path):
    results = run(settings, tmp_path)
    problems = [frustrated(7, 3, seed=seed) for seed in range(6)]
    everything = np.array(list(product(range(3), repeat=7)))
    best = np.array([problem(everything).max() for problem in problems])
    assert results.problems["proven"].all()
    np.testing.assert_allclose(results.problems["best"], best)

    found = [
        [maximize(p, "drso", population=10, seed=seed, max_evaluations=600) for p in problems]
        for seed in range(2)
    ]
    span = best - results.problems["typical"].to_numpy()
    mine = results.runs.query("optimizer != 'random'")
    final = np.array([[result.fitness for result in row] for row in found])
    np.testing.assert_allclose(mine["gap"], (100 * (best - final) / span).mean(1), atol=1e-6)
    np.testing.assert_allclose(mine["solved"], 100 * np.isclose(final, best).mean(1))
    assert set(results.runs["evaluations"]) == {6 * 600}

    for point in results.curves.query("optimizer != 'random'").itertuples():
        steps = [result.improvements for row in found for result in row]
        rows = [getattr(s, f"at_{point.axis}")(point.at) for s in steps]
        values = np.reshape([s.fitness[row] for s, row in zip(steps, rows, strict=True)], (2, 6))
        gaps = (100 * (best - values) / span).round(6)
        assert point.fitness == pytest.approx(values.mean())
        assert point.fitness_low == pytest.approx(values.mean(1).min())
        assert point.reached == pytest.approx(
            100 * np.mean([gaps <= target for target in (10, 3, 1, 0.3, 0.1, 0)])
        )
    pd.testing.assert_series_equal(pd.read_csv(tmp_path / "runs.csv")["gap"], results.runs["gap"])


def test_f1_is_the_official_scorers(settings, tmp_path, demo, coherent):
    fitness = {"name": "coherent", "scope": ["sentence", "document"], "unary": [1, 0]}
    data = {"name": demo, "sentences": 2, "label": "short"}
    results = run(settings | {"data": data, "fitness": fitness}, tmp_path / "a", coherent=coherent)
    assert list(results.landscapes["problems"]) == [2, 2, 1, 1, 6]

    settings |= {"data": str(demo), "fitness": "coherent", "generated": []}
    row = run(settings, tmp_path / "b", coherent=coherent).runs.iloc[1]
    drso = get_optimizer("drso", population=10)
    searched = evaluate(Disambiguator(coherent, drso, seed=1, max_evaluations=600), demo).score.f1
    optimal = evaluate(Disambiguator(coherent, "exact"), demo).score.f1
    assert (row["f1"], row["f1_at_optimum"]) == pytest.approx((searched, optimal))
    assert row["search_error"] == pytest.approx(optimal - searched)


def test_a_run_that_beats_the_reference_becomes_the_best_known(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(reference, "_best_known", lambda case, budget, climb: climb)
    results = run(settings | {"optimizer": "anneal", "budget": {"evaluations": 5000}}, tmp_path)
    assert (results.problems["best"] > results.problems["climb"] + 0.01).any()
    assert not results.runs["proven"].any()
    assert "not proven" in " ".join(findings.findings(results))


def test_rebuilt_problems_give_the_same_runs(settings, tmp_path, monkeypatch, untimed):
    kept = run(settings, tmp_path / "kept")
    monkeypatch.setattr(runner, "KEPT_BYTES", 5000)
    pd.testing.assert_frame_equal(untimed(run(settings, tmp_path / "rebuilt")), untimed(kept))


def test_findings_admit_easy_landscapes_and_winning_baselines(settings, tmp_path, demo):
    settings |= {"data": str(demo), "fitness": "first-sense", "optimizer": "drso"}
    settings["generated"] = {"label": "loose", "variables": 12, "density": 0.0}
    text = " ".join(findings.findings(run(settings, tmp_path)))
    assert "Separable: demo / first-sense" in text
    assert "Easy: loose" in text
    assert "A plain baseline beats every swarm or evolutionary optimiser on all 2" in text
    assert "Model error: F1 at the optimum is" in text


def test_settings_are_chosen_on_development_data_alone(settings, tmp_path):
    results = run(settings, tmp_path)
    assert findings.development_ranking(results).empty
    test = results.runs.assign(landscape="test", gap=[90.0, 90.0, 0.0, 0.0])
    development = results.runs.assign(development=True, gap=[1.0, 1.0, 2.0, 2.0])
    object.__setattr__(results, "runs", pd.concat([test, development]))
    assert findings.development_ranking(results).at[0, "optimizer"] == "drso (population=10)"


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda x: np.full(len(x), np.nan), "late.*NaN"), (lambda x: x, "late.*shape")],
)
def test_a_bad_fitness_stops_the_study_before_any_search(
    settings, tmp_path, monkeypatch, function, message
):
    def late(seed):
        return FunctionObjective(function if seed == 9 else lambda x: x.sum(1), [2, 2])

    monkeypatch.setattr(runner, "run_jobs", lambda *_: pytest.fail("a search ran"))
    settings["generated"] = [settings["generated"], "late"]
    with pytest.raises(InputError, match=message):
        run(settings, tmp_path, late=late)


def test_rank_tests_against_hand_calculation():
    base = np.arange(1.0, 9.0)
    gaps = pd.DataFrame({"worst": 3 * base, "best": base, "middle": 2 * base})
    assert ranking.mean_ranks(gaps).to_dict() == {"worst": 3, "best": 1, "middle": 2}
    assert ranking.friedman(gaps) == pytest.approx((16, np.exp(-8)))
    pairs = ranking.wilcoxon_holm(gaps)
    assert list(pairs.iloc[0][:5]) == ["best", "middle", 8, 0, 0]
    np.testing.assert_allclose(pairs["p"], 3 * 2 / 2**8)
    assert ranking.friedman(gaps * 0) == (0, 1)
    assert (ranking.wilcoxon_holm(gaps * 0)["p"] == 1).all()


def test_scoring_is_measured_in_a_fresh_process(settings, tmp_path, demo):
    ballast = np.ones(600 * 10**6, np.uint8)
    settings |= {"data": str(demo), "fitness": "first-sense", "generated": []}
    (row,) = run(settings | {"measure_scoring": True}, tmp_path).landscapes.itertuples()
    assert 20 < row.scoring_memory_mb < ballast.nbytes / 1e6
