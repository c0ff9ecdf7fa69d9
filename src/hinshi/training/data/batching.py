"""Sentences cut into the pieces that the engine reads, and their grouping into batches."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Numbers

FOLDS = 10
# What counts from every fold, as tagging sees it.
ALL_FOLDS = FOLDS
STEPS_IN_SMALL_EPOCH = 60
# A step takes as long for a few words as for this many, so tiny data gets only the steps it needs.
TINY_BATCH, STEPS_IN_TINY_RUN = 48, 180


class Pieces(NamedTuple):
    """Words [begin, end) are read as a sentence, and those in [first, stop) get tags from it."""

    begin: Numbers
    end: Numbers
    first: Numbers
    stop: Numbers
    sentence: Numbers

    @staticmethod
    def of(lengths: Numbers) -> Pieces:
        longest, overlap, ends = _native.MAX_PIECE_WORDS, _native.PIECE_OVERLAP, lengths.cumsum()
        counts = -(-lengths // longest)
        sentence = np.repeat(np.arange(len(lengths)), counts)
        start, end = (ends - lengths)[sentence], ends[sentence]
        first = start + longest * ranges(np.zeros_like(counts), counts)
        stop = np.minimum(first + longest, end)
        read = np.maximum(first - overlap, start), np.minimum(stop + overlap, end)
        return Pieces(*read, first, stop, sentence)

    @property
    def lengths(self) -> Numbers:
        return self.end - self.begin

    def take(self, indexes: Numbers) -> Pieces:
        return Pieces(*(column[indexes] for column in self))

    def places(self) -> tuple[Numbers, NDArray[np.bool_]]:
        """The words that are read, and whether each gets its tags here."""
        places = ranges(self.begin, self.lengths)
        first, stop = (np.repeat(each, self.lengths) for each in (self.first, self.stop))
        return places, (first <= places) & (places < stop)


def ranges(starts: Numbers, sizes: Numbers) -> Numbers:
    """`range(start, start + size)` for each, end to end."""
    shifts: Numbers = np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return shifts + np.arange(len(shifts))


def parts_of(count: int, parts: int) -> list[int]:
    """A part for each of `count` sentences. Runs stay together, as a document repeats its words."""
    run = min(max(count // (10 * parts), 1), 50)
    return [index // run % parts for index in range(count)]


def grouped(indexes: Numbers, lengths: Numbers, words: int) -> list[Numbers]:
    """Consecutive groups of about `words` words."""
    group = (lengths[indexes].cumsum() - 1) // words
    return np.split(indexes, np.flatnonzero(np.diff(group)) + 1)


def batch_size(most: int, words: int, epochs: int) -> int:
    """In words. Small data gets smaller batches, and so enough steps."""
    tiny = min(TINY_BATCH, words * epochs // STEPS_IN_TINY_RUN)
    return min(most, max(words // STEPS_IN_SMALL_EPOCH, tiny, 1))


def shuffled_batches(
    indexes: Numbers, lengths: Numbers, folds: Numbers, words: int, random: np.random.Generator
) -> list[tuple[int, Numbers]]:
    """An epoch's batches, each with its one fold: a word then has one input in a batch."""
    order = random.permutation(indexes)
    batches = [
        (int(fold), group)
        for fold in np.unique(folds)
        for group in grouped(order[folds[order] == fold], lengths, words)
    ]
    return [batches[index] for index in random.permutation(len(batches))]
