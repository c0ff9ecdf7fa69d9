"""Linear layers in 8-bit integers, with which a teacher labels text faster on an x86 CPU."""

from __future__ import annotations

import torch
from torch import Tensor, nn

MAX_INPUT = 126
# Without VNNI, pairs of products are summed in 16 bits, which full-size weights would overflow.
MAX_WEIGHT = 126 if torch.cpu.get_capabilities().get("avx512_vnni") else 63
# There is no fast kernel for signed inputs, so they are shifted up by this much.
INPUT_ZERO_POINT = 128


def quantize(rows: Tensor, max_value: int) -> tuple[Tensor, Tensor]:
    """Return the rows as integers, and a scale for each row."""
    magnitudes = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    scales = magnitudes.clamp_(min=1e-6) / max_value
    return (rows / scales).round_().to(torch.int8), scales


class IntegerLinear(nn.Module):
    """A replacement for a trained `nn.Linear`, which quantizes each input row as it comes."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weights, scales = quantize(linear.weight.float(), MAX_WEIGHT)
        self.packed_weights = torch.ops.onednn.qlinear_prepack(weights, None)
        self.weight_scales = scales[:, 0]
        self.weight_zero_points = torch.zeros(len(weights), dtype=torch.int64)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = quantize(inputs.flatten(0, -2), MAX_INPUT)
        unsigned_rows = rows.view(torch.uint8).bitwise_xor_(INPUT_ZERO_POINT)
        products = torch.ops.onednn.qlinear_pointwise(
            qx=unsigned_rows,
            x_scale=1.0,  # The kernel takes only one scale, so the rows' are applied below.
            x_zero_point=INPUT_ZERO_POINT,
            qw=self.packed_weights,
            w_scale=self.weight_scales,
            w_zero_point=self.weight_zero_points,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=inputs.dtype,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        outputs = torch.addcmul(self.bias, products, scales, out=products)
        return outputs.unflatten(0, inputs.shape[:-1])


@torch.no_grad()
def use_integers(network: nn.Module) -> None:
    """Replace every linear layer of a network."""
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Linear):
            network.set_submodule(name, IntegerLinear(module))
