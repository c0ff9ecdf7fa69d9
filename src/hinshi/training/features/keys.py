"""Keys, which are the engine's 32-bit hashes of word attributes and sparse features."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Integers, to_tensors
from hinshi.training.network.batch import REACH
from hinshi.training.settings.groups import MAX_TEMPLATE_PARTS, parse_template

Keys = NDArray[np.uint32]

NO_KEYS: Keys = np.zeros(0, np.uint32)
# Each attribute's column in the result of `attributes_of`.
COLUMN_OF = {name: column for column, name in enumerate(_native.ATTRIBUTES)}
# These attributes identify the word. The others describe its spelling.
WORD_ATTRIBUTES = ("form", "lower")


def attributes_of(words: Sequence[str], normal_form: _native.NormalForm | None = None) -> Keys:
    """Return [words, attributes]: the key of each attribute, or 0 if the word lacks it."""
    attributes = np.empty((len(words), len(COLUMN_OF)), np.uint32)
    _native.write_attributes(words, normal_form or _native.NormalForm(), attributes)
    return attributes


def rows_of(keys: Keys, wanted: Keys) -> Integers:
    """Return the row of each wanted key in the sorted `keys`, counted from 1, or 0 if absent."""
    if len(keys) == 0:
        return np.zeros(wanted.shape, np.int64)
    indices = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[indices] == wanted, indices + 1, 0)


def windows_of(lengths: Integers) -> Integers:
    """Return [words, 2 * REACH + 1]: the words around each word, in sentences of these lengths.

    Words are counted from 1, and 0 stands for a position outside the sentence.
    """
    ends = np.repeat(np.cumsum(lengths), lengths)[:, None]
    starts = ends - np.repeat(lengths, lengths)[:, None]
    positions = np.arange(len(ends))[:, None] + np.arange(-REACH, REACH + 1)
    return np.where((positions >= starts) & (positions < ends), positions + 1, 0)


def most_frequent(keys: Keys, counts: Integers, *, min_count: int, max_keys: int) -> Keys:
    """Return the most frequent keys, sorted. The counts of a repeated key are added up."""
    distinct, indices = np.unique(keys, return_inverse=True)
    totals = np.bincount(indices, weights=counts, minlength=len(distinct))
    totals[distinct == 0] = 0  # The key 0 stands for no key.
    best = np.argsort(-totals, kind="stable")[:max_keys]
    is_frequent = totals[best] >= max(min_count, 1)
    return np.sort(distinct[best[is_frequent]])


class Templates:
    """Templates such as "tag@-1 lower@0", which make the sparse features of a word in context."""

    def __init__(self, templates: Sequence[str]) -> None:
        # Each row holds an attribute and an offset for each part, padded with -1.
        self.array = np.full((len(templates), 2 * MAX_TEMPLATE_PARTS), -1, np.int32)
        for row, template in zip(self.array, templates, strict=True):
            parts = np.ravel(parse_template(template))
            row[: len(parts)] = parts
        # For each template, whether it reads the tag of an earlier word.
        self.need_history = (self.array[:, ::2] == COLUMN_OF["tag"]).any(axis=1)
        self._tensors = to_tensors({"word.sparse.templates": self.array})

    def __len__(self) -> int:
        return len(self.array)

    def keys(self, attributes: Keys, windows: Integers) -> Keys:
        """Return [windows, templates]: the key of each feature."""
        keys = np.empty((len(windows), len(self)), np.uint32)
        _native.write_features(self._tensors, attributes, windows, keys)
        return keys
