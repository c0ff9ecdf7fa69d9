"""The optimizer and weight packing that the segmenter's and lemmatizer's linear models share."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The engine's hash tables have room for this many features in a row, so a lookup reads one row.
SLOTS_PER_ROW = 2

FloatArray = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
FixedPoint = TypeVar("FixedPoint", np.int8, np.int16)


def sigmoid(log_odds: FloatArray) -> FloatArray:
    """Convert log-odds to probabilities. Unlike `exp`, `tanh` cannot overflow."""
    probabilities: FloatArray = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return probabilities


class AdaGrad:
    """Gradient descent in which a weight's steps shrink as its squared gradients add up.

    It changes `weights` in place. The sum of squares starts at `initial_sum`, and `epsilon` is
    added to it at each step. Either keeps a small first gradient from causing a full-size step.
    """

    def __init__(
        self, weights: FloatArray, learning_rate: float, initial_sum: float = 0, epsilon: float = 0
    ) -> None:
        self._weights = weights
        self._learning_rate = learning_rate
        self._epsilon = epsilon
        self.squared_gradients = np.full_like(weights, initial_sum)

    def step(self, gradients: FloatArray) -> None:
        """Update every weight."""
        self.squared_gradients += gradients**2
        self._weights -= self._step_sizes(gradients, self.squared_gradients)

    def sparse_step(self, indices: Indices, gradients: FloatArray) -> None:
        """Update the weights at `indices` of the flattened array. An index may be repeated."""
        squares = self.squared_gradients.ravel()
        np.add.at(squares, indices, gradients**2)
        steps = self._step_sizes(gradients, squares[indices])
        np.subtract.at(self._weights.ravel(), indices, steps)

    def _step_sizes(self, gradients: FloatArray, squares: FloatArray) -> FloatArray:
        steps: FloatArray = self._learning_rate * gradients / np.sqrt(squares + self._epsilon)
        return steps


class SlotAssignment(NamedTuple):
    features: Indices  # the indices of the features that found room
    slots: Indices  # for each of those, its position in the flattened table


def assign_slots(rows: NDArray[np.integer[Any]], importance: FloatArray) -> SlotAssignment:
    """Give each feature a slot in its row of a hash table. A full row drops the least important."""
    order = np.lexsort((-importance, rows))
    sorted_rows = rows[order]
    ranks = np.arange(len(order)) - np.searchsorted(sorted_rows, sorted_rows)
    slots = SLOTS_PER_ROW * sorted_rows + ranks
    fits = ranks < SLOTS_PER_ROW
    return SlotAssignment(order[fits], slots[fits])


def quantize(weights: ArrayLike, scale: int, dtype: type[FixedPoint]) -> NDArray[FixedPoint]:
    """Convert weights to fixed point, in which `scale` stands for 1. Large ones are clipped."""
    limit = np.iinfo(dtype).max
    rounded = np.round(np.asarray(weights) * scale)
    return np.asarray(np.clip(rounded, -limit, limit), dtype)
