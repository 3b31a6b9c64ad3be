"""Add an optimiser, and race it against the built-in ones at an equal budget."""

from dataclasses import dataclass

import numpy as np

from swarmwsd.search import Optimizer, Search, maximize, operators, parameter
from swarmwsd.search.problems import frustrated


@dataclass(frozen=True)
class Comma(Optimizer):
    """A (1, λ) evolution strategy: the best of a brood becomes the parent, even if it is worse."""

    brood: int = parameter(50, 1)
    redrawn: int = parameter(1, 1)

    def run(self, search: Search) -> None:
        population = search.first_population(self.brood)
        fitness = search.evaluate(population)
        share = min(1.0, self.redrawn / len(search.sizes))
        while search.proceed(population):
            copies = np.tile(population[fitness.argmax()], (self.brood, 1))
            population = operators.multiply(share, copies, search.sizes, search.rng)
            fitness = search.evaluate(population)


problems = [frustrated(12, seed=seed) for seed in range(5)]
optima = np.array([maximize(problem, "exact").fitness for problem in problems])
for optimizer in (Comma(), Comma(brood=10), "drso", "memetic"):
    found = [maximize(problem, optimizer, max_evaluations=10_000).fitness for problem in problems]
    print(f"{optimizer!s:28} mean gap to the optimum {np.abs(optima - found).mean():.2f}")
