"""Kernel ridge classification of one word, and learning how much each kernel should count.

Ridge regression gives each row's score as if that row had been left out, in closed form. So the
kernels' weights can be learned, and the confidences calibrated, with no development set.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from swarmwsd.training.loop import History, Schedule, fit
from swarmwsd.training.losses import focal_loss
from swarmwsd.training.neural import tensor

_SHARPNESS = 6.0
"""About the factor that turns ridge scores into calibrated logits."""
_PULL = 2.0
"""How strongly the log weights are drawn to where they began, in nats of the summed loss."""


class Problem(NamedTuple):
    """n rows of a word with c senses: `kernels` (views, n, n), one-hot `labels` (n, c).

    `real` (n,) is false for the rows that are glosses.
    """

    kernels: torch.Tensor
    labels: torch.Tensor
    real: torch.Tensor

    @classmethod
    def of(cls, kernels: np.ndarray, labels: np.ndarray, real: np.ndarray) -> "Problem":
        return cls(tensor(kernels).float(), tensor(labels).float(), tensor(real))


def solve(
    problem: Problem, weights: torch.Tensor, balance: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """The dual coefficients and the leave-one-out logits, each (n, c).

    A row counts as its sense's size to the power of `-balance`. The senses get an intercept, which
    is the coefficients' sum, and glosses get another, because they are unlike sentences.
    """
    kernels, labels, real = problem
    importance = labels @ labels.sum(0).clamp_min(1) ** -balance
    system = torch.tensordot(weights, kernels, 1) + 1 + torch.outer(~real, ~real)
    factor = torch.linalg.cholesky(system + torch.diag(importance.mean() / importance))
    inverse = torch.cholesky_inverse(factor)
    dual = inverse @ (_SHARPNESS * labels)
    return dual, _SHARPNESS * labels - dual / inverse.diagonal()[:, None]


def learn_weights(
    problems: Sequence[Problem], start: np.ndarray, balance: float, schedule: Schedule
) -> tuple[np.ndarray, History]:
    """The kernels' weights (views,) under which the left-out rows' senses are likeliest."""
    shifts = torch.nn.ParameterDict({"weights": torch.zeros(len(start)), "scale": torch.zeros(1)})
    rows = sum(int(problem.real.sum()) for problem in problems)

    def weights() -> torch.Tensor:
        return tensor(start).float() * shifts["weights"].exp()

    def loss(_: None) -> torch.Tensor:
        total = _PULL * shifts["weights"].square().sum()
        for problem in problems:
            logits = solve(problem, weights(), balance)[1] * shifts["scale"].exp()
            gold = problem.labels[problem.real].bool()
            total = total + focal_loss(logits[problem.real], gold) * len(gold)
        return total / rows

    history = fit(shifts, lambda _: [None], loss, schedule)
    return weights().detach().cpu().numpy(), history
