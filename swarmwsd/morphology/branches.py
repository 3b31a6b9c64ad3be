"""The multi-branch encoder of the paper's section 3.3, over sequences packed into rows."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from swarmwsd.encoders.hub import mixed_precision
from swarmwsd.morphology.settings import Sizes
from swarmwsd.training.dropout import PooledDropout

KERNELS = (3, 5, 7)
REACH = max(KERNELS) // 2
SHUT = -1e4
"""Added to an LSTM gate or an attention score to close it exactly."""


class Packing(NamedTuple):
    """Where the n items of many sequences lie in a grid of (rows, columns) with little padding.

    Sequences share a row, with a gap between them that no branch looks across. So a sequence's
    encoding does not depend on its neighbours, and uneven lengths cost nothing.
    """

    slots: Tensor
    """(n + filler,): each item's place in the flattened grid. Filler items lie in gaps."""
    grid: Tensor
    """(rows, columns): the sequence at each place, or -1."""
    before: Tensor
    """(n,): the items before this one in its sequence."""
    after: Tensor
    """(n,): the items after it."""

    @classmethod
    def of(cls, lengths: Sequence[int], columns: int, device: torch.device) -> "Packing":
        """Pack sequences into rows of about `columns` places, or as many as the longest needs."""
        sizes = np.asarray(lengths)
        items = _rounded(int(sizes.sum()))
        count = _rounded(math.ceil((sizes.sum() + len(sizes)) / max(columns, sizes.max() + 1)))
        loads, places = [(0, row) for row in range(count)], np.empty((len(sizes), 2), np.int64)
        for index in np.argsort(-sizes, kind="stable").tolist():
            places[index] = load, row = loads[0]
            heapq.heapreplace(loads, (load + lengths[index] + 1, row))
        width = _rounded(max(max(loads)[0] - 1, math.ceil(items / count)))
        owner, before = spread(sizes)
        slots = (places[:, 1] * width + places[:, 0])[owner] + before
        grid = np.full((count, width), -1)
        grid.flat[slots] = owner
        slots = np.concatenate([slots, np.flatnonzero(grid < 0)])[:items]
        arrays = slots, grid, before, sizes[owner] - 1 - before
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))

    def filled(self) -> "Packing":
        """The same, with each filler item as a sequence of its own."""
        filler = 0, len(self.slots) - len(self.before)
        before, after = (functional.pad(side, filler) for side in (self.before, self.after))
        return self._replace(before=before, after=after)

    def pack(self, items: Tensor) -> Tensor:
        """(n, d) to (rows, columns, d), with zeros in the gaps."""
        empty = items.new_zeros(self.grid.numel(), items.shape[1])
        return empty.index_copy_(0, self.slots, items).unflatten(0, self.grid.shape)

    def unpack(self, rows: Tensor) -> Tensor:
        """(rows, columns, d) to (n, d)."""
        return rows.flatten(0, 1).index_select(0, self.slots)


