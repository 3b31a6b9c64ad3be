"""What makes one assignment of senses better than another."""

from swarmwsd.fitness.choices import Candidate, Choices, Scorer
from swarmwsd.fitness.coherence import Coherence, SameWord, VectorCoherence
from swarmwsd.fitness.fitness import Fitness, Term, mix

__all__ = [
    "Candidate",
    "Choices",
    "Coherence",
    "Fitness",
    "SameWord",
    "Scorer",
    "Term",
    "VectorCoherence",
    "mix",
]
