"""Float weights and activations as the engine's integers, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.arrays import Arrays
from hinshi.training.features.keys import Keys

Floats = NDArray[np.float32]

TOP_CODE = 127
TOP_WEIGHT = 127
# The engine sums two of every four products in 16 bits, over runs of this many inputs.
RUN = 32
TOP_RUN_SUM = (2**15 - 1) // TOP_CODE


class Quantiser(NamedTuple):
    """For each unit of an activation, code = value * gain + offset."""

    gain: Floats
    offset: Floats

    @staticmethod
    def fit(sample: Floats) -> Quantiser:
        """Covers all but the rarest values, and has a code for exactly zero."""
        headroom = 1.03 + 3 / len(sample) ** 0.5  # A small sample misses more of the range.
        low, high = headroom * np.quantile(sample, [0.0001, 0.9999], axis=0)
        low, high = np.minimum(low, 0), np.maximum(high, 0)
        # A unit that hardly moved in the sample may still move later.
        gain = TOP_CODE / np.maximum(high - low, max(0.1 * np.median(high - low), 1e-3))
        return Quantiser(gain.astype(np.float32), np.round(-low * gain).astype(np.float32))

    @staticmethod
    def read(arrays: Arrays, names: Sequence[str]) -> Quantiser:
        """For these activations, end to end."""
        fields = Quantiser._fields
        return Quantiser(
            *(np.concatenate([arrays[f"{n}.{each}"] for n in names]) for each in fields)
        )

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}.gain": self.gain, f"{name}.offset": self.offset}


def quantise_dense(
    name: str, weights: Floats, biases: Floats, inputs: Quantiser, sample: Floats
) -> Arrays:
    """`sample` holds typical inputs, on which the rounded layer is to be as right as it can."""
    on_codes, mean = weights / inputs.gain, sample.mean(0)
    spread = _error_spread((sample - mean) * inputs.gain)
    scales = (
        np.maximum(abs(on_codes).max(1) / TOP_WEIGHT, _run_sums(on_codes) / TOP_RUN_SUM) + 1e-20
    )
    rounded, rows = np.empty_like(on_codes), np.arange(len(on_codes))
    while len(rows):
        rounded[rows] = _round_in_turn(on_codes[rows] / scales[rows, None], spread)
        rows = rows[_run_sums(rounded[rows]) > TOP_RUN_SUM]
        scales[rows] *= 1.015
    biases = biases + weights @ mean - scales * (rounded @ (mean * inputs.gain + inputs.offset))
    return {
        f"{name}.weights": rounded.astype(np.int8),
        f"{name}.scales": scales.astype(np.float32),
        f"{name}.biases": biases.astype(np.float32),
    }


def restore_dense(arrays: Arrays, name: str, inputs: Quantiser) -> tuple[Floats, Floats]:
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


def _error_spread(codes: Floats) -> Floats:
    """Row `i` says how the weights after `i` best make up for an error in it (GPTQ, 2023)."""
    covariance = (codes.T @ codes).astype(np.float64) / len(codes)
    # A small sample shows correlations that are not there.
    damping = (0.01 + len(covariance) / len(codes)) * covariance.diagonal().mean() + 1
    upper = np.linalg.cholesky(np.linalg.inv(covariance + damping * np.eye(len(covariance)))).T
    return np.asarray(upper / upper.diagonal()[:, None], np.float32)


def _round_in_turn(weights: Floats, spread: Floats) -> Floats:
    rounded, errors = np.empty_like(weights.T, order="C"), np.zeros_like(weights.T, order="C")
    for at, column in enumerate(weights.T):
        wanted = column - spread[:at, at] @ errors[:at]
        rounded[at] = wanted.round().clip(-TOP_WEIGHT, TOP_WEIGHT)
        errors[at] = wanted - rounded[at]
    return rounded.T


def _run_sums(weights: Floats) -> Floats:
    """For each row, the largest sum of weights of one sign that meet in a 16-bit lane."""
    padded = np.pad(weights, [(0, 0), (0, -weights.shape[1] % RUN)])
    lanes = padded.reshape(len(weights), -1, RUN // 4, 2, 2)
    sums = [np.maximum(sign * lanes, 0).sum((2, 4)).max((1, 2)) for sign in (1, -1)]
    return np.asarray(np.maximum(*sums))


def floats(values: object) -> Floats:
    """A copy of a tensor that needs no gradient, or of some numbers."""
    return np.asarray(values).astype(np.float32)
