"""The pieces of the network. A piece's path in the network is its name in a model file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.batch import ROUND_ROWS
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
        return functional.linear(values, self.matrix(), self.bias)


def lowered(values: Tensor) -> Tensor:
    """In the precision of the layer that they are about to be copied into."""
    return values.bfloat16() if torch.is_autocast_enabled(values.device.type) else values


def chosen_words(is_wanted: Tensor) -> Tensor:
    """Their numbers, and those of a few others where a round number of rows is faster."""
    if torch.is_autocast_enabled(is_wanted.device.type):
        is_wanted = is_wanted | ((~is_wanted).cumsum(0) <= -is_wanted.sum() % ROUND_ROWS)
    return is_wanted.nonzero()[:, 0]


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
    if layer.group > 1 or layer.pooling == "l2":
        groups = values.view(len(values), layer.group, layer.units)
        values = Pool.apply(groups, layer.pooling == "l2")  # type: ignore[no-untyped-call]
    return values.relu() if layer.pooling == "relu" else values


class Pool(torch.autograd.Function):
    """The root mean square or the maximum, in fewer passes over memory than autograd makes."""

    @staticmethod
    def forward(context: Any, groups: Tensor, is_l2: bool) -> Tensor:
        # The root has no gradient at zero, where dropout can leave a whole group.
        pooled = torch.full_like(groups[:, 0], EPSILON) if is_l2 else groups.amax(1)
        if is_l2:
            for members in groups.unbind(1):
                pooled.addcmul_(members, members, value=1 / groups.shape[1])
            pooled.sqrt_()
        context.is_l2 = is_l2
        context.save_for_backward(groups, pooled)
        return pooled

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        groups, pooled = context.saved_tensors
        if context.is_l2:
            return groups * (gradient / pooled).div_(groups.shape[1])[:, None], None
        is_best = torch.eq(groups, pooled[:, None], out=torch.empty_like(groups))
        return is_best.mul_(gradient[:, None]), None


def dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """As PyTorch's, which spends most of a training step on drawing its random numbers."""
    if not training or not share:
        return values
    bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
    bits.random_(-(2**63), None)
    draws = bits.view(torch.uint8)[: values.numel()].view(values.shape)
    dropped = min(round(256 * share), 255)
    return values * draws.to(values.dtype).ge_(dropped).mul_(256 / (256 - dropped))
