"""The paper's dense blocks: what a whole corpus says about each word."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Numbers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS, ranges
from hinshi.training.data.labels import Labels
from hinshi.training.data.vectors import Vectors
from hinshi.training.features.keys import COLUMN_OF, Keys, attributes_of, most_frequent, rows_of
from hinshi.training.presets import AFFIXES
from hinshi.training.tags import NO_PAIR, TagSet

TAG_ATTRIBUTES = ("form", "lower", *AFFIXES, "shape")
PART_ATTRIBUTES = ("lower", "suffix2", "suffix3", "suffix4")
# Each block has a column for this many of its commonest values, and one for all others.
TAG_COLUMNS = 127
SUPERTAG_COLUMNS = 255
NEIGHBOUR_COLUMNS = 500
AMBIGUITY_THRESHOLD = 0.4
SENTENCES_IN_CHUNK = 20_000


class Embeddings:
    name, attribute = "embeddings", "lower"

    def __init__(self, vectors: Vectors, most_words: int, corpus_keys: Keys) -> None:
        """Keeps the first words of the file, and later ones that the treebank has."""
        keys, first = np.unique(attributes_of(vectors.words)[:, COLUMN_OF["lower"]], True)
        last = np.sort(first)[:most_words][-1]
        kept = (first <= last) | np.isin(keys, corpus_keys)
        self.keys, self.width = keys[kept], vectors.values.shape[1]
        self._table = np.zeros((len(self.keys) + 1, self.width), np.float32)
        self._table[1:] = vectors.values[first[kept]]
        # A length of 2 weighs about as much as all of a word's tag distributions.
        self._table *= 2 / np.maximum(np.linalg.norm(self._table, axis=1, keepdims=True), 1e-12)

    def values(self, rows: Numbers, fold: int) -> NDArray[np.float32]:
        return self._table.take(rows, 0)


class Distributions:
    """Smoothed distributions, counted for each fold from the other folds alone.

    Otherwise a rare word's input would give its label away, and the network would learn to rely
    on what it will not have when tagging.
    """

    def __init__(
        self, name: str, attribute: str, keys: Keys, width: int, smoothing: float, parts: int = 1
    ) -> None:
        self.name, self.attribute, self.keys, self.width = name, attribute, keys, width
        self._smoothing, self._parts = smoothing, parts
        self._shape = (len(keys) + 1, width)
        self._total = csr_matrix(self._shape, dtype=np.float32)
        self._of_fold = [self._total] * (FOLDS + 1)

    def count(self, keys: Keys, columns: Numbers, folds: Numbers) -> None:
        rows = rows_of(self.keys, keys)
        for fold in np.unique(folds):
            kept = (folds == fold) & (rows > 0)
            ones = np.ones(kept.sum(), np.float32)
            counts = csr_matrix((ones, (rows[kept], columns[kept])), self._shape)
            self._total = self._total + counts
            if fold != ALL_FOLDS:
                self._of_fold[fold] = self._of_fold[fold] + counts

    def values(self, rows: Numbers, fold: int) -> NDArray[np.float32]:
        counts = _dense_rows(self._total, rows) - _dense_rows(self._of_fold[fold], rows)
        counts = counts.reshape(len(rows), self._parts, self.width // self._parts)
        uniform = np.float32(1 / counts.shape[2])
        totals = counts.sum(2, keepdims=True) + np.float32(max(self._smoothing, 1e-6))
        counts += np.float32(max(self._smoothing, 1e-6)) * uniform
        # Roots give every distribution the same length, and let rare outcomes show.
        roots = np.sqrt(counts / totals) - np.sqrt(uniform)
        return np.asarray(roots.reshape(len(rows), self.width))


# Dense values for each key of one attribute. A word without a key there gets zeros.
Block = Embeddings | Distributions


class Words(NamedTuple):
    """Every word of some sentences, end to end."""

    attributes: Keys  # [forms, attributes]
    forms: Numbers
    lengths: Numbers
    folds: Numbers  # for each word

    def keys(self, attribute: str) -> Keys:
        keys: Keys = self.attributes[self.forms, COLUMN_OF[attribute]]
        return keys


def tag_distributions(words: Words, labels: Labels, tags: TagSet, smoothing: float) -> list[Block]:
    best, is_given = labels.best, labels.is_given
    # The finer column decides, and a word that lacks it counts for its other tag.
    classes = tags.classes_of(best)
    outcomes = np.where(is_given[:, 1], -1 - classes[:, 1], classes[:, 0])
    places = np.flatnonzero(is_given[:, :2].any(1))
    blocks = _by_attribute(TAG_ATTRIBUTES, words, places, outcomes[places], smoothing)
    for column in tags.head_columns:  # These count each part of a tag, such as `Case=Gen`.
        numbers: dict[str, int] = {}
        parts = [[numbers.setdefault(p, len(numbers)) for p in own] for own in tags.parts(column)]
        places = np.flatnonzero(is_given[:, column])
        of_words = [parts[tag] for tag in best[places, column].tolist()]
        places = np.repeat(places, list(map(len, of_words)))
        if len(places):
            outcomes = np.fromiter(chain.from_iterable(of_words), np.int64)
            blocks += _by_attribute(PART_ATTRIBUTES, words, places, outcomes, smoothing)
    return blocks


def _by_attribute(
    attributes: Sequence[str], words: Words, places: Numbers, outcomes: Numbers, smoothing: float
) -> list[Block]:
    columns, width = _columns(outcomes, TAG_COLUMNS)
    blocks: list[Block] = []
    for attribute in attributes:
        keys = words.keys(attribute)[places]
        block = Distributions("tags", attribute, np.unique(keys[keys != 0]), width, smoothing)
        block.count(keys, columns, words.folds[places])
        blocks.append(block)
    return blocks


def supertag_distributions(
    sentences: Sequence[Sentence], words: Words, smoothing: float
) -> Block | None:
    """The relation and direction towards a word's head, and from its dependents."""
    numbers: dict[tuple[str, int], int] = {}
    arcs: list[int] = []
    start = 0
    for sentence in sentences:
        for at, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
            if head is not None and relation and 0 <= head <= len(sentence.forms):
                direction = head and (1 if head > at else -1)
                kind = numbers.setdefault((relation, direction), len(numbers))
                arcs += (start + at, start + head - 1 if head else -1, kind)
        start += len(sentence.forms)
    if not arcs:
        return None
    dependents, heads, kinds = np.reshape(arcs, (-1, 3)).T
    columns, width = _columns(kinds, SUPERTAG_COLUMNS)
    keys, has_head = words.keys("lower"), heads >= 0
    block = Distributions("supertags", "lower", np.unique(keys), 2 * width, smoothing, parts=2)
    block.count(keys[dependents], columns, words.folds[dependents])
    block.count(keys[heads[has_head]], width + columns[has_head], words.folds[heads[has_head]])
    return block


