"""The paper's dense blocks: what a whole corpus says about each word."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from hinshi import _native
from hinshi.corpus import Sentence
from hinshi.training.examples import ALL_FOLDS, FOLDS, Example
from hinshi.training.keys import COLUMN_OF, Keys, Rows, attributes_of, most_frequent, rows_of
from hinshi.training.labels import NO_PAIR, Labels, TagSet
from hinshi.training.presets import AFFIXES
from hinshi.training.vectors import Vectors

TAG_ATTRIBUTES = ("form", "lower", *AFFIXES, "shape")
# Each block has a column for this many of its commonest values, and one for all others.
TAG_COLUMNS = 127
SUPERTAG_COLUMNS = 255
NEIGHBOUR_COLUMNS = 500
AMBIGUITY_THRESHOLD = 0.4
SENTENCES_IN_CHUNK = 50_000


class Source(Protocol):
    """Dense values for each key of one attribute. A word without a key here gets zeros."""

    block: str
    attribute: str
    keys: Keys
    width: int

    def values(self, rows: Rows, fold: int) -> NDArray[np.float32]: ...


class Embeddings:
    block, attribute = "embeddings", "lower"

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

    def values(self, rows: Rows, fold: int) -> NDArray[np.float32]:
        return self._table[rows]


class Distributions:
    """Smoothed distributions, counted for each fold from the other folds alone.

    Otherwise a rare word's input would give its label away, and the network would learn to rely
    on what it will not have when tagging.
    """

    def __init__(
        self, block: str, attribute: str, keys: Keys, width: int, smoothing: float, parts: int = 1
    ) -> None:
        self.block, self.attribute, self.keys, self.width = block, attribute, keys, width
        self._smoothing, self._parts = smoothing, parts
        self._shape = (len(keys) + 1, width)
        self._total = csr_matrix(self._shape, dtype=np.float32)
        self._of_fold = [self._total] * (FOLDS + 1)

    def count(self, keys: Keys, columns: Rows, folds: Rows) -> None:
        rows = rows_of(self.keys, keys)
        for fold in np.unique(folds):
            kept = (folds == fold) & (rows > 0)
            ones = np.ones(kept.sum(), np.float32)
            counts = csr_matrix((ones, (rows[kept], columns[kept])), self._shape)
            self._total = self._total + counts
            if fold != ALL_FOLDS:
                self._of_fold[fold] = self._of_fold[fold] + counts

    def values(self, rows: Rows, fold: int) -> NDArray[np.float32]:
        counts = _dense_rows(self._total, rows) - _dense_rows(self._of_fold[fold], rows)
        counts = counts.reshape(len(rows), self._parts, self.width // self._parts)
        uniform = np.float32(1 / counts.shape[2])
        totals = counts.sum(2, keepdims=True) + np.float32(max(self._smoothing, 1e-6))
        counts += np.float32(max(self._smoothing, 1e-6)) * uniform
        # Roots give every distribution the same length, and let rare outcomes show.
        roots = np.sqrt(counts / totals) - np.sqrt(uniform)
        return np.asarray(roots.reshape(len(rows), self.width))


class Words:
    """Every word of some sentences, end to end."""

    def __init__(self, sentences: Sequence[Sequence[str]], folds: Sequence[int]) -> None:
        self.lengths = [len(sentence) for sentence in sentences]
        numbers: dict[str, int] = {}
        words = chain.from_iterable(sentences)
        self._types: Rows = np.array(
            [numbers.setdefault(word, len(numbers)) for word in words], np.int64
        )
        self._attributes: Keys = attributes_of(list(numbers))
        self.folds = np.repeat(folds, self.lengths)

    def keys(self, attribute: str) -> Keys:
        keys: Keys = self._attributes[self._types, COLUMN_OF[attribute]]
        return keys


class Tagged:
    """The words of the treebank with their pairs of tags."""

    def __init__(self, examples: Sequence[Example], folds: Sequence[int], tags: TagSet) -> None:
        self.words = Words([example.forms for example in examples], folds)
        labels = Labels.unpack(b"".join(example.labels for example in examples))
        self.pairs, self.tags, self.given = (
            tags.best_pairs(labels),
            labels.best.copy(),
            labels.given,
        )


def tag_distributions(tagged: Tagged, smoothing: float) -> list[Source]:
    # The finer column decides, and a word that lacks it counts for its other tag.
    outcomes = np.where(tagged.given[:, 1], -1 - tagged.tags[:, 1], tagged.tags[:, 0])
    given = tagged.given.any(1)
    columns, width = _columns(outcomes[given], TAG_COLUMNS)
    sources: list[Source] = []
    for attribute in TAG_ATTRIBUTES:
        keys = tagged.words.keys(attribute)[given]
        source = Distributions("tags", attribute, np.unique(keys[keys != 0]), width, smoothing)
        source.count(keys, columns, tagged.words.folds[given])
        sources.append(source)
    return sources


def supertag_distributions(
    sentences: Sequence[Sentence], words: Words, smoothing: float
) -> Source | None:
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
    source = Distributions("supertags", "lower", np.unique(keys), 2 * width, smoothing, parts=2)
    source.count(keys[dependents], columns, words.folds[dependents])
    source.count(keys[heads[has_head]], width + columns[has_head], words.folds[heads[has_head]])
    return source


def neighbour_distributions(
    words: Words, text: Iterable[list[str]], most_words: int, smoothing: float
) -> Source:
    """The words to the left and to the right, in the treebank and in unlabelled text."""
    chunks = [(words.keys("lower"), words.lengths, words.folds)]
    sentences = iter(text)
    while chunk := list(islice(sentences, SENTENCES_IN_CHUNK)):
        more = Words(chunk, [ALL_FOLDS] * len(chunk))
        chunks.append((more.keys("lower"), more.lengths, more.folds.astype(np.int8)))
    tallies = [np.unique(keys, return_counts=True) for keys, _, _ in chunks]
    keys, counts = (np.concatenate(each) for each in zip(*tallies, strict=True))
    commonest = most_frequent(keys, counts, 1, NEIGHBOUR_COLUMNS)
    known = np.union1d(tallies[0][0], most_frequent(keys, counts, 2, most_words))

    side = len(commonest) + 2  # also any other word, and the sentence's end
    source = Distributions("neighbours", "lower", known, 2 * side, smoothing, parts=2)
    for keys, lengths, folds in chunks:
        columns, ends = rows_of(commonest, keys), np.cumsum(lengths)
        left, right = np.roll(columns, 1), np.roll(columns, -1)
        left[ends - lengths] = right[ends - 1] = side - 1
        source.count(keys, left, folds)
        source.count(keys, side + right, folds)
    return source


def ambiguity_classes(tagged: Tagged) -> tuple[Keys, Keys]:
    """Forms, and for each fold their classes: the pairs that have a large share of their uses."""
    given = tagged.pairs != NO_PAIR
    keys, rows = np.unique(tagged.words.keys("form")[given], return_inverse=True)
    pairs, folds = tagged.pairs[given], tagged.words.folds[given]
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


def _columns(outcomes: Rows, most: int) -> tuple[Rows, int]:
    _, places, counts = np.unique(outcomes, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return np.minimum(ranks, most)[places], min(len(counts), most + 1)


def _dense_rows(matrix: csr_matrix, rows: Rows) -> NDArray[np.float32]:
    """`matrix[rows].toarray()`, whose checks take longer than a batch's few rows do."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    owners = np.repeat(np.arange(len(rows)), sizes)
    cells = np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners]
    dense = np.zeros((len(rows), matrix.shape[1]), np.float32)
    dense[owners, matrix.indices[cells]] = matrix.data[cells]
    return dense
