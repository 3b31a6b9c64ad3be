"""Each optimiser, and each peer installed here: `pytest benchmarks/test_optimizers.py`.

`peers/compare.py` adds mealpy from its own environment, solution quality, and toulbar2.
"""

import runpy
from pathlib import Path

import pytest

from swarmwsd.search import OPTIMIZERS, FunctionObjective, maximize
from swarmwsd.search.problems import clustered, frustrated

BUDGET = 10_000
TABLES = frustrated(15)
ARRAYS = (TABLES.sizes, TABLES.unary, TABLES.pairwise)
libraries = runpy.run_path(str(Path(__file__).parent / "peers" / "libraries.py"))


def timed(benchmark, function, *arguments, **options):
    return benchmark.pedantic(function, arguments, options, rounds=5, warmup_rounds=1)


@pytest.mark.benchmark(group=f"{BUDGET:,} evaluations, tables")
@pytest.mark.parametrize("name", [*OPTIMIZERS, "pso+anneal"])
def test_on_tables(benchmark, name):
    result = timed(benchmark, maximize, TABLES, name, max_evaluations=BUDGET)
    benchmark.extra_info["fitness"] = result.fitness
    assert result.stop == "evaluations"


@pytest.mark.benchmark(group=f"{BUDGET:,} evaluations, NumPy fitness")
@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name != "exact"])
def test_on_a_numpy_fitness(benchmark, name):
    objective = FunctionObjective(libraries["numpy_fitness"](*ARRAYS, 100), TABLES.sizes)
    result = timed(benchmark, maximize, objective, name, max_evaluations=BUDGET)
    benchmark.extra_info["fitness"] = result.fitness
    assert result.stop == "evaluations"


@pytest.mark.benchmark(group=f"{BUDGET:,} evaluations, NumPy fitness")
@pytest.mark.parametrize("peer", libraries["PEERS"])
def test_peer(benchmark, peer):
    pytest.importorskip(peer.split("-")[0])
    result = timed(benchmark, libraries["run"], peer, *ARRAYS, population=100, evaluations=BUDGET)
    benchmark.extra_info["fitness"] = result["fitness"]
    assert result["evaluations"] >= BUDGET


@pytest.mark.benchmark(group="memetic, default stop")
@pytest.mark.parametrize("variables", [6, 60, 600])
def test_default(benchmark, variables):
    maximize(TABLES, max_evaluations=100)  # load the kernel, so that nothing is interpreted
    assert timed(benchmark, maximize, clustered(variables)).stop == "stagnation"
