"""Train the logistic regressions that answer the segmenter's questions.

native/segmenting/logistic_classifier.hpp applies them. Their features are 32-bit hashes, or keys.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.regression import SLOTS_PER_ROW, AdaGrad, assign_slots, quantize, sigmoid
from hinshi.training.segmentation.layouts import AnsweredText, Question

EPOCHS = 8
BATCH_SIZE = 128
LEARNING_RATE = 0.15
INITIAL_SUM_OF_SQUARES = 0.1
# Features are dropped at random, so that no example rests on a single rare one.
DROPOUT = 0.2
# Few examples get more epochs, so as to reach this many steps, but at most this many times more.
MIN_STEPS = 300
MAX_EPOCH_FACTOR = 5
# Most examples are soon right by a wide margin. Skipping those saves time.
MIN_ERROR = 1e-3
# A smaller weight hardly changes an answer, and is not stored.
MIN_WEIGHT = 0.02

NO_FEATURE = 0  # the key that pads an example's row
WEIGHT_SCALE = 1024  # as in the engine
MAX_ROWS = 1 << 14  # of the table, at 8 bytes each

# The columns of a row that `_native.segmenter_examples` returns. The rest are the features' keys.
QUESTION_COLUMN = 0
ANSWER_COLUMN = 1
PRIOR_COLUMN = 2
FIRST_KEY_COLUMN = 3


class ClassifierExamples(NamedTuple):
    keys: NDArray[np.uint32]  # [examples, features]
    priors: NDArray[np.int32]  # the log-odds that the engine's rules give; the weights add to them
    answers: NDArray[np.uint32]  # 1 for yes, 0 for no


class FeatureWeights(NamedTuple):
    keys: NDArray[np.uint32]
    values: NDArray[np.float32]


def collect_examples(
    tensors: _native.Tensors, text: AnsweredText, questions: Sequence[Question]
) -> list[ClassifierExamples]:
    """Run the segmenter over a text with the right answers, and record each time that it asks."""
    mask = sum(question.bit for question in questions)
    recorded = _native.segmenter_examples(tensors, bytes(text.utf8), bytes(text.answers), mask)
    table = np.frombuffer(recorded, np.uint32).reshape(-1, _native.SEGMENTER_EXAMPLE_SIZE)
    examples = []
    for question in questions:
        rows = table[table[:, QUESTION_COLUMN] == question]
        if question == Question.JOIN:
            rows = _damp_repeats(rows)
        priors = rows[:, PRIOR_COLUMN].view(np.int32)
        keys = rows[:, FIRST_KEY_COLUMN:]
        examples.append(ClassifierExamples(keys, priors, rows[:, ANSWER_COLUMN]))
    return examples


def _damp_repeats(rows: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Keep √n copies of a row that occurs n times, since unseen tokens behave like rare ones."""
    row_type = f"V{rows.itemsize * rows.shape[1]}"  # Whole rows compare much faster as bytes.
    as_bytes = np.ascontiguousarray(rows).view(row_type).ravel()
    _, first_indices, counts = np.unique(as_bytes, return_index=True, return_counts=True)
    copies = np.sqrt(counts).round().astype(int)
    return rows[np.repeat(first_indices, copies)]


