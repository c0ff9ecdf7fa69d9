"""Float weights and activations as the engine's integers, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.arrays import Arrays
from hinshi.training.keys import Keys

Floats = NDArray[np.float32]

TOP_CODE = 127
TOP_WEIGHT = 127
# The engine sums two of every four products in 16 bits, over runs of this many inputs.
RUN = 32
TOP_RUN_SUM = (2**15 - 1) // TOP_CODE


class Coding(NamedTuple):
    """For each unit, code = value * gain + offset."""

    gain: Floats
    offset: Floats
    mean: Floats  # needed only to quantise weights

    @staticmethod
    def fit(sample: Floats) -> Coding:
        """Covers all but the rarest values, and has a code for exactly zero."""
        headroom = 1.03 + 3 / len(sample) ** 0.5  # A small sample misses more of the range.
        low, high = headroom * np.quantile(sample, [0.0001, 0.9999], axis=0)
        low, high = np.minimum(low, 0), np.maximum(high, 0)
        # A unit that hardly moved in the sample may still move later.
        gain = TOP_CODE / np.maximum(high - low, max(0.1 * np.median(high - low), 1e-3))
        values = gain, np.round(-low * gain), sample.mean(0)
        return Coding(*(each.astype(np.float32) for each in values))

    @staticmethod
    def joined(codings: Sequence[Coding]) -> Coding:
        return Coding(*map(np.concatenate, zip(*codings, strict=True)))

    @staticmethod
    def read(arrays: Arrays, name: str) -> Coding:
        gain, offset = arrays[f"{name}.gain"], arrays[f"{name}.offset"]
        return Coding(gain, offset, np.zeros_like(gain))

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}.gain": self.gain, f"{name}.offset": self.offset}


def quantise_dense(name: str, weights: Floats, biases: Floats, inputs: Coding) -> Arrays:
    on_codes = weights / inputs.gain
    scales = (
        np.maximum(abs(on_codes).max(1) / TOP_WEIGHT, _run_sums(on_codes) / TOP_RUN_SUM) + 1e-20
    )
    while (
        too_large := _run_sums(rounded := np.round(on_codes / scales[:, None])) > TOP_RUN_SUM
    ).any():
        scales[too_large] *= 1.005
    # The biases make up for the rounding of the weights, on an average input.
    mean_codes = inputs.mean * inputs.gain + inputs.offset
    biases = biases + weights @ inputs.mean - scales * (rounded @ mean_codes)
    return {
        f"{name}.weights": rounded.astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
        f"{name}.biases": biases.astype(np.float32),
    }


def restore_dense(arrays: Arrays, name: str, inputs: Coding) -> tuple[Floats, Floats]:
    on_codes = arrays[f"{name}.weights"] * arrays[f"{name}.scales"][:, None]
    return on_codes * inputs.gain, arrays[f"{name}.biases"] + on_codes @ inputs.offset


def quantise_table(name: str, keys: Keys, rows: Floats, unit: float | None = None) -> Arrays:
    """With a `unit`, each row's scale is a whole number of them."""
    scales = np.maximum(abs(rows).max(1) / TOP_WEIGHT, 1e-20)
    if unit:
        scales = np.ceil(scales / unit) * unit
    return {
        f"{name}.keys": keys,
        f"{name}.rows": np.round(rows / scales[:, None]).astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
    }


def restore_table(arrays: Arrays, name: str) -> tuple[Keys, Floats]:
    return arrays[f"{name}.keys"], arrays[f"{name}.rows"] * arrays[f"{name}.scales"][:, None]


def _run_sums(weights: Floats) -> Floats:
    """For each row, the largest sum of weights of one sign that meet in a 16-bit lane."""
    padded = np.pad(weights, [(0, 0), (0, -weights.shape[1] % RUN)])
    lanes = padded.reshape(len(weights), -1, RUN // 4, 2, 2)
    sums = [np.maximum(sign * lanes, 0).sum((2, 4)).max((1, 2)) for sign in (1, -1)]
    return np.asarray(np.maximum(*sums))
