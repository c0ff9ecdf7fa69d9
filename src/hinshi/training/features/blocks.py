"""Dense blocks, which give each key of one attribute a vector. An unknown key gets zeros."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from hinshi.training.arrays import Floats, Integers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS, concatenated_ranges
from hinshi.training.data.vectors import Vectors
from hinshi.training.features.keys import COLUMN_OF, Keys, attributes_of, rows_of

# With this norm, a word's vector weighs about as much as all of its tag distributions.
VECTOR_NORM = 2
MIN_SMOOTHING = 1e-6  # It keeps an unknown key's distribution defined.


class VectorBlock:
    """Pretrained word vectors, looked up in lower case."""

    name = "embeddings"
    attribute = "lower"

    def __init__(self, vectors: Vectors, max_words: int, gold_keys: Keys) -> None:
        """Keep the first `max_words` words of the file, and later ones that the treebank has."""
        file_keys = attributes_of(vectors.words)[:, COLUMN_OF["lower"]]
        keys, first_indices = np.unique(file_keys, return_index=True)
        last_index = np.sort(first_indices)[:max_words][-1]
        is_kept = (first_indices <= last_index) | np.isin(keys, gold_keys)
        self.keys = keys[is_kept]
        self.width = vectors.values.shape[1]
        self._table = np.zeros((len(self.keys) + 1, self.width), np.float32)
        self._table[1:] = vectors.values[first_indices[is_kept]]
        norms = np.linalg.norm(self._table, axis=1, keepdims=True)
        self._table *= VECTOR_NORM / np.maximum(norms, 1e-12)

    def values(self, rows: Integers, fold: int) -> Floats:
        return self._table.take(rows, axis=0)


class CountBlock:
    """Smoothed distributions of outcomes, such as the tags that each suffix occurs with.

    The values for a fold are counted on the other folds. Otherwise a rare word's input would give
    away its label, and the network would rely on something that it lacks when tagging.
    """

    def __init__(
        self,
        name: str,
        attribute: str,
        keys: Keys,
        width: int,
        smoothing: float,
        distributions: int = 1,
    ) -> None:
        """A row holds several `distributions` of equal size, in `width` columns altogether."""
        self.name = name
        self.attribute = attribute
        self.keys = keys
        self.width = width
        self._smoothing = np.float32(max(smoothing, MIN_SMOOTHING))
        self._distributions = distributions
        self._shape = (len(keys) + 1, width)
        self._total_counts = csr_matrix(self._shape, dtype=np.float32)
        self._fold_counts = [self._total_counts] * (FOLDS + 1)

    def count(self, keys: Keys, columns: Integers, folds: NDArray[np.integer]) -> None:
        """Add observations. Each has a key, the column of its outcome, and a fold."""
        rows = rows_of(self.keys, keys)
        for fold in np.unique(folds):
            is_counted = (folds == fold) & (rows > 0)
            ones = np.ones(is_counted.sum(), np.float32)
            counts = csr_matrix((ones, (rows[is_counted], columns[is_counted])), self._shape)
            self._total_counts = self._total_counts + counts
            if fold != ALL_FOLDS:
                self._fold_counts[fold] = self._fold_counts[fold] + counts

    def values(self, rows: Integers, fold: int) -> Floats:
        counts = _dense_rows(self._total_counts, rows) - _dense_rows(self._fold_counts[fold], rows)
        outcomes = self.width // self._distributions
        counts = counts.reshape(len(rows), self._distributions, outcomes)
        uniform = np.float32(1 / outcomes)
        totals = counts.sum(axis=2, keepdims=True) + self._smoothing
        counts += self._smoothing * uniform
        # Square roots give every distribution unit norm, and boost rare outcomes.
        roots = np.sqrt(counts / totals) - np.sqrt(uniform)
        return np.asarray(roots.reshape(len(rows), self.width))


DenseBlock = VectorBlock | CountBlock


def _dense_rows(matrix: csr_matrix, rows: Integers) -> Floats:
    """Return `matrix[rows].toarray()` without SciPy's checks, which are slow for a small batch."""
    starts = matrix.indptr[rows].astype(np.int64)
    sizes = matrix.indptr[rows + 1] - starts
    entries = concatenated_ranges(starts, sizes)
    entry_rows = np.repeat(np.arange(len(rows)), sizes)
    dense = np.zeros((len(rows), matrix.shape[1]), np.float32)
    dense[entry_rows, matrix.indices[entries]] = matrix.data[entries]
    return dense
