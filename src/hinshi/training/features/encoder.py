"""Turning words into the network's input tensors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Integers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS
from hinshi.training.data.tag_set import NO_PAIR
from hinshi.training.features.blocks import DenseBlock
from hinshi.training.features.keys import (
    COLUMN_OF,
    NO_KEYS,
    WORD_ATTRIBUTES,
    Keys,
    Templates,
    rows_of,
    windows_of,
)
from hinshi.training.network.batch import Batch, InputSizes, PartInputs, PartSizes


@dataclass
class Part:
    """The inputs of one slice of a word's embedding, which has a lexical and a spelling part."""

    units: int
    blocks: list[DenseBlock] = field(default_factory=list)
    # For each attribute, the keys that have a learned row.
    learned: dict[str, Keys] = field(default_factory=dict)

    def first_rows(self) -> dict[str, int]:
        """Return where each attribute's learned rows start in the part's one table."""
        first_rows = {}
        row = 1  # Row 0 is all zeros.
        for attribute, keys in self.learned.items():
            first_rows[attribute] = row
            row += len(keys)
        return first_rows

    def sizes(self) -> PartSizes:
        return PartSizes(
            units=self.units,
            dense=[block.width for block in self.blocks],
            is_vector=[block.name == "embeddings" for block in self.blocks],
            learned_rows=sum(len(keys) for keys in self.learned.values()),
            lower_column=list(self.learned).index("lower") if "lower" in self.learned else None,
        )


class LookedUpForms(NamedTuple):
    """Distinct forms, each with its row in every table."""

    attributes: Keys  # [forms, attributes]
    rows: NDArray[np.int32]  # [forms, tables]


class _KeyTable(NamedTuple):
    attribute: str
    keys: Keys
    first_row: int


