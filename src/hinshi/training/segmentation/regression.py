"""Logistic regression over hashed features, and the table that native/text/weights.hpp reads."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

EPOCHS = 6
LEAST_STEPS = 300
BATCH = 128
RATE = 0.2
DROPOUT = 0.2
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


def fit(examples: Examples, generator: np.random.Generator) -> Weights:
    """AdaGrad, with features dropped at random so that no example rests on a single rare one."""
    keys, inverse = np.unique(examples.keys, return_inverse=True)
    features = inverse.reshape(examples.keys.shape)
    priors, answers = examples.priors.astype(np.float32), examples.answers.astype(np.float32)
    weights = np.zeros(len(keys), np.float32)
    squares = np.full(len(keys), 0.1, np.float32)
    count = len(answers)
    for _ in range(max(EPOCHS, min(LEAST_STEPS * BATCH // count, 5 * EPOCHS))):
        order = generator.permutation(count)
        for start in range(0, count, BATCH):
            batch = order[start : start + BATCH]
            active = features[batch]
            kept = generator.random(active.shape, np.float32) >= DROPOUT
            scores = priors[batch] + (weights[active] * kept).sum(1) / (1 - DROPOUT)
            errors = 0.5 + 0.5 * np.tanh(scores / 2) - answers[batch]
            # Most examples are soon right by a wide margin, and would change nothing.
            kept &= (np.abs(errors) > 1e-3)[:, None]
            touched, gradients = active[kept], errors[kept.nonzero()[0]]
            np.add.at(squares, touched, gradients**2)
            np.subtract.at(weights, touched, RATE * gradients / np.sqrt(squares[touched]))
    return Weights(keys[keys != 0], weights[keys != 0])


def pack_weights(parts: list[Weights]) -> NDArray[np.uint16]:
    """Rows of two (check, weight) pairs. Where more features want a row, the heaviest stay."""
    keys = np.concatenate([np.zeros(0, np.uint32), *(part.keys for part in parts)])
    values = np.concatenate([np.zeros(0, np.float32), *(part.values for part in parts)])
    matter = np.abs(values) > 0.02
    keys, values = keys[matter], values[matter]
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
