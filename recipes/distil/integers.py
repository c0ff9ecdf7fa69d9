"""Linear layers in 8-bit integers, which label text faster on an x86 CPU."""

from __future__ import annotations

import torch
from torch import Tensor, nn

# Without VNNI, pairs of products are summed in 16 bits, which full weights would overflow.
LARGEST_WEIGHT = 126 if torch.cpu.get_capabilities().get("avx512_vnni") else 63


def quantised(rows: Tensor, largest: int = 126) -> tuple[Tensor, Tensor]:
    """Integers, and a scale for each row."""
    scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=1e-6) / largest
    return (rows / scales).round_().to(torch.int8), scales


class IntegerLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weights, scales = quantised(linear.weight.float(), LARGEST_WEIGHT)
        zeros = torch.zeros(len(weights), dtype=torch.int64)
        self.packed = torch.ops.onednn.qlinear_prepack(weights, None), scales[:, 0], zeros
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = quantised(inputs.flatten(0, -2))
        unsigned = rows.view(torch.uint8).bitwise_xor_(128)  # Signed input has no fast kernel.
        products = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, *self.packed, None, 1.0, 0, inputs.dtype, "none", [], ""
        )
        outputs = torch.addcmul(self.bias, products, scales, out=products)
        return outputs.unflatten(0, inputs.shape[:-1])


@torch.no_grad()
def use_integers(network: nn.Module) -> None:
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear):
            network.set_submodule(name, IntegerLinear(module))
