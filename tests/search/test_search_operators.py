"""The compiled operators and scoring against slow references."""

import itertools

import numpy as np
import pytest

from swarmwsd.errors import InputError
from swarmwsd.search import FunctionObjective, PairwiseObjective, Search, operators
from swarmwsd.search.problems import frustrated


@pytest.mark.parametrize("d", [1, 2, 5, 6, 7, 8, 15])
def test_scores_match_the_definition(d):
    rng = np.random.default_rng(d)
    sizes = rng.integers(1, 6, d)
    unary, table = rng.random(sizes.sum()), rng.random((sizes.sum(),) * 2, dtype=np.float32)
    table = table + table.T
    population = rng.integers(sizes, size=(21, d))
    expected = [
        unary[x].sum() + sum(float(table[pair]) for pair in itertools.combinations(x, 2))
        for x in population + sizes.cumsum() - sizes
    ]
    objective = PairwiseObjective(sizes, unary, table)
    assert objective(population) == pytest.approx(expected)
    assert Search(objective, seed=0).evaluate(population) == pytest.approx(expected)


@pytest.mark.parametrize("d", [1, 4, 7])
@pytest.mark.parametrize("operator", [operators.add, operators.subtract])
def test_crossovers_keep_the_fitter_child(operator, d):
    tables = frustrated(d)
    a, b = np.random.default_rng(0).integers(5, size=(2, 40, d))
    from_a = np.arange(d) < d // 2 if operator is operators.add else np.arange(d) % 2 == 0
    first, second = np.where(from_a, a, b), np.where(from_a, b, a)
    expected = np.where((tables(first) >= tables(second))[:, None], first, second)
    before = a.copy()
    for objective in (tables, FunctionObjective(tables, tables.sizes)):
        assert (operator(a, b, objective) == expected).all()
    assert (a == before).all()
    assert (operator(a[0], b, tables)[0] == operator(a[0], b[0], tables)).all()


def test_a_search_counts_both_children():
    search = Search(frustrated(4), seed=0)
    operators.add(search.first_population(10), search.first_population(10), search)
    assert search.evaluations == 20


@pytest.mark.parametrize(("share", "count"), [(0, 0), (0.3, 3), (0.76, 8), (1, 10)])
def test_multiply_redraws_its_share_evenly(share, count):
    changed = operators.multiply(share, np.zeros((2000, 10), int), [10**6] * 10, 0) != 0
    assert (changed.sum(axis=1) == count).mean() > 0.999
    assert changed.mean(axis=0) == pytest.approx([count / 10] * 10, abs=0.05)


def test_multiply_draws_uniformly_from_each_variables_own_candidates():
    drawn = operators.multiply(1, np.zeros((6000, 3), int), [1, 2, 3], np.random.default_rng(0))
    for size, column in enumerate(drawn.T, 1):
        assert np.bincount(column) / 6000 == pytest.approx([1 / size] * size, abs=0.03)


def test_operators_name_bad_input():
    with pytest.raises(InputError, match="share"):
        operators.multiply(1.5, [[0]], [2], 0)
    with pytest.raises(InputError, match="variable 1 the value 5"):
        operators.add([[0, 5]], [[0, 0]], frustrated(2))
    with pytest.raises(InputError, match="pair up"):
        operators.add([[0, 0]] * 2, [[0, 0]] * 3, frustrated(2))
