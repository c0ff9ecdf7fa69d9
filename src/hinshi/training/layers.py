"""The pieces of the network."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.keys import REACH, Rows
from hinshi.training.settings import Layer

EPSILON = 1e-8


def pool(values: Tensor, layer: Layer) -> Tensor:
    """One output for each group of inputs. A group's members lie `units` apart, as lanes do."""
    groups: Tensor = values.unflatten(-1, (layer.group, layer.units))
    if layer.pooling == "l2":
        # The root has no gradient at zero, where dropout can leave a whole group.
        return ((groups * groups).mean(-2) + EPSILON).sqrt()
    pooled = values if layer.group == 1 else Maxout.apply(groups)  # type: ignore[no-untyped-call]
    return pooled.relu() if layer.pooling == "relu" else pooled


class Maxout(torch.autograd.Function):
    """`amax` with a cheaper gradient, which goes whole to each member that ties."""

    @staticmethod
    def forward(context: Any, groups: Tensor) -> Tensor:
        best = groups.amax(-2, keepdim=True)
        context.save_for_backward(groups, best)
        return best.squeeze(-2)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        groups, best = context.saved_tensors
        return torch.eq(groups, best, out=torch.empty_like(groups)).mul_(gradient.unsqueeze(-2))


def dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """As PyTorch's, which spends most of a training step on drawing its random numbers."""
    if not training or not share:
        return values
    bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.uint8)[: values.numel()].view(values.shape)
    dropped = min(round(256 * share), 255)
    return values * draws.to(values.dtype).ge_(dropped).mul_(256 / (256 - dropped))


def around(windows: Tensor, radius: int) -> Tensor:
    return windows[:, REACH - radius : REACH + radius + 1]


def sum_window(rows: Tensor, windows: Tensor, radius: int) -> Tensor:
    """Each form has a row for each place in a window; a word sums those of its neighbours."""
    places = 2 * radius + 1
    picked = around(windows, radius) * places + torch.arange(places)
    return functional.embedding_bag(picked, rows.reshape(len(rows) * places, -1), mode="sum")


class RowSum(nn.Module):
    """Sums rows of a large table, with a gradient for the rows in use alone. Row 0 is zeros."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(count + 1, width))

    def forward(self, *groups: Rows) -> list[Tensor]:
        """For each group, which holds some rows' numbers for each word, a sum for each word."""
        numbers = np.concatenate([[0], *(group.ravel() for group in groups)])
        distinct, places = map(torch.from_numpy, np.unique(numbers, return_inverse=True))
        used = functional.embedding(distinct[1:], self.rows, sparse=True)
        used = functional.pad(used, (0, 0, 1, 0))
        return [
            functional.embedding_bag(part.view(group.shape), used, mode="sum")
            if group.size
            else torch.zeros(len(group), used.shape[1])
            for group, part in zip(groups, places[1:].split([g.size for g in groups]), strict=True)
        ]


class Look(nn.Module):
    """Hidden layers, and the scores that the last of them adds."""

    def __init__(self, inputs: int | None, layers: Sequence[Layer], scores: int) -> None:
        """`inputs` is None if the first layer's linear outputs are given."""
        super().__init__()
        self.layers = layers
        self.linear = nn.ModuleList()
        for layer in layers:
            self.linear.append(nn.Linear(inputs, layer.width) if inputs else nn.Identity())
            inputs = layer.units
        self.output = nn.Linear(layers[-1].units, scores)

    def forward(self, values: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The scores, and each layer's units."""
        hidden = []
        for linear, layer in zip(self.linear, self.layers, strict=True):
            hidden.append(pool(linear(values), layer))
            values = dropout(hidden[-1], layer.dropout, self.training)
        return self.output(values), hidden
