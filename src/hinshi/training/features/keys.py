"""The engine's keys for words and features, and rows found by key."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Numbers, to_tensors
from hinshi.training.network.batch import REACH
from hinshi.training.settings import parse_template

Keys = NDArray[np.uint32]

NO_KEYS: Keys = np.zeros(0, np.uint32)
COLUMN_OF = {name: column for column, name in enumerate(_native.ATTRIBUTES)}
# The attributes that name the word itself; the rest describe its spelling.
WORD_ATTRIBUTES = ("form", "lower")


def attributes_of(words: Sequence[str], normal_form: _native.NormalForm | None = None) -> Keys:
    """A row for each word, with a key for each attribute, or 0 where it has none."""
    attributes = np.empty((len(words), len(COLUMN_OF)), np.uint32)
    _native.write_attributes(words, normal_form or _native.NormalForm(), attributes)
    return attributes


def rows_of(keys: Keys, wanted: Keys) -> Numbers:
    """Places in the sorted `keys`, counted from 1; 0 for a key that is not there."""
    if not len(keys):
        return np.zeros(wanted.shape, np.int64)
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places + 1, 0)


def windows_of(lengths: Numbers) -> Numbers:
    """For each word of some sentences, the numbers of the words around it, counted from 1.

    0 stands for the places beyond a sentence's ends.
    """
    ends = np.repeat(np.cumsum(lengths), lengths)[:, None]
    starts = ends - np.repeat(lengths, lengths)[:, None]
    places = np.arange(len(ends))[:, None] + np.arange(-REACH, REACH + 1)
    return np.where((places >= starts) & (places < ends), places + 1, 0)


def most_frequent(keys: Keys, counts: Numbers, least: int, most: int) -> Keys:
    """Sorted: at most `most` keys whose counts add up to at least `least`."""
    distinct, places = np.unique(keys, return_inverse=True)
    totals = np.bincount(places, counts, len(distinct)) * (distinct != 0)
    best = np.argsort(-totals, kind="stable")[:most]
    return np.sort(distinct[best[totals[best] >= max(least, 1)]])


class Templates:
    """The sparse features of words in their sentences."""

    def __init__(self, templates: Sequence[str]) -> None:
        self.array = np.full((len(templates), 6), -1, np.int32)
        for row, template in zip(self.array, templates, strict=True):
            parts = np.ravel(parse_template(template))
            row[: len(parts)] = parts
        self.need_history = (self.array[:, ::2] == COLUMN_OF["tag"]).any(1)
        self._tensors = to_tensors({"word.sparse.templates": self.array})

    def __len__(self) -> int:
        return len(self.array)

    def keys(self, attributes: Keys, windows: Numbers) -> Keys:
        keys = np.empty((len(windows), len(self)), np.uint32)
        _native.write_features(self._tensors, attributes, windows, keys)
        return keys
