"""Train the logistic regression that finds word boundaries.

native/segmenting/unspaced/gap_scorer.hpp applies it. The text is a row of units, which are mostly
single characters. Each unit has a few hashed features, or keys, and each of those has a weight for
the six gaps around it. For a feature of the unit "d":

    a   b   c   d   e   f   g
      0   1   2   3   4   5
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.regression import (
    SLOTS_PER_ROW,
    AdaGrad,
    FloatArray,
    Indices,
    assign_slots,
    quantize,
    sigmoid,
)
from hinshi.training.segmentation.unspaced.blocks import SegmentedBlock

GAP_COUNT = 6
OWN_GAP = 2  # the gap just before a feature's unit
WEIGHT_SCALE = 32  # as in the engine
MAX_ROWS = 1 << 15  # of the model's table, at 16 bytes each
# The trial model has many more slots than the final one, so that few of its features collide.
TRIAL_SLOTS_PER_BYTE = 4
MAX_TRIAL_SLOTS = 1 << 21

LEARNING_RATE = 0.07
EPSILON = 0.1
# Most gaps are soon right by a wide margin. Skipping those saves time.
MIN_ERROR = 0.02
# Training starts on all the text, in which the treebank is repeated. It ends on the treebank
# alone, so that the treebank's conventions win over those of the silver text.
GOLD_REPEATS = 2
MIXED_EPOCHS = 2
GOLD_EPOCHS = 5

Keys = NDArray[np.uint32]


class _GapExamples(NamedTuple):
    """The examples of one block: the gap before each of its units."""

    keys: Keys  # [features, units]
    priors: NDArray[np.int32]  # log-odds; 0 for a gap that is a boundary whatever its score
    is_boundary: NDArray[np.bool_]


def fit_gap_weights(
    alphabet: _native.Alphabet,
    word_lists: list[_native.WordList],
    gold: list[SegmentedBlock],
    silver: list[SegmentedBlock],
    generator: np.random.Generator,
) -> NDArray[np.int8]:
    """Return the engine's table of weights. `word_lists` has the list to use with each fold.

    The table has no room for all features. One epoch of a large trial model chooses the most
    important, and the final model is trained with only those.
    """

    def epoch(blocks: list[SegmentedBlock]) -> Iterator[_GapExamples]:
        for index in generator.permutation(len(blocks)):
            block = blocks[index]
            yield _gap_examples(block, alphabet, word_lists[block.fold])

    mixed = GOLD_REPEATS * gold + silver
    byte_count = sum(len(block.words) for block in gold + silver)
    trial_slots = min(TRIAL_SLOTS_PER_BYTE * byte_count + 1, MAX_TRIAL_SLOTS)
    checks = _choose_features(epoch(mixed), trial_slots)

    model = _GapRegression(len(checks), partial(_find_slots, checks=checks))
    for blocks in MIXED_EPOCHS * [mixed] + GOLD_EPOCHS * [gold]:
        for examples in epoch(blocks):
            model.step(examples)

    # A slot has six weights, and then the two bytes of its check.
    weights = quantize(model.weights[:-1], WEIGHT_SCALE, np.int8)
    check_bytes = checks.astype("<u2").reshape(-1, 1).view(np.int8)
    return np.hstack([weights, check_bytes]).reshape(len(checks) // SLOTS_PER_ROW, -1)


def _gap_examples(
    block: SegmentedBlock, alphabet: _native.Alphabet, word_list: _native.WordList
) -> _GapExamples:
    recorded = alphabet.gap_examples(word_list, block.text)
    # Each unit has its byte offset, its prior, and then its keys.
    columns = np.frombuffer(recorded, np.uint32).reshape(-1, _native.GAP_EXAMPLE_SIZE).T
    return _GapExamples(
        keys=np.ascontiguousarray(columns[2:]),
        priors=columns[1].view(np.int32),
        is_boundary=block.starts_word()[columns[0]],
    )


def _choose_features(epoch: Iterator[_GapExamples], trial_slots: int) -> NDArray[np.uint16]:
    """Fill the final table with features. Return each slot's check: the low bits of its key."""
    trial = _GapRegression(trial_slots, partial(_hash_to_range, size=trial_slots))
    for examples in epoch:
        trial.step(examples)
    importance = trial.importance()
    is_useful = importance > 0
    keys = trial.keys[is_useful]

    row_count = min(len(keys) + 1, MAX_ROWS)
    kept, slots = assign_slots(_hash_to_range(keys, row_count), importance[is_useful])
    checks = np.zeros(SLOTS_PER_ROW * row_count, np.uint16)
    checks[slots] = keys[kept].astype(np.uint16)
    return checks


