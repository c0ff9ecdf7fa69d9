"""Splitting sentences into the pieces that the engine reads, and grouping those into batches."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Integers

# The gold sentences are split into folds. A word's statistics are counted on the other folds.
FOLDS = 10
# The fold of text that is in none of them. Its statistics come from all folds, as in tagging.
ALL_FOLDS = FOLDS

# A document repeats its words, so runs of consecutive sentences stay in one part.
MAX_RUN_SENTENCES = 50
MIN_RUNS_IN_PART = 10

# Small data gets smaller batches, so that an epoch still has this many steps.
MIN_STEPS_IN_EPOCH = 60
# A step costs the same for fewer words than this. Batches are smaller only if the whole run
# would otherwise have too few steps.
SMALL_BATCH_WORDS = 48
MIN_STEPS_IN_RUN = 180


class Pieces(NamedTuple):
    """Sentences, with long ones split into overlapping pieces. Arrays have one item per piece.

    Words [begin, end) are read as if they were a sentence. Only the words [first, stop) take their
    tags from this piece, and the others are context.
    """

    begin: Integers
    end: Integers
    first: Integers
    stop: Integers
    sentence: Integers

    @staticmethod
    def from_lengths(lengths: Integers) -> Pieces:
        """Split sentences of these lengths, whose words are numbered consecutively."""
        max_words = _native.MAX_PIECE_WORDS
        piece_counts = (lengths + max_words - 1) // max_words
        sentence = np.repeat(np.arange(len(lengths)), piece_counts)
        sentence_end = lengths.cumsum()[sentence]
        sentence_start = sentence_end - lengths[sentence]
        index_in_sentence = concatenated_ranges(np.zeros_like(piece_counts), piece_counts)
        first = sentence_start + max_words * index_in_sentence
        stop = np.minimum(first + max_words, sentence_end)
        begin = np.maximum(first - _native.PIECE_OVERLAP, sentence_start)
        end = np.minimum(stop + _native.PIECE_OVERLAP, sentence_end)
        return Pieces(begin, end, first, stop, sentence)

    @property
    def lengths(self) -> Integers:
        return self.end - self.begin

    def take(self, indices: Integers) -> Pieces:
        return Pieces(*(column[indices] for column in self))

    def positions(self) -> Integers:
        """Return the position of each word that the pieces read."""
        return concatenated_ranges(self.begin, self.lengths)

    def is_tagged_here(self) -> NDArray[np.bool_]:
        """Return, for each of those words, whether it takes its tags from its piece."""
        positions = self.positions()
        first = np.repeat(self.first, self.lengths)
        stop = np.repeat(self.stop, self.lengths)
        return (first <= positions) & (positions < stop)


class PlannedBatch(NamedTuple):
    # All its pieces are from one fold, so that each form has a single input in the batch.
    fold: int
    piece_indices: Integers


def concatenated_ranges(starts: Integers, sizes: Integers) -> Integers:
    """Concatenate ranges: the starts [10, 20] and sizes [2, 3] give [10, 11, 20, 21, 22]."""
    shifts: Integers = np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return shifts + np.arange(len(shifts))


def assign_parts(sentence_count: int, part_count: int) -> list[int]:
    """Return a part for each sentence. The parts take turns to get a run of sentences."""
    run_length = sentence_count // (MIN_RUNS_IN_PART * part_count)
    run_length = min(max(run_length, 1), MAX_RUN_SENTENCES)
    return [index // run_length % part_count for index in range(sentence_count)]


def group_by_words(indices: Integers, lengths: Integers, group_words: int) -> list[Integers]:
    """Split the indices of sentences into consecutive groups of about `group_words` words."""
    groups = (lengths[indices].cumsum() - 1) // group_words
    return np.split(indices, np.flatnonzero(np.diff(groups)) + 1)


def choose_batch_words(max_words: int, epoch_words: int, epochs: int) -> int:
    """Return the size of a batch: `max_words`, or less if there would be too few steps."""
    min_words = min(SMALL_BATCH_WORDS, epoch_words * epochs // MIN_STEPS_IN_RUN)
    batch_words = max(epoch_words // MIN_STEPS_IN_EPOCH, min_words, 1)
    return min(batch_words, max_words)


def shuffled_batches(
    indices: Integers,
    lengths: Integers,
    folds: Integers,
    batch_words: int,
    random: np.random.Generator,
) -> list[PlannedBatch]:
    """Group the pieces with these indices into the batches of one epoch."""
    shuffled = random.permutation(indices)
    batches = []
    for fold in np.unique(folds).tolist():
        in_fold = shuffled[folds[shuffled] == fold]
        for group in group_by_words(in_fold, lengths, batch_words):
            batches.append(PlannedBatch(fold, group))
    return [batches[index] for index in random.permutation(len(batches))]