def fit_classifier(
    examples: ClassifierExamples,
    generator: np.random.Generator,
    *,
    extra: Sequence[ClassifierExamples] = (),
    shifted_features: Sequence[int] = (),
    epochs: int = EPOCHS,
    bias: float = 0,
) -> FeatureWeights:
    """Train the classifier of one question.

    Args:
        examples: The examples that are like real text.
        generator: The source of random numbers.
        extra: More sets of examples, in which the answer may be yes more or less often.
        shifted_features: The columns of which each extra set gets a private copy. The copies
            absorb that difference in frequency, and the engine never looks them up.
        epochs: How many passes to make. Extra examples add no steps to them.
        bias: The log-odds by which the classifier should lean towards yes.
    """
    combined = _concatenate([examples, *extra])
    table = combined.keys
    table = table[:, table.any(axis=0)]  # Most questions use only some of the columns.
    table = np.hstack([table, _private_features(examples, extra, shifted_features)])
    # The weights make up for lowered priors, and so lean towards yes when they meet the real ones.
    priors = combined.priors.astype(np.float32) - bias
    answers = combined.answers.astype(np.float32)

    keys, inverse = np.unique(table, return_inverse=True)
    features = inverse.reshape(table.shape)  # indices of `keys` and `weights`
    is_present = table != NO_FEATURE
    weights = np.zeros(len(keys), np.float32)
    average = weights.copy()
    optimizer = AdaGrad(weights, LEARNING_RATE, initial_sum=INITIAL_SUM_OF_SQUARES)
    for epoch in range(1, _epoch_count(epochs, len(examples.answers), len(answers)) + 1):
        order = generator.permutation(len(answers))
        for start in range(0, len(order), BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            indices = features[batch]
            is_active = generator.random(indices.shape, np.float32) >= DROPOUT
            is_active &= is_present[batch]
            sums = np.where(is_active, weights[indices], 0).sum(axis=1)
            errors = sigmoid(priors[batch] + sums / (1 - DROPOUT)) - answers[batch]

            is_active[np.abs(errors) <= MIN_ERROR] = False
            rows, columns = is_active.nonzero()
            optimizer.sparse_step(indices[rows, columns], errors[rows])
        # An average in which later epochs count more is less noisy than the last epoch alone.
        average += (weights - average) * np.float32(2 / (epoch + 1))
    is_kept = np.abs(average) > MIN_WEIGHT
    return FeatureWeights(keys[is_kept], average[is_kept])


def _concatenate(sets: Sequence[ClassifierExamples]) -> ClassifierExamples:
    return ClassifierExamples(
        keys=np.concatenate([examples.keys for examples in sets]),
        priors=np.concatenate([examples.priors for examples in sets]),
        answers=np.concatenate([examples.answers for examples in sets]),
    )


def _private_features(
    examples: ClassifierExamples, extra: Sequence[ClassifierExamples], columns: Sequence[int]
) -> NDArray[np.uint32]:
    """Copy some columns of each extra set, with keys of its own. The main set gets only padding."""
    copies = [np.full((len(examples.answers), len(columns)), NO_FEATURE, np.uint32)]
    for index, extra_examples in enumerate(extra):
        odd_factor = np.uint32(3 + 2 * index)  # An odd factor keeps different keys different.
        copies.append(extra_examples.keys[:, columns] * odd_factor)
    return np.concatenate(copies)


def _epoch_count(epochs: int, main_count: int, total_count: int) -> int:
    """Return how many passes to make over all examples, the extra ones included."""
    min_examples_seen = min(MIN_STEPS * BATCH_SIZE, MAX_EPOCH_FACTOR * epochs * total_count)
    examples_seen = max(epochs * main_count, min_examples_seen)
    return round(examples_seen / max(total_count, 1))


def pack_weights(classifiers: Sequence[FeatureWeights]) -> NDArray[np.uint16]:
    """Put the weights of all classifiers into one hash table.

    A key's low bits choose its row. A slot holds the key's high 16 bits, and then its weight.
    """
    keys = np.concatenate([classifier.keys for classifier in classifiers])
    values = np.concatenate([classifier.values for classifier in classifiers])
    row_count = min(1 << len(keys).bit_length(), MAX_ROWS)
    kept, slots = assign_slots(keys % row_count, importance=np.abs(values))
    table = np.zeros((row_count * SLOTS_PER_ROW, 2), np.uint16)
    table[slots, 0] = keys[kept] >> 16
    table[slots, 1] = quantize(values[kept], WEIGHT_SCALE, np.int16).view(np.uint16)
    return table.reshape(row_count, -1)
