"""From words to the network's batches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Numbers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS
from hinshi.training.features.keys import (
    COLUMN_OF,
    NO_KEYS,
    WORD_ATTRIBUTES,
    Keys,
    Templates,
    rows_of,
    windows_of,
)
from hinshi.training.features.statistics import Block
from hinshi.training.network.batch import Batch, InputSizes, PartInputs, PartSizes
from hinshi.training.tags import NO_PAIR


@dataclass
class Part:
    """What makes up a stretch of a word's embedding."""

    units: int
    blocks: list[Block] = field(default_factory=list)
    learned: dict[str, Keys] = field(default_factory=dict)

    def first_rows(self) -> dict[str, int]:
        """Where each attribute's learned rows start, in one table whose row 0 is zeros."""
        sizes = [len(keys) for keys in self.learned.values()]
        return dict(zip(self.learned, np.cumsum([1, *sizes]).tolist(), strict=False))

    def sizes(self) -> PartSizes:
        return PartSizes(
            self.units,
            [block.width for block in self.blocks],
            [block.name == "embeddings" for block in self.blocks],
            sum(map(len, self.learned.values())),
            list(self.learned).index("lower") if "lower" in self.learned else None,
        )


class Forms(NamedTuple):
    """Distinct forms, each looked up once in every table."""

    attributes: Keys  # [forms, attributes]
    rows: NDArray[np.int32]  # [forms, tables]


@dataclass
class Encoder:
    parts: list[Part]
    templates: Templates
    feature_keys: Keys = field(default_factory=lambda: NO_KEYS)
    ambiguous_forms: Keys = field(default_factory=lambda: NO_KEYS)
    ambiguity_classes: Keys = field(default_factory=lambda: NO_KEYS.reshape(FOLDS + 1, 0))
    direct_keys: Keys = field(default_factory=lambda: NO_KEYS)
    normal_form: _native.NormalForm = field(default_factory=_native.NormalForm)

    @property
    def blocks(self) -> list[Block]:
        return [block for part in self.parts for block in part.blocks]

    @property
    def has_folds(self) -> bool:
        """Whether any input is counted from the treebank."""
        return len(self.templates) > 0 or any(each.name != "embeddings" for each in self.blocks)

    def sizes(self) -> InputSizes:
        parts = [part.sizes() for part in self.parts]
        return InputSizes(parts, len(self.direct_keys), len(self.feature_keys))

    def look_up(self, attributes: Keys) -> Forms:
        tables = list(self._tables())
        rows = np.empty((len(attributes), len(tables)), np.int32)
        for column, (attribute, keys, first) in enumerate(tables):
            found = rows_of(keys, attributes[:, COLUMN_OF[attribute]])
            rows[:, column] = np.where(found > 0, found + first - 1, 0)
        return Forms(attributes, rows)

    def batch(
        self,
        forms: Forms,
        words: Numbers,
        lengths: Numbers,
        pairs: Numbers,
        fold: int = ALL_FOLDS,
        is_hidden: NDArray[np.bool_] | None = None,
        multiple: int = 1,
    ) -> Batch:
        """`words` are places in `forms`, and `pairs` their tag history. The network knows a word
        that `is_hidden` by its spelling alone. The forms are padded to a `multiple`."""
        codes = 2 * words if is_hidden is None else 2 * words + is_hidden
        distinct, numbers = np.unique(codes, return_inverse=True)
        rows = np.zeros(((len(distinct) // multiple + 1) * multiple, forms.rows.shape[1]), np.int64)
        rows[1 : 1 + len(distinct)] = forms.rows.take(distinct // 2, 0)
        names_word = [attribute in WORD_ATTRIBUTES for attribute, _, _ in self._tables()]
        rows[np.ix_(1 + np.flatnonzero(distinct % 2), np.flatnonzero(names_word))] = 0
        parts, rest = [], rows[:, 1:]
        for part in self.parts:
            dense, learned, rest = np.split(
                rest, np.cumsum([len(part.blocks), len(part.learned)]), 1
            )
            values = [
                block.values(own, fold) for block, own in zip(part.blocks, dense.T, strict=True)
            ]
            parts.append(PartInputs(list(map(torch.from_numpy, values)), torch.tensor(learned)))
        windows = windows_of(lengths)
        features = np.zeros((len(words), 0), np.int64)
        if len(self.templates):
            features = self.feature_rows(forms.attributes[words], windows, pairs, fold)
        need_history = self.templates.need_history
        arrays = [rows[:, 0], windows, np.append(0, numbers + 1).take(windows), lengths]
        arrays += [features[:, ~need_history], features[:, need_history]]
        return Batch(parts, *map(torch.from_numpy, arrays))

    def feature_rows(
        self, attributes: Keys, windows: Numbers, pairs: Numbers, fold: int
    ) -> Numbers:
        keys = self.features(attributes, windows, pairs, fold)
        distinct, places = np.unique(keys, return_inverse=True)
        return rows_of(self.feature_keys, distinct)[places].reshape(keys.shape)

    def features(self, attributes: Keys, windows: Numbers, pairs: Numbers, fold: int) -> Keys:
        """`attributes` and `pairs` have a row for each word, and `windows` for those wanted."""
        known = np.pad(attributes, [(1, 0), (0, 0)], constant_values=_native.BOUNDARY_KEY)
        rows = rows_of(self.ambiguous_forms, attributes[:, COLUMN_OF["form"]])
        classes = known[1:, COLUMN_OF["ambiguity"]]
        classes[:] = _native.UNSEEN_KEY
        classes[rows > 0] = self.ambiguity_classes[fold, rows[rows > 0] - 1]
        known[1:, COLUMN_OF["tag"]] = np.where(pairs == NO_PAIR, 0, pairs + _native.FIRST_TAG_KEY)
        return self.templates.keys(known, windows)

    def _tables(self) -> Iterator[tuple[str, Keys, int]]:
        """Each table's attribute, its keys, and the row of its first key."""
        yield "lower", self.direct_keys, 1
        for part in self.parts:
            yield from ((block.attribute, block.keys, 1) for block in part.blocks)
            yield from ((name, part.learned[name], at) for name, at in part.first_rows().items())


def numbered(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Numbers, Numbers]:
    """The distinct forms, each word's place among them, and the sentences' lengths."""
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(word, len(numbers)) for each in sentences for word in each]
    return list(numbers), np.array(words, np.int64), np.array([*map(len, sentences)], np.int64)
