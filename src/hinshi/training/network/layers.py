"""The pieces of the network. A piece's path in the network is its name in a model file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.batch import ROUND_ROWS, around
from hinshi.training.settings import Layer

EPSILON = 1e-8


class Activation(nn.Identity):
    """Marks values that the engine rounds to 7 bits, so that export can measure their range."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.units = units


class Dense(nn.Linear):
    """A layer that the engine runs in integers, on `inputs` end to end."""

    def __init__(self, inputs: Sequence[Activation], outputs: int) -> None:
        super().__init__(sum(each.units for each in inputs), outputs)
        self.inputs = tuple(inputs)

    def matrix(self) -> Tensor:
        return self.weight

    def forward(self, values: Tensor) -> Tensor:
        return linear(values, self.matrix(), self.bias)


def lowered(values: Tensor) -> Tensor:
    """In the precision of the layer that they are about to be copied into."""
    return values.bfloat16() if torch.is_autocast_enabled(values.device.type) else values


def linear(values: Tensor, weights: Tensor, biases: Tensor | None = None) -> Tensor:
    """On rows padded to a multiple of ROUND_ROWS, where that is faster."""
    rows = len(values)
    padding = -rows % ROUND_ROWS
    if not padding or not torch.is_autocast_enabled("cpu"):
        return functional.linear(values, weights, biases)
    padded = functional.pad(values.bfloat16(), (0, 0, 0, padding))
    return functional.linear(padded, weights, biases)[:rows]


class HiddenLayer(nn.Module):
    def __init__(self, inputs: Sequence[Activation], layer: Layer) -> None:
        """Without `inputs`, it is given its linear outputs, and only pools them."""
        super().__init__()
        self.layer = layer
        self.dense = Dense(inputs, layer.width) if inputs else nn.Identity()
        self.units = Activation(layer.units)

    def forward(self, values: Tensor, added: Tensor | None = None) -> Tensor:
        sums = self.dense(values) if added is None else self.dense(values) + added
        return dropout(self.units(pool(sums, self.layer)), self.layer.dropout, self.training)


class HiddenLayers(nn.Sequential):
    def __init__(self, inputs: Sequence[Activation], layers: Sequence[Layer]) -> None:
        super().__init__()
        for layer in layers:
            self.append(hidden := HiddenLayer(inputs, layer))
            inputs = [hidden.units]
        self.outputs = tuple(inputs)
        self.shapes = [(layer.pooling == "l2", layer.units, layer.group) for layer in layers]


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
    bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
    bits.random_(-(2**63), None)
    draws = bits.view(torch.uint8)[: values.numel()].view(values.shape)
    dropped = min(round(256 * share), 255)
    return values * draws.to(values.dtype).ge_(dropped).mul_(256 / (256 - dropped))


def sum_window(rows: Tensor, forms: Tensor, radius: int) -> Tensor:
    """Each form has a row for each place in a window; a word sums those of its neighbours."""
    places = 2 * radius + 1
    picked = around(forms, radius) * places + torch.arange(places, device=forms.device)
    return sum_rows(rows.reshape(len(rows) * places, -1), picked)


def sum_rows(rows: Tensor, picked: Tensor) -> Tensor:
    """[count, width] and [sums, members] give [sums, width]."""
    return SumRows.apply(rows, picked)  # type: ignore[no-any-return,no-untyped-call]


def take_rows(rows: Tensor, picked: Tensor) -> Tensor:
    """[count, width] and [words, places] give [words, places * width]."""
    return sum_rows(rows, picked.reshape(-1, 1)).view(len(picked), picked.shape[1] * rows.shape[1])


class SumRows(torch.autograd.Function):
    """`embedding_bag`, whose own gradient takes a CPU several times as long."""

    @staticmethod
    def forward(context: Any, rows: Tensor, picked: Tensor) -> Tensor:
        context.picked, context.shape = picked, rows.shape
        if picked.shape[1] == 1:
            return rows.index_select(0, picked[:, 0])
        return functional.embedding_bag(picked, rows.detach(), mode="sum").float()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gradient = gradient.float().contiguous()
        of_rows = gradient.new_zeros(context.shape)
        for members in context.picked.T.contiguous():
            of_rows.index_add_(0, members, gradient)
        return of_rows, None


class Table(nn.Module):
    """Sums rows of a large table, with a gradient for the rows in use alone. Row 0 is zeros."""

    is_trained: Tensor | None  # for each row, unless all are

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(count + 1, width))
        self.register_buffer("is_trained", None)

    def forward(self, picked: Tensor) -> Tensor:
        if not picked.numel():
            return self.rows.new_zeros(len(picked), self.rows.shape[1])
        distinct, places = functional.pad(picked.flatten(), (1, 0)).unique(return_inverse=True)
        used = functional.embedding(distinct[1:], self.rows, sparse=True)
        if self.is_trained is not None:
            used = torch.where(self.is_trained[distinct[1:], None], used, used.detach())
        return sum_rows(functional.pad(used, (0, 0, 1, 0)), places[1:].view(picked.shape))
