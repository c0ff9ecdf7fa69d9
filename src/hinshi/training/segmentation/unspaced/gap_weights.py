"""Logistic regression for word boundaries: native/segmenting/unspaced/gap_scorer.hpp reads it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.segmentation.unspaced.blocks import Block

REACH, BEFORE = 6, 2  # A feature weighs on six gaps, from the second before its own.
SCALE = 32
MOST_ROWS = 1 << 15  # of two features each: 524 kB
MOST_SLOTS = 1 << 21
RATE = 0.07
FIRST_SQUARE = 0.1  # so that a small first error makes a small step
LEAST_ERROR = 0.02
GOLD_REPEATS, MIXED_EPOCHS, GOLD_EPOCHS = 2, 2, 5

Keys = NDArray[np.uint32]
Slots = NDArray[np.intp]


def fit_gaps(
    alphabet: _native.Alphabet,
    word_lists: list[_native.WordList],
    gold: list[Block],
    silver: list[Block],
    generator: np.random.Generator,
) -> NDArray[np.int8]:
    """A first pass finds the features that deserve a place in the table, and the rest train them.

    The treebank comes last, so that its conventions win over the teacher's.
    """

    def train(model: _Regression, slots_of: Callable[[Keys], Slots], blocks: list[Block]) -> None:
        for at in generator.permutation(len(blocks)):
            block = blocks[at]
            recorded = alphabet.gap_examples(word_lists[block.fold], block.text)
            rows = np.frombuffer(recorded, np.uint32).reshape(-1, _native.GAP_EXAMPLE_SIZE).T
            keys = np.ascontiguousarray(rows[2:])
            priors, answers = rows[1].view(np.int32), block.starts_word()[rows[0]]
            model.step(keys, slots_of(keys), priors, answers)

    mixed = GOLD_REPEATS * gold + silver
    size = min(4 * sum(len(block.words) for block in gold + silver) + 1, MOST_SLOTS)
    trial = _Regression(size)
    train(trial, lambda keys: _place(keys, size), mixed)
    table = _choose(trial.owners, trial.importance())
    del trial

    def find(keys: Keys) -> Slots:
        first, checks = 2 * _place(keys, len(table) // 2), keys.astype(np.uint16)
        slots = np.where(table[first] == checks, first, len(table))
        return np.where(table[first + 1] == checks, first + 1, slots)

    model = _Regression(len(table))
    for _ in range(MIXED_EPOCHS):
        train(model, find, mixed)
    for _ in range(GOLD_EPOCHS):
        train(model, find, gold)
    weights = np.clip(np.round(model.weights[:-1] * SCALE), -127, 127).astype(np.int8)
    return np.hstack([weights, table.astype("<u2")[:, None].view(np.int8)]).reshape(-1, 16)


class _Regression:
    """AdaGrad. The slot after the last is for features that have none, and stays at zero."""

    def __init__(self, slots: int) -> None:
        self.weights = np.zeros((slots + 1, REACH), np.float32)
        self.owners = np.zeros(slots + 1, np.uint32)  # the key that last changed each slot
        self._squares = np.zeros_like(self.weights)

    def step(
        self,
        keys: Keys,  # [features, units]
        slots: Slots,  # likewise
        priors: NDArray[np.int32],  # [units], for the gap before each; 0 if it needs no answer
        answers: NDArray[np.bool_],
    ) -> None:
        sums = self.weights.take(slots, 0).sum(0)
        sums = np.pad(sums, ((REACH - 1 - BEFORE, BEFORE), (0, 0)))
        scores = sum(sums[REACH - 1 - gap :][: len(priors), gap] for gap in range(REACH))
        errors = (0.5 + 0.5 * np.tanh((scores + priors) / 2) - answers).astype(np.float32)
        # Most gaps are soon right by a wide margin, and would change nothing.
        wrong = np.flatnonzero((np.abs(errors) > LEAST_ERROR) & (priors != 0))
        units = wrong[:, None] + BEFORE - np.arange(REACH)
        at, gaps = np.nonzero((units >= 0) & (units < len(priors)))
        units = units[at, gaps]
        touched = slots[:, units]
        self.owners[touched] = keys[:, units]
        cells = (touched * REACH + gaps).ravel()
        gradients = np.tile(errors[wrong[at]], len(slots))
        squares = self._squares.ravel()
        np.add.at(squares, cells, gradients**2)
        steps = RATE * gradients / np.sqrt(squares[cells] + FIRST_SQUARE)
        np.subtract.at(self.weights.ravel(), cells, steps)
        self.weights[-1] = 0

    def importance(self) -> NDArray[np.float32]:
        """Roughly how much the loss would rise without each slot."""
        importance: NDArray[np.float32] = np.einsum(
            "ij,ij,ij->i", self.weights, self.weights, self._squares
        )
        return importance


def _place(keys: Keys, size: int) -> Slots:
    return keys.astype(np.int64) * size >> 32


def _choose(keys: Keys, importance: NDArray[np.float32]) -> NDArray[np.uint16]:
    """The low bits of two keys for each row: the weightiest of those that want it."""
    keys, importance = keys[importance > 0], importance[importance > 0]
    size = min(len(keys) + 1, MOST_ROWS)
    order = np.lexsort((-importance, _place(keys, size)))
    keys = keys[order]
    rows = _place(keys, size)
    ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
    table = np.zeros(2 * size, np.uint16)
    table[(2 * rows + ranks)[ranks < 2]] = keys[ranks < 2]
    return table
