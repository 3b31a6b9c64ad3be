"""How often, and how fast, the optimisers reach the optimum on a corpus.

    python benchmarks/search_on_corpus.py DATA_FOLDER

The folder holds ALL/ALL.data.xml. Times are CPU seconds of `maximize` alone, kernels loaded.
"""

import argparse
import math
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from swarmwsd import Disambiguator
from swarmwsd.errors import LimitError
from swarmwsd.formats.raganato import read_raganato
from swarmwsd.search import maximize
from swarmwsd.search.problems import frustrated


def objectives(fitness, documents):
    wsd = Disambiguator(fitness)
    return [problem.objective for document in documents for problem in wsd.problems(document)]


def reference(objective):
    """The optimum and True, or the best of several long searches and False."""
    try:
        return maximize(objective, "exact").fitness, True
    except LimitError:
        runs = [
            maximize(objective, "memetic", seed=101, max_iterations=30, depth=0.5),
            maximize(objective, "anneal", seed=102, max_iterations=5000, cold=0.002),
        ]
        return max(run.fitness for run in runs), False


def report(title, problems, optimizers, seeds, **options):
    known, proven = map(np.array, zip(*map(reference, problems), strict=True))
    found, spent = {}, {}
    for name in optimizers:
        maximize(frustrated(3), name, max_evaluations=100)
        began = time.process_time()
        runs = [maximize(p, name, seed=seed, **options) for seed in range(seeds) for p in problems]
        spent[name] = time.process_time() - began, sum(run.evaluations for run in runs)
        found[name] = np.reshape([run.fitness for run in runs], (seeds, -1))
        known = np.maximum(known, found[name].max(axis=0))
    for name, (seconds, evaluations) in spent.items():
        reached = (found[name] >= known - 1e-6).mean()
        print(
            f"| {title} | {len(problems):,} ({proven.sum():,}) | {name} | {reached:.2%} "
            f"| {seconds / seeds:.3f} | {evaluations / seconds / 1e6:.0f} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="ALL")
    parser.add_argument("--fitness", default="bundled", help="one with coherence")
    parser.add_argument("--separable", default="bert", help="an Eq. 7 fitness; '' to skip it")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    documents = list(read_raganato(options.data / options.set / f"{options.set}.data.xml"))

    print("| Problems | Count (proven) | Optimiser | Best reached | Seconds | M evaluations/s |")
    print("|---|---|---|---|---|---|")
    if options.separable:
        problems = objectives(options.separable, documents)
        report(f"Eq. 7 ({options.separable})", problems, ["drso"], options.seeds)
    fitness = replace(Disambiguator(options.fitness).fitness, beam=math.inf)
    sentences = replace(fitness, scope="sentence")
    for title, variant, optimizers in (
        ("Sentences", sentences, ["memetic", "ascent", "drso"]),
        ("Sentences, no unary term", sentences.scaled(unary=0), ["memetic", "ascent"]),
        ("Documents", replace(fitness, scope="document"), ["memetic", "ascent"]),
    ):
        report(title, objectives(variant, documents), optimizers, options.seeds)
    generated = [frustrated(10, seed=seed) for seed in range(1000, 1500)]
    title = "Frustrated, 10 variables, 100,000 evaluations"
    report(title, generated, ["memetic", "anneal", "ascent", "drso"], 1, max_evaluations=100_000)


if __name__ == "__main__":
    main()
