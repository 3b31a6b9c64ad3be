"""Interpreted and compiled kernels agree, in threads and in new processes."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from swarmwsd.search import maximize
from swarmwsd.search.kernels import jit
from swarmwsd.search.problems import clustered, frustrated


def outcome(objective, name="memetic", **options):
    result = maximize(objective, name, **options)
    steps = result.improvements
    return result.evaluations, steps.fitness.tolist(), steps.solutions.tolist()


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


@pytest.mark.parametrize("name", ["memetic", "ascent"])
def test_interpreted_and_compiled_give_the_same_bits(name, monkeypatch):
    problems = [make(7, 3, seed=seed) for make in (frustrated, clustered) for seed in range(6)]
    monkeypatch.setattr(jit, "INTERPRETER_SECONDS", 0)
    compiled = [outcome(problem, name) for problem in problems]
    monkeypatch.setattr(jit, "INTERPRETER_SECONDS", np.inf)
    monkeypatch.setattr(jit, "_interpreted_seconds", 0.0)
    monkeypatch.setattr(jit, "_compiled", {})
    assert [outcome(problem, name) for problem in problems] == compiled
    assert not jit._compiled


def test_threads_do_not_disturb_each_other():
    def run(seed):
        return outcome(frustrated(20), seed=seed, max_evaluations=300_000, diversity=True)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(8))) == [run(seed) for seed in range(8)]


def test_one_sentence_in_a_new_process_needs_no_numba():
    printed = python(
        "import sys; from swarmwsd.search import maximize, problems;"
        "print(maximize(problems.frustrated(5)).evaluations, 'numba' in sys.modules)"
    )
    assert printed.stdout.split() == [str(maximize(frustrated(5)).evaluations), "False"]


def test_a_new_process_loads_the_kernel_from_disk():
    maximize(frustrated(5), "ascent", max_evaluations=100)
    printed = python(
        "from swarmwsd.search import maximize, problems; from swarmwsd.search.kernels import jit;"
        "maximize(problems.frustrated(5), 'ascent', max_evaluations=100);"
        "print([len(k.stats.cache_misses) for k in jit._compiled.values()])"
    )
    assert printed.stdout.strip() == "[0]"


def test_a_kernel_runs_where_it_cannot_be_cached(monkeypatch):
    monkeypatch.setattr(jit, "_compiled", {})
    fileless = eval("lambda x: x + 1")  # Numba finds no cache folder for it
    assert jit.launch(fileless, 1) == 2
