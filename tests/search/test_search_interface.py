"""Objectives, settings, hybrids, users' optimisers, and the messages for bad input."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

from swarmwsd.errors import InputError, LimitError
from swarmwsd.search import (
    FunctionObjective,
    Hybrid,
    Optimizer,
    PairwiseObjective,
    get_optimizer,
    maximize,
    parameter,
)
from swarmwsd.search.problems import frustrated


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"optimizer": "drsoo"}, "'drso'"),
        ({"optimizer": "pso+aneal"}, "'anneal'"),
        ({"optimizer": 3}, "name or an Optimizer"),
        ({"populaton": 5}, "'population'"),
        ({"max_evaluation": 5}, "'max_evaluations'"),
        ({"population": 0}, "population must be a whole number of at least 1"),
        ({"population": 2.5}, "population"),
        ({"optimizer": "pso", "social": "0.5"}, "social must be a number from 0 to 1"),
        ({"optimizer": "ga", "mutations": float("nan")}, "mutations"),
        ({"optimizer": "ga", "population": 10**9}, "smaller population"),
        ({"max_evaluations": 0}, "max_evaluations"),
        ({"max_seconds": -1}, "max_seconds"),
        ({"target": float("nan")}, "target"),
        ({"seed": None}, "seed"),
        ({"callback": 1}, "callback"),
        ({"start": [0, 0]}, r"start must have shape \(n, 3\)"),
        ({"start": [0, 0, -1]}, "variable 2"),
        ({"start": [0, 0, 0.5]}, "whole numbers"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        maximize(frustrated(3), **options)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: np.where(x[:, 0] == 1, np.nan, 0), r"NaN for \[1, "),
        (lambda x: np.full(len(x), -np.inf), "finite penalty"),
        (lambda x: x.sum(), "batch=False"),
        (lambda x: x[:, :1], r"shape \(100, 1\)"),
        (lambda x: None, "numbers"),
    ],
)
def test_a_bad_fitness_is_named_at_its_first_call(function, message):
    with pytest.raises(InputError, match=message):
        maximize(FunctionObjective(function, [3, 3]), "ga", max_evaluations=10**12)


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_exceptions_pass_through_compiled_code(error):
    def fail(_):
        raise error

    with pytest.raises(error):
        maximize(FunctionObjective(fail, [3, 3]))
    with pytest.raises(error):
        maximize(frustrated(3), "drso", callback=fail)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([2, 0], [0, 0]), "sizes"),
        (([2.5], [0, 0]), "sizes"),
        (([2, 2], [0, 0, 0]), r"unary must have shape \(4,\)"),
        (([1, 2], [[0], [0, 0]]), "unary must be a regular array"),
        (([2], [0, np.nan]), r"unary\[1\]"),
        (([1, 1], [0, 0], np.zeros((3, 3))), r"pairwise must have shape \(2, 2\)"),
        (([10**9], [0]), "candidates"),
    ],
)
def test_bad_tables_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        PairwiseObjective(*arguments)


@pytest.mark.parametrize("d", [4, 100])
@pytest.mark.parametrize(
    ("value", "mirrored", "message"),
    [
        (9, False, "symmetric"),
        (np.nan, True, "NaN"),
        (-np.inf, True, "inf"),
        (-1e30, True, "small"),
    ],
)
def test_one_bad_pairwise_term_is_found(d, value, mirrored, message):
    good = frustrated(d)
    table = good.pairwise.copy()
    table[3, 17] = value
    if mirrored:
        table[17, 3] = value
    with pytest.raises(InputError, match=message):
        PairwiseObjective(good.sizes, good.unary, table)


@pytest.mark.parametrize("filling", [7.0, np.nan])
def test_blocks_within_a_variable_are_ignored(filling):
    plain = frustrated(9)
    table = np.where(np.kron(np.eye(9), np.ones((5, 5))), np.float32(filling), plain.pairwise)
    filled = PairwiseObjective(plain.sizes, plain.unary, table)
    for name in ("memetic", "ga", "exact"):
        assert maximize(filled, name).trace.tolist() == maximize(plain, name).trace.tolist()


def test_tables_are_not_copied_and_float64_works():
    plain = frustrated(80)
    for table in (plain.pairwise.copy(), plain.pairwise.astype(float)):
        objective = pickle.loads(pickle.dumps(PairwiseObjective(plain.sizes, plain.unary, table)))
        assert np.shares_memory(PairwiseObjective(plain.sizes, plain.unary, table).pairwise, table)
        assert table.flags.writeable
        assert maximize(objective, "ascent").fitness == maximize(plain, "ascent").fitness


def test_a_function_of_one_solution():
    objective = FunctionObjective(lambda x: -abs(x - [2, 0, 7]).sum(), [3, 4, 9], batch=False)
    assert maximize(objective).best.tolist() == [2, 0, 7]


def test_a_python_fitness_with_more_neighbours_than_one_batch():
    objective = FunctionObjective(lambda x: -abs(x - [4500, 17]).sum(axis=1), [5000, 5000])
    assert maximize(objective, max_iterations=1).best.tolist() == [4500, 17]


def test_long_traces_are_kept_whole():
    objective = FunctionObjective(lambda x: x.sum(axis=1), [100] * 30)
    steps = maximize(objective, "ga", max_iterations=100).improvements
    assert len(steps.fitness) > 40  # more than the kernels hold at once
    assert (steps.solutions.sum(axis=1) == steps.fitness).all()
    assert steps.at_evaluations([0, steps.evaluations[40], 10**9]).tolist()[:2] == [0, 40]


def test_hybrids_share_one_budget_and_pass_on_parameters():
    hybrid = get_optimizer("pso+anneal", population=20, hot=0.3, rounds=2)
    stages = (get_optimizer("pso", population=20), get_optimizer("anneal", hot=0.3))
    assert hybrid == Hybrid(stages, rounds=2) == pickle.loads(pickle.dumps(hybrid))
    result = maximize(frustrated(15), hybrid, max_evaluations=8000, diversity=True)
    assert result.evaluations == 8000
    swarming = result.diversity > 0  # annealing has one solution, so no diversity
    assert np.count_nonzero(np.diff(swarming)) == 3
    assert maximize(frustrated(15), hybrid, max_iterations=10).iterations == 10
    with pytest.raises(InputError, match="stages"):
        Hybrid(("pso", "anneal"))


@dataclass(frozen=True)
class Sampler(Optimizer):
    size: int = parameter(10, 1)

    def run(self, search):
        search.evaluate(population := search.first_population(self.size))
        while search.proceed(population):
            search.evaluate(population := search.first_population(self.size))


def test_a_users_optimiser_gets_budgets_checks_and_hybrids():
    objective = frustrated(6)
    result = maximize(objective, Sampler(), size=7, max_evaluations=100, diversity=True)
    assert (result.evaluations, result.iterations) == (100, 14)
    assert result.diversity.mean() == pytest.approx(0.8, abs=0.05)
    hybrid = Hybrid((Sampler(), get_optimizer("ascent")))
    assert maximize(objective, hybrid, max_evaluations=200).fitness >= result.fitness
    with pytest.raises(InputError, match="size"):
        Sampler(size=0)


def test_generated_problems_are_reproducible_and_bounded():
    assert (frustrated(5, seed=1).pairwise == frustrated(5, seed=1).pairwise).all()
    assert (frustrated(60, density=0.1).pairwise != 0).mean() == pytest.approx(0.1, abs=0.03)
    with pytest.raises(LimitError):
        frustrated(10**6)