def neighbour_distributions(
    words: Words, text: Iterable[list[str]], most_words: int, smoothing: float
) -> Block:
    """The words to the left and to the right, in the treebank and in unlabelled text."""
    chunks = [(words.keys("lower"), words.lengths, words.folds)]
    sentences = iter(text)
    while chunk := list(islice(sentences, SENTENCES_IN_CHUNK)):
        keys = attributes_of([*chain.from_iterable(chunk)])[:, COLUMN_OF["lower"]].copy()
        lengths = np.array([len(sentence) for sentence in chunk])
        chunks.append((keys, lengths, np.full(len(keys), ALL_FOLDS, np.int8)))
    tallies = [np.unique(keys, return_counts=True) for keys, _, _ in chunks]
    keys, counts = (np.concatenate(each) for each in zip(*tallies, strict=True))
    commonest = most_frequent(keys, counts, 1, NEIGHBOUR_COLUMNS)
    known = np.union1d(tallies[0][0], most_frequent(keys, counts, 2, most_words))

    side = len(commonest) + 2  # also any other word, and the sentence's end
    block = Distributions("neighbours", "lower", known, 2 * side, smoothing, parts=2)
    for keys, lengths, folds in chunks:
        columns, ends = rows_of(commonest, keys), np.cumsum(lengths)
        left, right = np.roll(columns, 1), np.roll(columns, -1)
        left[ends - lengths] = right[ends - 1] = side - 1
        block.count(keys, left, folds)
        block.count(keys, side + right, folds)
    return block


def ambiguity_classes(words: Words, pairs: Numbers) -> tuple[Keys, Keys]:
    """Forms, and for each fold their classes: the pairs that have a large share of their uses."""
    given = pairs != NO_PAIR
    keys, rows = np.unique(words.keys("form")[given], return_inverse=True)
    pairs, folds = pairs[given], words.folds[given]
    classes = np.full((FOLDS + 1, len(keys)), _native.UNSEEN_KEY, np.uint32)
    for fold in range(FOLDS + 1):
        kept = folds != fold
        totals = np.bincount(rows[kept], minlength=len(keys))
        cells, counts = np.unique(rows[kept] << 16 | pairs[kept], return_counts=True)
        cells = cells[counts >= AMBIGUITY_THRESHOLD * totals[cells >> 16]]
        # At most two pairs reach the threshold, and the cells are sorted.
        is_second = np.diff(cells >> 16, prepend=-1) == 0
        members = np.bincount(cells >> 16, (cells & 0xFFFF) + 1 << 16 * is_second, len(keys))
        classes[fold, totals > 0] = members[totals > 0] + _native.FIRST_TAG_KEY
    return keys, classes


def _columns(outcomes: Numbers, most: int) -> tuple[Numbers, int]:
    _, places, counts = np.unique(outcomes, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks, most)[places], min(len(counts), most + 1)


def _dense_rows(matrix: csr_matrix, rows: Numbers) -> NDArray[np.float32]:
    """`matrix[rows].toarray()`, whose checks take longer than a batch's few rows do."""
    starts = matrix.indptr[rows].astype(np.int64)
    sizes = matrix.indptr[rows + 1] - starts
    owners = np.repeat(np.arange(len(rows)), sizes)
    cells = ranges(starts, sizes)
    dense = np.zeros((len(rows), matrix.shape[1]), np.float32)
    dense[owners, matrix.indices[cells]] = matrix.data[cells]
    return dense
