"""Losses over each target's own candidate senses."""

import numpy as np
import torch

MASKED = -1e4
"""The logit of a padding slot or of another word's sense."""


def class_balanced_weights(counts: np.ndarray, beta: float) -> np.ndarray:
    """Each class's inverse effective number of examples (Cui et al., 2019), 1 on average."""
    weights = (1 - beta) / (1 - beta ** np.maximum(counts, 1))
    return (weights * counts.sum() / max((weights * counts).sum(), 1e-12)).astype(np.float32)


def focal_loss(
    logits: torch.Tensor,
    gold: torch.Tensor,
    *,
    gamma: float = 0.0,
    smoothing: float = 0.0,
    weights: torch.Tensor | None = None,
) -> torch.Tensor:
    """The mean focal loss; with `gamma` 0, cross-entropy.

    `logits` (n, k) holds `MASKED` outside a row's candidates, `gold` (n, k) is true for each right
    answer, and `weights` (n,) scales the rows.
    """
    log_p = logits.float().log_softmax(-1)
    right = log_p.masked_fill(~gold, MASKED).logsumexp(-1)
    loss = -right * (1 - right.exp()).clamp_min(1e-6) ** gamma
    if smoothing:
        valid = logits > MASKED / 2
        loss = (1 - smoothing) * loss - smoothing * (log_p * valid).sum(-1) / valid.sum(-1)
    return (loss if weights is None else loss * weights).mean()


def margin_loss(similarity: torch.Tensor, gold: torch.Tensor, margin: float) -> torch.Tensor:
    """The mean shortfall of the right gloss's lead over the best wrong one; shapes as above."""
    right = similarity.masked_fill(~gold, MASKED).amax(-1)
    wrong = similarity.masked_fill(gold, MASKED).amax(-1)
    return (margin - right + wrong).relu().mean()
