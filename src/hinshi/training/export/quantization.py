"""Quantizing float weights and activations to the engine's integers, and restoring them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hinshi.training.arrays import Arrays, Floats
from hinshi.training.features.keys import Keys

MAX_CODE = 127  # An activation is a code from 0 to this.
MAX_WEIGHT = 127
MIN_SCALE = 1e-20  # It keeps a row of zeros from being divided by zero.

# The engine multiplies runs of this many inputs at once. Two of every four products go into the
# same 16-bit lane, so the weights that share a lane must not add up to more than `MAX_LANE_SUM`.
RUN_LENGTH = 32
MAX_LANE_SUM = (2**15 - 1) // MAX_CODE
# If rounding pushes a row over that limit, its scale is raised by this factor.
SCALE_STEP = 1.015

# The fraction of an activation's values that may be clipped at each end.
CLIPPED_QUANTILES = (0.0001, 0.9999)


class Quantizer(NamedTuple):
    """For each unit of an activation, code = value * gain + offset."""

    gain: Floats
    offset: Floats

    @staticmethod
    def fit(sample: Floats) -> Quantizer:
        """Cover all but the rarest values of `sample`, with a code for exactly zero."""
        headroom = 1.03 + 3 / len(sample) ** 0.5  # A small sample misses more of the range.
        low, high = headroom * np.quantile(sample, CLIPPED_QUANTILES, axis=0)
        low = np.minimum(low, 0)
        high = np.maximum(high, 0)
        # A unit that hardly moved in the sample may still move on other text.
        min_range = max(0.1 * np.median(high - low), 1e-3)
        gain = MAX_CODE / np.maximum(high - low, min_range)
        offset = np.round(-low * gain)
        return Quantizer(gain.astype(np.float32), offset.astype(np.float32))

    @staticmethod
    def read(arrays: Arrays, names: Sequence[str]) -> Quantizer:
        """Return the quantizer of the concatenation of the activations with these names."""
        gain = np.concatenate([arrays[f"{name}.gain"] for name in names])
        offset = np.concatenate([arrays[f"{name}.offset"] for name in names])
        return Quantizer(gain, offset)

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}.gain": self.gain, f"{name}.offset": self.offset}


def quantize_dense(
    name: str, weights: Floats, biases: Floats, inputs: Quantizer, sample: Floats
) -> Arrays:
    """Round a dense layer so that its outputs change least on `sample`, its typical inputs."""
    code_weights = weights / inputs.gain  # The same layer, applied to codes instead of values.
    mean = sample.mean(axis=0)
    compensation = _error_compensation((sample - mean) * inputs.gain)
    scale_for_weights = abs(code_weights).max(axis=1) / MAX_WEIGHT
    scale_for_lanes = _max_lane_sums(code_weights) / MAX_LANE_SUM
    scales = np.maximum(scale_for_weights, scale_for_lanes) + MIN_SCALE

    rounded = np.empty_like(code_weights)
    pending = np.arange(len(code_weights))
    while len(pending):
        scaled = code_weights[pending] / scales[pending, None]
        rounded[pending] = _round_with_compensation(scaled, compensation)
        pending = pending[_max_lane_sums(rounded[pending]) > MAX_LANE_SUM]
        scales[pending] *= SCALE_STEP

    # The biases absorb the remaining error at the mean input.
    mean_codes = mean * inputs.gain + inputs.offset
    biases = biases + weights @ mean - scales * (rounded @ mean_codes)
    return {
        f"{name}.weights": rounded.astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
        f"{name}.biases": biases.astype(np.float32),
    }


def restore_dense(arrays: Arrays, name: str, inputs: Quantizer) -> tuple[Floats, Floats]:
    """Return the float weights and biases of a quantized dense layer."""
    code_weights = arrays[f"{name}.weights"] * arrays[f"{name}.scales"][:, None]
    return code_weights * inputs.gain, arrays[f"{name}.biases"] + code_weights @ inputs.offset


def quantize_table(name: str, keys: Keys, rows: Floats, scale_unit: float | None = None) -> Arrays:
    """Round each row with its own scale, which is a multiple of `scale_unit` if that is given."""
    scales = np.maximum(abs(rows).max(axis=1) / MAX_WEIGHT, MIN_SCALE)
    if scale_unit:
        scales = np.ceil(scales / scale_unit) * scale_unit
    return {
        f"{name}.keys": keys,
        f"{name}.rows": np.round(rows / scales[:, None]).astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
    }


def restore_table(arrays: Arrays, name: str) -> tuple[Keys, Floats]:
    return arrays[f"{name}.keys"], arrays[f"{name}.rows"] * arrays[f"{name}.scales"][:, None]


def _error_compensation(codes: Floats) -> Floats:
    """Return a matrix whose row i says how later weights best make up for an error in weight i.

    This is the method of GPTQ (Frantar et al., 2023). `codes` are centred sample inputs.
    """
    covariance = (codes.T @ codes).astype(np.float64) / len(codes)
    # A small sample shows correlations that are not real, so it is damped more.
    damping = (0.01 + len(covariance) / len(codes)) * covariance.diagonal().mean() + 1
    precision = np.linalg.inv(covariance + damping * np.eye(len(covariance)))
    upper = np.linalg.cholesky(precision).T
    return np.asarray(upper / upper.diagonal()[:, None], np.float32)


def _round_with_compensation(weights: Floats, compensation: Floats) -> Floats:
    """Round one column at a time, correcting each for the errors in the columns before it."""
    rounded = np.empty_like(weights.T, order="C")
    errors = np.zeros_like(weights.T, order="C")
    for index, column in enumerate(weights.T):
        target = column - compensation[:index, index] @ errors[:index]
        rounded[index] = target.round().clip(-MAX_WEIGHT, MAX_WEIGHT)
        errors[index] = target - rounded[index]
    return rounded.T


def _max_lane_sums(weights: Floats) -> Floats:
    """Return, for each row, the largest sum of weights of one sign that share a 16-bit lane."""
    padded = np.pad(weights, [(0, 0), (0, -weights.shape[1] % RUN_LENGTH)])
    # The axes are: row, run, group of four inputs, lane, and input within the lane.
    lanes = padded.reshape(len(weights), -1, RUN_LENGTH // 4, 2, 2)
    positive = np.maximum(lanes, 0).sum(axis=(2, 4)).max(axis=(1, 2))
    negative = np.maximum(-lanes, 0).sum(axis=(2, 4)).max(axis=(1, 2))
    return np.asarray(np.maximum(positive, negative))
