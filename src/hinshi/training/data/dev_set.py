"""Gold sentences to choose an epoch by, and to calibrate confidences on."""

from __future__ import annotations

from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Numbers
from hinshi.training.data.labels import foreign_tags
from hinshi.training.data.treebanks import columns_of, tag_uses
from hinshi.training.tags import SCORED_COLUMNS, TagSet

UNKNOWN_TAG = -1


class DevSet:
    """A tag that the model lacks counts as a mistake."""

    def __init__(self, sentences: Sequence[Sentence], tags: TagSet, known: Container[str]) -> None:
        self.forms, self._tags = [sentence.forms for sentence in sentences], tags
        self._is_unknown = np.array([form not in known for forms in self.forms for form in forms])
        words = [word for each in sentences for word in zip(*columns_of(each), strict=True)]
        self._is_given = np.array([list(map(bool, word)) for word in words]) & ~tags.lacks
        self._gold = np.array(
            [
                [tags.numbers[c].get(tag or "", UNKNOWN_TAG) for c, tag in enumerate(w)]
                for w in words
            ]
        )
        faults = [
            foreign_tags(tag_uses(sentences, name), tags.numbers[column], name)
            for column, name in enumerate(TAGSETS[:SCORED_COLUMNS])
            if self._is_given[:, column].any()
        ]
        source = sentences[0].source or "the dev set"
        if not faults:
            raise HinshiError(f"{source} lacks the kind of tags, UPOS or XPOS, that training has")
        if all(faults):  # One column of the same tags is enough to choose by.
            raise HinshiError(f"{source} and the training data differ in their {faults[0]}")

    def accuracy(self, analyses: Numbers) -> dict[str, float]:
        """Percentages by column, as "upos", and for unknown words, as "upos_unknown"."""
        is_right = self._tags.analyses[analyses] == self._gold
        return {
            name + suffix: round(100 * float(is_right[words, column].mean()), 3)
            for suffix, among in (("", True), ("_unknown", self._is_unknown))
            for column, name in enumerate(TAGSETS)
            if (words := self._is_given[:, column] & among).any()
        }

    def has_right_pair(self, analyses: Numbers) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which words have any gold tag, and which have no wrong class."""
        tags, is_given = self._tags, self._is_given[:, :SCORED_COLUMNS]
        is_same = tags.classes_of(tags.analyses[analyses]) == tags.classes_of(self._gold)
        is_same &= self._gold[:, :SCORED_COLUMNS] != UNKNOWN_TAG
        return is_given.any(1), (is_same | ~is_given).all(1)
