"""From sentences to the network's inputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hinshi import _native
from hinshi.training.examples import ALL_FOLDS, FOLDS
from hinshi.training.keys import (
    COLUMN_OF,
    NO_KEYS,
    WORD_ATTRIBUTES,
    Keys,
    Rows,
    Templates,
    attributes_of,
    rows_of,
    windows_of,
)
from hinshi.training.labels import NO_PAIR
from hinshi.training.statistics import Source


@dataclass
class Part:
    """A stretch of a word's values: the sum of its projected sources and its learned rows."""

    width: int
    sources: list[Source] = field(default_factory=list)
    learned: dict[str, Keys] = field(default_factory=dict)

    def first_rows(self) -> dict[str, int]:
        """Where each attribute's learned rows start, in one table whose row 0 is zeros."""
        sizes = [len(keys) for keys in self.learned.values()]
        return dict(zip(self.learned, np.cumsum([1, *sizes]).tolist(), strict=False))

    def encode(self, attributes: Keys, fold: int) -> PartInputs:
        sources = []
        for source in self.sources:
            rows = rows_of(source.keys, attributes[:, COLUMN_OF[source.attribute]])
            sources.append(torch.from_numpy(source.values(rows, fold)))
        learned = np.zeros((len(attributes), len(self.learned)), np.int64)
        for column, (attribute, first) in enumerate(self.first_rows().items()):
            rows = rows_of(self.learned[attribute], attributes[:, COLUMN_OF[attribute]])
            learned[:, column] = np.where(rows > 0, rows + first - 1, 0)
        return PartInputs(sources, learned)


@dataclass
class PartInputs:
    sources: list[Tensor]
    learned: Rows


@dataclass
class Inputs:
    """A batch. Words and their distinct forms are counted from 1, with 0 for the boundary."""

    parts: list[PartInputs]  # a row for each distinct form
    direct: Rows  # for the boundary and each distinct form, its direct rows, 0 for none
    attributes: Keys  # a row for the boundary and each word
    windows: Rows  # for each word, the words around it
    form_windows: Tensor  # the same as distinct forms
    lengths: list[int]
    features: Rows  # for each word, its rows of sparse weights, 0 for none


@dataclass
class Encoder:
    parts: list[Part]
    templates: Templates
    feature_keys: Keys = field(default_factory=lambda: NO_KEYS)
    ambiguous_forms: Keys = field(default_factory=lambda: NO_KEYS)
    ambiguity_classes: Keys = field(default_factory=lambda: NO_KEYS.reshape(FOLDS + 1, 0))
    direct_keys: Keys = field(default_factory=lambda: NO_KEYS)

    def encode(
        self,
        sentences: Sequence[Sequence[str]],
        fold: int = ALL_FOLDS,
        hidden: Callable[[list[str]], NDArray[np.bool_]] | None = None,
    ) -> Inputs:
        """`hidden` picks the forms that the network is to know by their spelling alone."""
        forms, attributes, numbers = self.attributes(sentences, fold)
        visible = attributes[1:].copy()
        if hidden:
            is_hidden = hidden(forms)
            for name in WORD_ATTRIBUTES:
                visible[is_hidden, COLUMN_OF[name]] = 0
        lengths = [len(sentence) for sentence in sentences]
        windows = windows_of(lengths)
        return Inputs(
            [part.encode(visible, fold) for part in self.parts],
            np.insert(rows_of(self.direct_keys, visible[:, COLUMN_OF["lower"]]), 0, 0),
            attributes[numbers],
            windows,
            torch.from_numpy(numbers[windows]),
            lengths,
            np.zeros((len(windows), 0), np.int64),
        )

    def attributes(
        self, sentences: Sequence[Sequence[str]], fold: int
    ) -> tuple[list[str], Keys, Rows]:
        """The distinct forms, their attributes, and each word's form; the boundary comes first."""
        distinct: dict[str, int] = {}
        words = chain.from_iterable(sentences)
        numbers = np.array([0, *[distinct.setdefault(word, len(distinct) + 1) for word in words]])
        attributes = attributes_of(["", *distinct])
        rows = rows_of(self.ambiguous_forms, attributes[:, COLUMN_OF["form"]])
        classes = attributes[:, COLUMN_OF["ambiguity"]]
        classes[:] = _native.UNSEEN_KEY
        classes[rows > 0] = self.ambiguity_classes[fold, rows[rows > 0] - 1]
        attributes[0] = _native.BOUNDARY_KEY
        return list(distinct), attributes, numbers

    def set_features(
        self, inputs: Inputs, history: NDArray[np.integer], words: Rows | slice = slice(None)
    ) -> None:
        """Fills in the sparse features of `words`, given every word's pair of tags."""
        if len(self.templates):
            keys = self.features(inputs.attributes, inputs.windows[words], history)
            distinct, places = np.unique(keys, return_inverse=True)
            inputs.features = rows_of(self.feature_keys, distinct)[places].reshape(keys.shape)

    def features(self, attributes: Keys, windows: Rows, history: NDArray[np.integer]) -> Keys:
        tags = np.where(history == NO_PAIR, 0, history + _native.FIRST_TAG_KEY)
        attributes[1:, COLUMN_OF["tag"]] = tags
        return self.templates.keys(attributes, windows)