def _rounded(size: int) -> int:
    """The next of a few sizes. torch compiles a kernel for each new shape, which takes longer than
    running it."""
    step = 1 << max(size.bit_length() - 3, 0)
    return -(-size // step) * step


def spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end: each item's group, and its place in the group."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]


class Convolutions(nn.Module):
    """Equation 10, with kernels of 3, 5 and 7, projected to the shared width."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.kernels = nn.ModuleList(nn.Linear(k * sizes.width, sizes.maps) for k in KERNELS)
        self.project = nn.Linear(len(KERNELS) * sizes.maps, sizes.width)

    def forward(self, items: Tensor, packing: Packing) -> Tensor:
        count, width = items.shape
        offsets = torch.arange(-REACH, REACH + 1, device=items.device)
        inside = (offsets >= -packing.before[:, None]) & (offsets <= packing.after[:, None])
        places = torch.arange(count, device=items.device)[:, None] + offsets
        padded = functional.pad(items, (0, 0, 0, 1))
        windows = padded.index_select(0, places.where(inside, count).flatten()).view(count, -1)
        margins = [(REACH - size // 2) * width for size in KERNELS]
        weights = [
            functional.pad(kernel.weight, (margin, margin))
            for kernel, margin in zip(self.kernels, margins, strict=True)
        ]
        biases = torch.cat([kernel.bias for kernel in self.kernels])
        return self.project(functional.linear(windows, torch.cat(weights), biases).relu())


class Recurrence(nn.Module):
    """Equation 11, in both directions.

    An extra input marks the gaps and shuts every gate there, which clears the state. So the fast
    kernel for full rows gives what a separate pass over each sequence would.
    """

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        inputs = [sizes.width] + [2 * sizes.hidden] * (sizes.lstm_layers - 1)
        self.layers = nn.ModuleList(nn.LSTM(n, sizes.hidden, bidirectional=True) for n in inputs)
        self.dropout = PooledDropout(sizes.lstm_dropout)
        same = 2 * sizes.hidden == sizes.width
        self.project = nn.Identity() if same else nn.Linear(2 * sizes.hidden, sizes.width)

    def forward(self, items: Tensor, packing: Packing) -> Tensor:
        rows = packing.pack(items)
        gaps = (packing.grid < 0)[..., None].to(rows.dtype)
        for depth, layer in enumerate(self.layers):
            weights = [
                functional.pad(weight, (0, 1), value=SHUT) if "weight_ih" in name else weight
                for name, weight in layer.named_parameters()
            ]
            rows = torch.cat([self.dropout(rows).to(rows.dtype) if depth else rows, gaps], -1)
            state = [rows.new_zeros(2, len(rows), layer.hidden_size)] * 2
            rows = torch.lstm(rows, state, weights, True, 1, 0.0, self.training, True, True)[0]
        return self.project(packing.unpack(rows))


class AttentionLayer(nn.Module):
    """Equations 17 to 21."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        width, self.heads = sizes.width, sizes.heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, sizes.feed_forward), nn.ReLU(), nn.Linear(sizes.feed_forward, width)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.dropout = PooledDropout(sizes.dropout)
        self.softmax = nn.Softmax(-1)

    def forward(self, items: Tensor, packing: Packing, bias: Tensor) -> Tensor:
        rows = packing.pack(self.query_key_value(items)).unflatten(-1, (3, self.heads, -1))
        query, key, value = rows.permute(2, 0, 3, 1, 4)
        weights = self.softmax((query * query.shape[-1] ** -0.5) @ key.mT + bias)
        attended = packing.unpack((weights @ value).transpose(1, 2).flatten(2))
        items = self.norms[0](items + self.dropout(self.merge(attended)))
        return self.norms[1](items + self.dropout(self.feed_forward(items)))


class Transformer(nn.Module):
    """Equations 16 to 22: sinusoidal positions, then layers of self-attention."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.layers = nn.ModuleList(AttentionLayer(sizes) for _ in range(sizes.transformer_layers))

    def forward(self, items: Tensor, packing: Packing) -> Tensor:
        grid, width = packing.grid, items.shape[1]
        rates = 1e-4 ** (torch.arange(0, width, 2, device=grid.device) / width)
        angles = torch.arange(grid.shape[1], device=grid.device)[:, None] * rates
        positions = torch.cat([angles.sin(), angles.cos()], 1).to(items.dtype)
        items = items + positions.index_select(0, packing.before)
        bias = (grid[:, None, :, None] != grid[:, None, None, :]).to(items.dtype) * SHUT
        for layer in self.layers:
            items = layer(items, packing, bias)
        return items


class MultiBranch(nn.Module):
    """The chosen branches side by side, fused by equation 23 or by their mean.

    It maps (n, d) to (n, `width`). Training computes it in bf16 where the hardware does.
    """

    def __init__(self, sizes: Sizes, branches: Sequence[str], fusion: str) -> None:
        super().__init__()
        kinds = {"cnn": Convolutions, "bilstm": Recurrence, "transformer": Transformer}
        self.branches = nn.ModuleDict({name: kinds[name](sizes) for name in branches})
        learned = fusion == "learned"
        self.fuse = nn.Linear(len(branches) * sizes.width, 2 * sizes.width) if learned else None
        self.width = 2 * sizes.width if learned else sizes.width
        self.norm = nn.LayerNorm(sizes.width)
        self.dropout = PooledDropout(sizes.dropout)

    def forward(self, items: Tensor, packing: Packing) -> Tensor:
        count, kind, packing = len(items), items.device.type, packing.filled()
        items = self.dropout(self.norm(items))
        items = functional.pad(items, (0, 0, 0, len(packing.slots) - count))
        with mixed_precision(self.training):
            if torch.is_autocast_enabled(kind):  # once, so that no branch casts its own copy
                items = items.to(torch.get_autocast_dtype(kind))
            outputs = [branch(items, packing) for branch in self.branches.values()]
            if self.fuse is None:
                fused = torch.stack(outputs).mean(0)
            else:
                fused = self.fuse(torch.cat(outputs, 1)).relu()
        return self.dropout(fused[:count].float())