def _hash_to_range(keys: Keys, size: int) -> Indices:
    """Map keys to the numbers below `size`, by their high bits."""
    return (keys.astype(np.int64) * size) >> 32


def _find_slots(keys: Keys, checks: NDArray[np.uint16]) -> Indices:
    """Return the slot of each key, or the number of slots for a key that the table lacks."""
    first_slots = SLOTS_PER_ROW * _hash_to_range(keys, len(checks) // SLOTS_PER_ROW)
    low_bits = keys.astype(np.uint16)
    found = np.full(keys.shape, len(checks))
    for offset in range(SLOTS_PER_ROW):
        slots = first_slots + offset
        found = np.where(checks[slots] == low_bits, slots, found)
    return found


class _GapRegression:
    """A table of weights in training. An extra last slot, for unknown features, stays at zero."""

    def __init__(self, slot_count: int, find_slots: Callable[[Keys], Indices]) -> None:
        self.weights = np.zeros((slot_count + 1, GAP_COUNT), np.float32)
        self.keys = np.zeros(slot_count + 1, np.uint32)  # the key that last changed each slot
        self._find_slots = find_slots
        self._optimizer = AdaGrad(self.weights, LEARNING_RATE, epsilon=EPSILON)

    def step(self, examples: _GapExamples) -> None:
        slots = self._find_slots(examples.keys)
        probabilities = sigmoid(self._scores(slots) + examples.priors)
        errors = (probabilities - examples.is_boundary).astype(np.float32)
        wrong = np.flatnonzero((np.abs(errors) > MIN_ERROR) & (examples.priors != 0))

        # Each wrong gap was scored by the six units around it, or by fewer at the block's ends.
        nearby_units = wrong[:, None] + OWN_GAP - np.arange(GAP_COUNT)  # [wrong, GAP_COUNT]
        wrong_indices, gaps = np.nonzero((nearby_units >= 0) & (nearby_units < len(errors)))
        units = nearby_units[wrong_indices, gaps]
        changed_slots = slots[:, units]  # [features, units]
        self.keys[changed_slots] = examples.keys[:, units]

        weight_indices = (changed_slots * GAP_COUNT + gaps).ravel()
        gradients = np.tile(errors[wrong[wrong_indices]], len(slots))
        self._optimizer.sparse_step(weight_indices, gradients)
        self.weights[-1] = 0

    def _scores(self, slots: Indices) -> FloatArray:
        """Return the sum of the weights for the gap before each unit."""
        unit_weights = self.weights.take(slots, axis=0).sum(axis=0)  # [units, GAP_COUNT]
        unit_count = len(unit_weights)
        last_gap = GAP_COUNT - 1
        padded = np.pad(unit_weights, ((last_gap - OWN_GAP, OWN_GAP), (0, 0)))
        scores = np.zeros(unit_count, np.float32)
        for gap in range(GAP_COUNT):
            start = last_gap - gap
            scores += padded[start : start + unit_count, gap]
        return scores

    def importance(self) -> FloatArray:
        """Estimate how much the loss would rise without each slot."""
        squares = self._optimizer.squared_gradients
        importance: FloatArray = np.einsum("ij,ij,ij->i", self.weights, self.weights, squares)
        return importance
