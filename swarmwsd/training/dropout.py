"""Dropout that is cheap on a CPU, where drawing a fresh mask takes a quarter of a training step."""

from functools import cache

import torch
from torch import nn

_POOL = 1 << 22


@cache
def _masks(share: float, device: torch.device) -> torch.Tensor:
    draws = torch.rand(2 * _POOL, generator=torch.Generator().manual_seed(0))
    return ((draws >= share) / (1 - share)).to(device)


class PooledDropout(nn.Dropout):
    """Cuts each mask from one long random sequence, at a random place."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        if not self.training or not 0 < self.p < 1 or input.numel() > _POOL:
            return super().forward(input)
        start = int(torch.randint(_POOL, ()))
        return input * _masks(self.p, input.device)[start : start + input.numel()].view(input.shape)


def set_dropout(model: nn.Module, share: float) -> None:
    """Give a transformer `PooledDropout` of its hidden states, and none of its attention."""
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Dropout):
            of_attention = name.endswith("attention.self.dropout")
            replacement = PooledDropout(0.0 if of_attention else share)
            model.set_submodule(name, replacement.train(module.training))
