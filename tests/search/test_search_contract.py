"""What every optimiser promises."""

import numpy as np
import pytest

from swarmwsd.search import OPTIMIZERS, FunctionObjective, PairwiseObjective, maximize
from swarmwsd.search.problems import frustrated

pytestmark = pytest.mark.parametrize("name", [*OPTIMIZERS, "pso+anneal"])


def uneven(sizes=(3, 1, 7, 2, 4, 1, 5, 6), seed=0):
    rng = np.random.default_rng(seed)
    table = rng.standard_normal((sum(sizes), sum(sizes)), dtype=np.float32)
    return PairwiseObjective(sizes, rng.standard_normal(sum(sizes)), table + table.T)


@pytest.mark.parametrize("budget", [1, 2, 37, 1001, 5000])
def test_result_and_trace_are_true_and_within_budget(name, budget):
    objective = uneven()
    result = maximize(objective, name, max_evaluations=budget, diversity=True)
    steps = result.improvements
    assert 1 <= result.evaluations <= budget
    assert result.fitness == pytest.approx(objective(result.best)[0])
    assert objective(steps.solutions) == pytest.approx(steps.fitness)
    assert (steps.solutions[-1] == result.best).all()
    assert (np.diff(steps.fitness) > 0).all()
    assert (np.diff(steps.evaluations) >= 0).all()
    assert 1 <= steps.evaluations[0] <= steps.evaluations[-1] <= result.evaluations
    assert len(result.trace) == len(result.diversity) == result.iterations + 1
    assert result.trace[-1] == result.fitness
    assert ((result.diversity >= 0) & (result.diversity <= 1)).all()


@pytest.mark.parametrize("budget", [1, 37, 900])
def test_count_equals_what_a_python_fitness_was_asked(name, budget):
    tables, seen = uneven(), []

    def fitness(population):
        seen.extend(values := tables(population))  # this also checks every value's range
        population[:] = 99  # the function may do as it likes with its argument
        return values

    result = maximize(FunctionObjective(fitness, tables.sizes), name, max_evaluations=budget)
    assert result.evaluations == len(seen) <= budget
    assert result.fitness == max(seen) == tables(result.best)[0]


def test_seed_decides_everything_and_watching_changes_nothing(name):
    def run(seed, **options):
        result = maximize(uneven(), name, seed=seed, max_evaluations=3000, **options)
        steps = result.improvements
        return result.evaluations, steps.evaluations.tolist(), steps.solutions.tolist()

    assert run(1) == run(1, diversity=True, callback=lambda progress: None)
    assert any(run(1) != run(seed) for seed in range(2, 6))


@pytest.mark.parametrize("sizes", [(), (1,), (1, 1, 1), (4,), (1, 3)])
def test_tiny_problems_are_solved(name, sizes):
    tables = uneven(sizes)
    optimum = maximize(tables, "exact").fitness
    for objective in (tables, FunctionObjective(tables, sizes)):
        result = maximize(objective, name, max_evaluations=200)
        assert result.best.shape == (len(sizes),)
        assert result.fitness == pytest.approx(optimum)


def test_default_stop_solves_an_easy_problem(name):
    unary = np.random.default_rng(0).random((4, 3))
    assert (maximize(PairwiseObjective([3] * 4, unary.ravel()), name).best == unary.argmax(1)).all()


def test_never_worse_than_a_starting_point(name):
    objective = frustrated(12)
    optimum = maximize(objective, "exact")
    result = maximize(objective, name, start=[[0] * 12, optimum.best], max_evaluations=50)
    assert result.fitness == pytest.approx(optimum.fitness)


@pytest.mark.parametrize("coupled", [False, True])
def test_ties_favour_no_candidate(name, coupled):
    # Candidates 0 and 1 tie; 2 is worse.
    table = np.zeros((15, 15), np.float32) if coupled else None
    objective = PairwiseObjective([3] * 5, [1, 1, 0] * 5, table)
    chosen = np.array(
        [maximize(objective, name, seed=seed, max_evaluations=500).best for seed in range(60)]
    )
    assert 0.4 < (chosen == 0).sum() / (chosen < 2).sum() < 0.6


def test_each_stopping_rule(name):
    objective = frustrated(12)
    by_target = maximize(objective, name, target=5.0, max_evaluations=10**6)
    assert by_target.stop == "target" and by_target.fitness >= 5 and by_target.evaluations < 10**4
    assert maximize(objective, name, max_iterations=3).iterations <= 3
    assert maximize(objective, name, max_seconds=0).stop == "time"

    told = []
    result = maximize(objective, name, callback=lambda p: told.append(p) or p.iterations == 1)
    assert result.stop == "callback" and [p.iterations for p in told] == [0, 1]
    assert told[-1].fitness == result.fitness

    if name in OPTIMIZERS and name != "exact":
        result = maximize(objective, name, stagnation=5)
        assert result.stop == "stagnation"
        assert result.iterations == result.improvements.iterations[-1] + 5
        assert maximize(objective, name, max_seconds=0.01).stop == "time"
