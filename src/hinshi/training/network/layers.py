"""The network's building blocks. A module's path in the network is its name in a model file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from hinshi.training.network.batch import ROW_MULTIPLE
from hinshi.training.settings import Layer

# The square root has no gradient at zero, where dropout can leave a whole group.
L2_EPSILON = 1e-8
BYTE_VALUES = 256


class Activation(nn.Identity):
    """Marks values that the engine rounds to 7 bits, so that export can measure their range."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.units = units


class Dense(nn.Linear):
    """A linear layer that the engine runs in integers, on the concatenation of `inputs`."""

    def __init__(self, inputs: Sequence[Activation], outputs: int) -> None:
        super().__init__(sum(activation.units for activation in inputs), outputs)
        self.inputs = tuple(inputs)

    def matrix(self) -> Tensor:
        return self.weight

    def forward(self, values: Tensor) -> Tensor:
        return functional.linear(values, self.matrix(), self.bias)


class HiddenLayer(nn.Module):
    """A linear layer, pooling and dropout. Without `inputs`, the linear layer is left out."""

    def __init__(self, inputs: Sequence[Activation], layer: Layer) -> None:
        super().__init__()
        self.layer = layer
        self.dense = Dense(inputs, layer.width) if inputs else nn.Identity()
        self.units = Activation(layer.units)

    def forward(self, values: Tensor, added: Tensor | None = None) -> Tensor:
        """`added` is added to the linear layer's output, before pooling."""
        sums = self.dense(values)
        if added is not None:
            sums = sums + added
        units = self.units(pool(sums, self.layer))
        return dropout(units, self.layer.dropout, self.training)


class HiddenLayers(nn.Sequential):
    def __init__(self, inputs: Sequence[Activation], layers: Sequence[Layer]) -> None:
        super().__init__()
        for layer in layers:
            hidden = HiddenLayer(inputs, layer)
            self.append(hidden)
            inputs = [hidden.units]
        self.outputs = tuple(inputs)
        # This is how a model file describes the layers.
        self.shapes = [(layer.pooling == "l2", layer.units, layer.group) for layer in layers]


def pool(values: Tensor, layer: Layer) -> Tensor:
    """Reduce each group of values to one. Its members lie `units` apart, to suit SIMD lanes."""
    is_l2 = layer.pooling == "l2"
    if is_l2 or layer.group > 1:
        groups = values.view(len(values), layer.group, layer.units)
        values = Pool.apply(groups, is_l2)  # type: ignore[no-untyped-call]
    return values.relu() if layer.pooling == "relu" else values


class Pool(torch.autograd.Function):
    """The root mean square or the maximum, in fewer passes over memory than autograd makes."""

    @staticmethod
    def forward(context: Any, groups: Tensor, is_l2: bool) -> Tensor:
        if is_l2:
            pooled = torch.full_like(groups[:, 0], L2_EPSILON)
            for members in groups.unbind(dim=1):
                pooled.addcmul_(members, members, value=1 / groups.shape[1])
            pooled.sqrt_()
        else:
            pooled = groups.amax(dim=1)
        context.is_l2 = is_l2
        context.save_for_backward(groups, pooled)
        return pooled

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        groups, pooled = context.saved_tensors
        if context.is_l2:
            factors = (gradient / pooled).div_(groups.shape[1])
            return groups * factors[:, None], None
        mask = torch.eq(groups, pooled[:, None], out=torch.empty_like(groups))
        return mask.mul_(gradient[:, None]), None


def dropout(values: Tensor, probability: float, training: bool) -> Tensor:
    """Like PyTorch's dropout, but much faster, because it draws one random byte per value."""
    if not training or probability == 0:
        return values
    random_bits = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
    random_bits.random_(-(2**63), None)  # This range fills all 64 bits.
    random_bytes = random_bits.view(torch.uint8)[: values.numel()].view(values.shape)
    threshold = min(round(BYTE_VALUES * probability), BYTE_VALUES - 1)
    mask = random_bytes.to(values.dtype).ge_(threshold)
    return values * mask.mul_(BYTE_VALUES / (BYTE_VALUES - threshold))


def to_autocast_dtype(values: Tensor) -> Tensor:
    """Convert values to bfloat16 under autocast. Doing so before they are copied saves time."""
    return values.bfloat16() if torch.is_autocast_enabled(values.device.type) else values


def select_words(is_wanted: Tensor) -> Tensor:
    """Return the indices of the wanted words. Under autocast, other words are added as padding."""
    if torch.is_autocast_enabled(is_wanted.device.type):
        padding = -is_wanted.sum() % ROW_MULTIPLE
        unwanted_so_far = (~is_wanted).cumsum(dim=0)
        is_wanted = is_wanted | (unwanted_so_far <= padding)
    return is_wanted.nonzero()[:, 0]
