"""From text to senses: scorers, coherence and an optimiser, joined."""

from swarmwsd.pipeline.disambiguator import Disambiguator, disambiguate
from swarmwsd.pipeline.problem import Problem
from swarmwsd.pipeline.resolve import FitnessSpec, load_fitness

__all__ = ["Disambiguator", "FitnessSpec", "Problem", "disambiguate", "load_fitness"]
