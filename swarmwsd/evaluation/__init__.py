"""Scoring answers against gold keys, with intervals and significance tests."""

from swarmwsd.evaluation.benchmark import Evaluation, evaluate, find_gold
from swarmwsd.evaluation.gold import check_gold
from swarmwsd.evaluation.scoring import Keys, Score, breakdown, credits, data_set, score
from swarmwsd.evaluation.statistics import (
    Comparison,
    bootstrap_interval,
    calibration_error,
    compare,
    mcnemar,
)

__all__ = [
    "Comparison",
    "Evaluation",
    "Keys",
    "Score",
    "bootstrap_interval",
    "breakdown",
    "calibration_error",
    "check_gold",
    "compare",
    "credits",
    "data_set",
    "evaluate",
    "find_gold",
    "mcnemar",
    "score",
]
