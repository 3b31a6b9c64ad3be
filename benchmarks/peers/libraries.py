"""PyGAD, pymoo and mealpy, each with a vectorised fitness where it accepts one.

This file needs only NumPy and the library that it runs, because mealpy has its own environment.
`compare.py` starts it.
"""

import contextlib
import json
import math
import sys
import time
import timeit

import numpy as np


def numpy_fitness(sizes, unary, pairwise, batch):
    """The faster, at this batch size, of two vectorised forms of a pairwise fitness."""
    offsets, total = sizes.cumsum() - sizes, len(unary)
    first, second = np.triu_indices(len(sizes))
    terms = (pairwise + np.diag(unary)).ravel()
    halved = (pairwise / 2 + np.diag(unary)).astype(np.float32)

    def by_gathering(population):
        chosen = population + offsets
        return terms.take(chosen[:, first] * total + chosen[:, second]).sum(axis=1)

    def by_multiplying(population):
        hot = np.zeros((len(population), total), np.float32)
        hot[np.arange(len(population))[:, None], population + offsets] = 1
        return np.einsum("ns,ns->n", hot @ halved, hot)

    sample = np.random.default_rng(0).integers(sizes, size=(batch, len(sizes)))
    return min(
        (by_gathering, by_multiplying),
        key=lambda form: min(timeit.repeat(lambda: form(sample), number=1, repeat=4)),
    )


def pygad_ga(fitness, sizes, population):
    import pygad

    # Equal sizes allow one range for all genes, which spares PyGAD its gene_space look-ups.
    pygad.GA(
        num_generations=10**9,
        sol_per_pop=population,
        num_parents_mating=population // 2,
        num_genes=len(sizes),
        gene_type=int,
        init_range_low=0,
        init_range_high=int(sizes[0]),
        fitness_func=lambda _ga, batch, _rows: fitness(np.asarray(batch)).astype(float),
        fitness_batch_size=population,
        crossover_type="uniform",
        mutation_num_genes=1,
        mutation_by_replacement=True,
        random_mutation_min_val=0,
        random_mutation_max_val=int(sizes[0]),
        keep_elitism=0,
        keep_parents=0,
        random_seed=0,
        suppress_warnings=True,
    ).run()


def pymoo_ga(fitness, sizes, population):
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.mutation import Mutation
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.ux import UniformCrossover
    from pymoo.operators.sampling.rnd import IntegerRandomSampling
    from pymoo.optimize import minimize

    rng = np.random.default_rng(0)

    class Tables(Problem):
        def _evaluate(self, x, out, *args, **kwargs):
            out["F"] = -fitness(x.astype(int))

    class Redraw(Mutation):
        def _do(self, problem, x, **kwargs):
            redrawn = rng.random(x.shape) < 1 / len(sizes)
            return np.where(redrawn, rng.integers(sizes, size=x.shape), x)

    algorithm = GA(
        pop_size=population,
        sampling=IntegerRandomSampling(),
        crossover=UniformCrossover(),
        mutation=Redraw(),
        eliminate_duplicates=False,
    )
    problem = Tables(n_var=len(sizes), xl=0, xu=sizes - 1, vtype=int)
    minimize(problem, algorithm, ("n_gen", 10**9), seed=0)


def _mealpy(model, fitness, sizes):
    from mealpy import FloatVar

    # mealpy scores one solution a call. Truncating floats spares it decoding an IntegerVar.
    problem = {
        "obj_func": lambda x: float(fitness(x.astype(int)[None])[0]),
        "bounds": FloatVar(lb=np.zeros(len(sizes)), ub=sizes - 1e-6),
        "minmax": "max",
        "log_to": None,
    }
    model.solve(problem, seed=0)


def mealpy_ga(fitness, sizes, population):
    from mealpy import GA

    model = GA.BaseGA(epoch=100_000, pop_size=population, pm=1 / len(sizes))
    _mealpy(model, fitness, sizes)


def mealpy_pso(fitness, sizes, population):
    from mealpy import PSO

    _mealpy(PSO.OriginalPSO(epoch=100_000, pop_size=population), fitness, sizes)


PEERS = {"pygad": pygad_ga, "pymoo": pymoo_ga, "mealpy-ga": mealpy_ga, "mealpy-pso": mealpy_pso}


class Spent(BaseException):
    """Ends a run from inside its fitness; not an Exception, which PyGAD would log."""


def run(peer, sizes, unary, pairwise, *, population, seconds=math.inf, evaluations=math.inf):
    """Run a peer until a budget is spent. Its clock starts at its first evaluation."""
    score = numpy_fitness(sizes, unary, pairwise, 1 if "mealpy" in peer else population)
    spent, best, began, elapsed = 0, -math.inf, None, 0.0

    def fitness(batch):
        nonlocal spent, best, began, elapsed
        began = began or time.perf_counter()
        values = score(batch)
        spent += len(values)
        best = max(best, values[0] if len(values) == 1 else values.max())
        elapsed = time.perf_counter() - began
        if elapsed >= seconds or spent >= evaluations:
            raise Spent
        return values

    with contextlib.suppress(Spent):
        PEERS[peer](fitness, sizes, population)
    return {"evaluations": spent, "seconds": elapsed, "fitness": float(best)}


def main():
    """Run the jobs on standard input, a JSON list of [peer, problem file, population, seconds]."""
    results = [
        run(peer, **np.load(file), population=population, seconds=seconds)
        for peer, file, population, seconds in json.load(sys.stdin)
    ]
    print(json.dumps(results))


if __name__ == "__main__":
    if "--cpu-time" in sys.argv:
        time.perf_counter = time.process_time
    main()
