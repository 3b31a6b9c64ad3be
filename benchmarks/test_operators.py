"""Each operator on 350 solutions: `pytest benchmarks/test_operators.py`."""

import numpy as np
import pytest

from swarmwsd.search import PairwiseObjective, Search, operators
from swarmwsd.search.problems import frustrated


@pytest.fixture(params=[15, 150], scope="module")
def objective(request):
    return frustrated(request.param)


@pytest.fixture
def parents(objective):
    return np.random.default_rng(0).integers(objective.sizes, size=(2, 350, len(objective.sizes)))


@pytest.mark.parametrize("operator", [operators.add, operators.subtract])
def test_crossover(benchmark, operator, objective, parents):
    operator(*parents, objective)  # load the kernel
    children = benchmark(operator, *parents, objective)
    assert ((children == parents[0]) | (children == parents[1])).all()


def test_multiply(benchmark, objective, parents):
    arguments = (0.6, parents[0], objective.sizes, np.random.default_rng(0))
    operators.multiply(*arguments)
    assert 0 < (benchmark(operators.multiply, *arguments) != parents[0]).mean() <= 0.6


def test_evaluate(benchmark, objective, parents):
    search = Search(objective, seed=0)
    search.evaluate(parents[0])
    assert benchmark(search.evaluate, parents[0]) == pytest.approx(objective(parents[0]))


def test_build_objective(benchmark, objective):
    built = benchmark(PairwiseObjective, objective.sizes, objective.unary, objective.pairwise)
    assert np.shares_memory(built.pairwise, objective.pairwise)
