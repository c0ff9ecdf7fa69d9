"""Logistic regression over hashed features; native/segmenting/logistic_classifier.hpp reads it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

EPOCHS = 8
LEAST_STEPS = 300
BATCH = 128
RATE = 0.15
DROPOUT = 0.2
LEAST_WEIGHT = 0.02
SCALE = 1024
MOST_ROWS = 1 << 14


class Examples(NamedTuple):
    keys: NDArray[np.uint32]  # a row of features for each example; 0 is none
    priors: NDArray[np.int32]  # log-odds, which the weights only correct
    answers: NDArray[np.uint32]


class Weights(NamedTuple):
    keys: NDArray[np.uint32]
    values: NDArray[np.float32]


def damp_repeats(rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Keep the square root of each row's copies: unseen tokens are like rare ones, not common."""
    whole = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, counts = np.unique(whole, return_index=True, return_counts=True)
    return rows[np.repeat(first, np.sqrt(counts).round().astype(int))]


def fit(
    examples: Examples,
    generator: np.random.Generator,
    extra: Sequence[Examples] = (),
    shifted: Sequence[int] = (),
    epochs: int = EPOCHS,
    bias: float = 0,
) -> Weights:
    """AdaGrad, with features dropped at random so that no example rests on a single rare one.

    Each set of `extra` examples has a copy of its own of the `shifted` features. It takes up the
    difference in how often their answer is yes, and is never looked up afterwards.
    """
    real = len(examples.answers)
    copies = np.concatenate(
        [np.zeros((real, len(shifted)), np.uint32)]
        + [each.keys[:, shifted] * np.uint32(3 + 2 * at) for at, each in enumerate(extra)]
    )
    examples = Examples(*map(np.concatenate, zip(examples, *extra, strict=True)))
    table = np.hstack([examples.keys[:, examples.keys.any(0)], copies])
    keys, inverse = np.unique(table, return_inverse=True)
    features = inverse.reshape(table.shape)
    # The weights make up for lower priors, and so lean towards yes when they meet the real ones.
    priors = examples.priors.astype(np.float32) - bias
    answers = examples.answers.astype(np.float32)
    weights = np.zeros(len(keys), np.float32)
    squares = np.full(len(keys), 0.1, np.float32)
    count = len(answers)
    seen = max(epochs * real, min(LEAST_STEPS * BATCH, 5 * epochs * count))
    mean = weights.copy()
    for epoch in range(1, round(seen / max(count, 1)) + 1):
        order = generator.permutation(count)
        for start in range(0, count, BATCH):
            batch = order[start : start + BATCH]
            active = features[batch]
            kept = (generator.random(active.shape, np.float32) >= DROPOUT) & (table[batch] != 0)
            scores = priors[batch] + (weights[active] * kept).sum(1) / (1 - DROPOUT)
            errors = 0.5 + 0.5 * np.tanh(scores / 2) - answers[batch]
            # Most examples are soon right by a wide margin, and would change nothing.
            kept &= (np.abs(errors) > 1e-3)[:, None]
            touched, gradients = active[kept], errors[kept.nonzero()[0]]
            np.add.at(squares, touched, gradients**2)
            np.subtract.at(weights, touched, RATE * gradients / np.sqrt(squares[touched]))
        # Later epochs count more. The last alone would be noisier.
        mean += (weights - mean) * np.float32(2 / (epoch + 1))
    matter = np.abs(mean) > LEAST_WEIGHT
    return Weights(keys[matter], mean[matter])


def pack_weights(parts: list[Weights]) -> NDArray[np.uint16]:
    """Rows of two (check, weight) pairs. Where more features want a row, the heaviest stay."""
    keys, values = map(np.concatenate, zip(*parts, strict=True))
    size = min(1 << len(keys).bit_length(), MOST_ROWS)
    order = np.lexsort((-np.abs(values), keys % size))
    keys, values = keys[order], values[order]
    rows = keys % size
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    fits = ranks < 2
    scaled = np.clip(np.round(values * SCALE), -32767, 32767).astype(np.int16).view(np.uint16)
    table = np.zeros((size, 2, 2), np.uint16)
    table[rows[fits], ranks[fits]] = np.stack([keys >> 16, scaled], 1)[fits]
    return table.reshape(size, 4)
