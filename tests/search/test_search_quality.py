"""The optimisers find what they should."""

import itertools

import numpy as np
import pytest

from swarmwsd.errors import LimitError
from swarmwsd.search import FunctionObjective, PairwiseObjective, Search, get_optimizer, maximize
from swarmwsd.search.problems import clustered, frustrated


def every_solution(sizes):
    return np.array(list(itertools.product(*map(range, sizes))))


def test_exact_equals_brute_force_from_a_poor_incumbent():
    rng = np.random.default_rng(0)
    for _ in range(150):
        sizes = rng.integers(1, 6, rng.integers(2, 8))
        table = rng.standard_normal((sizes.sum(),) * 2, dtype=np.float32).round(rng.integers(3))
        unary = rng.standard_normal(sizes.sum()) * rng.choice([0, 1, 10])
        objective = PairwiseObjective(sizes, unary, table + table.T)
        optimum = objective(every_solution(sizes)).max()
        search = Search(objective, seed=0)
        search.submit(rng.integers(sizes))
        get_optimizer("exact").prove(search)
        for result in (search.result(), maximize(objective, "exact")):
            assert result.proven and result.fitness == pytest.approx(optimum)


def test_exact_enumerates_a_python_fitness():
    tables = frustrated(6)
    result = maximize(FunctionObjective(tables, tables.sizes), "exact")
    assert result.proven and result.evaluations == 5**6
    assert result.fitness == tables(every_solution(tables.sizes)).max()


def test_exact_claims_no_proof_when_the_budget_ends_first():
    tables = frustrated(8)
    for objective in (tables, FunctionObjective(tables, tables.sizes)):
        result = maximize(objective, "exact", max_evaluations=500)
        assert not result.proven and result.stop == "evaluations"


def test_exact_refuses_what_is_too_large():
    with pytest.raises(LimitError, match="too large for exact"):
        maximize(frustrated(40), "exact", effort=0.001)
    with pytest.raises(LimitError, match="too large for exact"):
        maximize(frustrated(320), "exact")
    with pytest.raises(LimitError, match=r"10\^30"):
        maximize(FunctionObjective(np.sum, [10] * 30), "exact")


@pytest.mark.parametrize("name", ["memetic", "ascent", "exact"])
def test_separable_problems_are_proven_at_once(name):
    unary = np.random.default_rng(0).random((300, 4))
    result = maximize(PairwiseObjective([4] * 300, unary.ravel()), name, max_evaluations=10**6)
    assert result.proven and result.iterations == 0
    assert (result.best == unary.argmax(axis=1)).all()


def test_memetic_solves_frustrated_problems():
    for seed in range(50):
        objective = frustrated(10, seed=seed)
        found = maximize(objective, max_evaluations=100_000).fitness
        assert found == pytest.approx(maximize(objective, "exact").fitness)


def test_memetic_moves_a_group_that_ascent_cannot():
    # Most of 40 variables lean to 0, a few strongly to 1, and all gain by agreeing.
    unary = np.array([[0.1, 0.0]] * 30 + [[0.0, 0.35]] * 10).ravel()
    table = np.kron(np.full((40, 40), 0.05, np.float32), np.eye(2, dtype=np.float32))
    objective = PairwiseObjective([2] * 40, unary, table)
    assert (maximize(objective, "ascent").best == 0).all()
    assert (maximize(objective, max_iterations=0).best == 1).all()


def test_memetic_beats_the_published_swarm_on_a_long_problem():
    objective = clustered(100)
    memetic, ascent = maximize(objective), maximize(objective, "ascent")
    assert memetic.fitness > ascent.fitness > maximize(objective, "drso").fitness


def test_large_penalties_forbid_pairs():
    plain = frustrated(12)
    table = plain.pairwise - np.kron(np.ones((12, 12)), np.diag([1e9, 0, 0, 0, 0])).astype("f4")
    objective = PairwiseObjective(plain.sizes, plain.unary, table)
    result = maximize(objective)
    assert (result.best == 0).sum() <= 1
    assert result.fitness == pytest.approx(objective(result.best)[0], abs=1e-4)


@pytest.mark.parametrize(
    "name", ["drso", "ga", "adaptive-ga", "pso", "aco", "crow", "harmony", "anneal", "ascent"]
)
def test_better_than_random_sampling(name):
    def total(optimizer):
        problems = [frustrated(15, seed=seed) for seed in range(5)]
        return sum(maximize(p, optimizer, max_evaluations=30_000).fitness for p in problems)

    assert total(name) > total("random")


def test_drso_defaults_are_the_papers():
    result = maximize(frustrated(5), "drso")
    assert (result.iterations, result.evaluations) == (50, 350 + 50 * 350 * 6)