@dataclass
class Encoder:
    """The keys of all the network's tables, with which words are encoded as batches."""

    parts: list[Part]
    templates: Templates
    feature_keys: Keys = field(default_factory=lambda: NO_KEYS)
    ambiguous_forms: Keys = field(default_factory=lambda: NO_KEYS)
    # [FOLDS + 1, ambiguous forms]
    ambiguity_classes: Keys = field(default_factory=lambda: NO_KEYS.reshape(FOLDS + 1, 0))
    direct_keys: Keys = field(default_factory=lambda: NO_KEYS)
    normal_form: _native.NormalForm = field(default_factory=_native.NormalForm)

    @property
    def blocks(self) -> list[DenseBlock]:
        return [block for part in self.parts for block in part.blocks]

    @property
    def has_folds(self) -> bool:
        """Whether any input is counted on the treebank, and so differs from fold to fold."""
        return len(self.templates) > 0 or any(block.name != "embeddings" for block in self.blocks)

    def sizes(self) -> InputSizes:
        return InputSizes(
            parts=[part.sizes() for part in self.parts],
            direct_rows=len(self.direct_keys),
            sparse_rows=len(self.feature_keys),
        )

    def look_up(self, attributes: Keys) -> LookedUpForms:
        """Find each form in every table, once for the whole run."""
        tables = list(self._tables())
        rows = np.empty((len(attributes), len(tables)), np.int32)
        for column, table in enumerate(tables):
            found = rows_of(table.keys, attributes[:, COLUMN_OF[table.attribute]])
            rows[:, column] = np.where(found > 0, table.first_row + found - 1, 0)
        return LookedUpForms(attributes, rows)

    def make_batch(
        self,
        forms: LookedUpForms,
        words: Integers,
        lengths: Integers,
        pairs: Integers,
        *,
        fold: int = ALL_FOLDS,
        is_hidden: NDArray[np.bool_] | None = None,
        row_multiple: int = 1,
    ) -> Batch:
        """Encode sentences of these `lengths`.

        `words` are indices into `forms`, and `pairs` are their tags, for the tag history. A word
        that `is_hidden` is described by its spelling alone, as if it were unknown. The number of
        distinct forms is padded to a multiple of `row_multiple`.
        """
        if is_hidden is None:
            is_hidden = np.zeros(len(words), bool)
        rows, form_of_word = self._distinct_rows(forms, words, is_hidden, row_multiple)
        windows = windows_of(lengths)
        form_windows = np.append(0, form_of_word).take(windows)
        features = np.zeros((len(words), 0), np.int64)
        if len(self.templates):
            features = self.feature_rows(forms.attributes[words], windows, pairs, fold)
        need_history = self.templates.need_history
        return Batch(
            parts=self._part_inputs(rows[:, 1:], fold),
            direct=torch.from_numpy(rows[:, 0]),
            words=torch.from_numpy(windows),
            forms=torch.from_numpy(form_windows),
            lengths=torch.from_numpy(lengths),
            features=torch.from_numpy(features[:, ~need_history]),
            history=torch.from_numpy(features[:, need_history]),
        )

    def feature_rows(
        self, attributes: Keys, windows: Integers, pairs: Integers, fold: int
    ) -> Integers:
        """Like `features`, but return each feature's row in the table of sparse weights."""
        keys = self.features(attributes, windows, pairs, fold)
        distinct, indices = np.unique(keys, return_inverse=True)
        return rows_of(self.feature_keys, distinct)[indices].reshape(keys.shape)

    def features(self, attributes: Keys, windows: Integers, pairs: Integers, fold: int) -> Keys:
        """Return the keys of the sparse features of each window.

        `attributes` and `pairs` have a row for every word that the windows refer to.
        """
        rows = rows_of(self.ambiguous_forms, attributes[:, COLUMN_OF["form"]])
        is_known = rows > 0
        ambiguity = np.full(len(attributes), _native.UNSEEN_KEY, np.uint32)
        ambiguity[is_known] = self.ambiguity_classes[fold, rows[is_known] - 1]

        # Row 0 stands for the positions outside a sentence.
        table = np.pad(attributes, [(1, 0), (0, 0)], constant_values=_native.BOUNDARY_KEY)
        table[1:, COLUMN_OF["ambiguity"]] = ambiguity
        table[1:, COLUMN_OF["tag"]] = np.where(pairs == NO_PAIR, 0, pairs + _native.FIRST_TAG_KEY)
        return self.templates.keys(table, windows)

    def _distinct_rows(
        self, forms: LookedUpForms, words: Integers, is_hidden: NDArray[np.bool_], row_multiple: int
    ) -> tuple[Integers, Integers]:
        """Return the table rows of a batch's distinct forms, and each word's index among them.

        Index 0 is the sentence boundary. A hidden form counts as another form.
        """
        codes, indices = np.unique(
            np.where(is_hidden, 2 * words + 1, 2 * words), return_inverse=True
        )
        distinct_forms, is_hidden_form = np.divmod(codes, 2)
        padded_count = (len(codes) // row_multiple + 1) * row_multiple
        rows = np.zeros((padded_count, forms.rows.shape[1]), np.int64)
        rows[1 : 1 + len(codes)] = forms.rows.take(distinct_forms, axis=0)

        hidden_forms = 1 + np.flatnonzero(is_hidden_form)
        word_tables = np.flatnonzero(
            [table.attribute in WORD_ATTRIBUTES for table in self._tables()]
        )
        rows[np.ix_(hidden_forms, word_tables)] = 0
        return rows, indices + 1

    def _part_inputs(self, rows: Integers, fold: int) -> list[PartInputs]:
        """Return each part's inputs. `rows` has a column for each of the parts' `_tables`."""
        inputs = []
        column = 0
        for part in self.parts:
            dense = []
            for block in part.blocks:
                dense.append(torch.from_numpy(block.values(rows[:, column], fold)))
                column += 1
            learned = rows[:, column : column + len(part.learned)]
            column += len(part.learned)
            inputs.append(PartInputs(dense, torch.tensor(learned)))
        return inputs

    def _tables(self) -> Iterator[_KeyTable]:
        """Yield the table of direct rows, and then each part's blocks and learned rows."""
        yield _KeyTable("lower", self.direct_keys, first_row=1)
        for part in self.parts:
            for block in part.blocks:
                yield _KeyTable(block.attribute, block.keys, first_row=1)
            for attribute, first_row in part.first_rows().items():
                yield _KeyTable(attribute, part.learned[attribute], first_row)


def index_words(sentences: Sequence[Sequence[str]]) -> tuple[list[str], Integers, Integers]:
    """Return the distinct forms, each word's index among them, and the sentences' lengths."""
    indices: dict[str, int] = {}
    words = [indices.setdefault(form, len(indices)) for sentence in sentences for form in sentence]
    lengths = [len(sentence) for sentence in sentences]
    return list(indices), np.array(words, np.int64), np.array(lengths, np.int64)
