"""Maximise a fitness over categorical variables. Arrays only: nothing here knows of language."""

from swarmwsd.search.api import OPTIMIZERS, get_optimizer, maximize
from swarmwsd.search.engine import Search
from swarmwsd.search.objectives import FunctionObjective, Objective, PairwiseObjective
from swarmwsd.search.optimizers import Optimizer
from swarmwsd.search.optimizers.hybrid import Hybrid
from swarmwsd.search.result import Improvements, Progress, Result
from swarmwsd.search.settings import Limits, parameter

__all__ = [
    "OPTIMIZERS",
    "FunctionObjective",
    "Hybrid",
    "Improvements",
    "Limits",
    "Objective",
    "Optimizer",
    "PairwiseObjective",
    "Progress",
    "Result",
    "Search",
    "get_optimizer",
    "maximize",
    "parameter",
]
