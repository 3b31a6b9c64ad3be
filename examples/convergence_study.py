"""Test an optimiser of your own against the built-in ones, and read the results as tables."""

import sys
import tempfile
from dataclasses import dataclass

import numpy as np

from swarmwsd.search import Optimizer, Search, parameter
from swarmwsd.study import load_study, run_study
from swarmwsd.study.findings import findings


@dataclass(frozen=True)
class Mutator(Optimizer):
    """Keep the best solution, and try copies of it with a few variables redrawn."""

    changes: float = parameter(2.0, 0)

    def run(self, search: Search) -> None:
        population = search.first_population(50)
        search.evaluate(population)
        while search.proceed(population):
            redrawn = search.rng.random(population.shape) < self.changes / len(search.sizes)
            fresh = search.rng.integers(search.sizes, size=population.shape)
            population = np.where(redrawn, fresh, search.best)
            search.evaluate(population)


settings = {
    "title": "Mutator against the built-in optimisers",
    "seeds": 3,
    "budget": {"evaluations": 3000},
    "generated": [
        {"label": "tuning", "variables": 8, "count": 5, "development": True},
        {"label": "test", "variables": 8, "count": 5},
    ],
    "optimizer": ["drso", "anneal", {"name": "Mutator", "changes": [1, 3]}],
}

if __name__ == "__main__":
    study = load_study(settings, plugins={"Mutator": Mutator})
    with tempfile.TemporaryDirectory() as scratch:
        # Given a folder as its argument, this keeps the runs and writes report.html there.
        folder = sys.argv[1] if len(sys.argv) > 1 else scratch
        results = run_study(study, folder, figures=None if folder == scratch else "svg")
    print(results.runs.groupby(["landscape", "optimizer"])[["gap", "solved"]].mean().round(2))
    print(*findings(results), sep="\n")
