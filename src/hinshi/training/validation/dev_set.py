"""The dev set, on which the best epoch is chosen and confidences are calibrated."""

from __future__ import annotations

from collections.abc import Container, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Integers
from hinshi.training.data.labels import describe_foreign_tags
from hinshi.training.data.tag_set import SCORED_COLUMNS, TagSet
from hinshi.training.data.treebanks import count_tags, tag_columns

# Percentages by column, such as "upos", and on unknown words, such as "upos_unknown".
Accuracy = dict[str, float]

UNKNOWN_TAG = -1


class DevSet:
    """Gold sentences to score predictions on. A tag that the model lacks counts as an error."""

    def __init__(
        self, sentences: Sequence[Sentence], tags: TagSet, vocabulary: Container[str]
    ) -> None:
        self.forms = [sentence.forms for sentence in sentences]
        self._tags = tags
        is_unknown = []
        is_given = []
        gold = []
        for sentence in sentences:
            for form, *word_tags in zip(sentence.forms, *tag_columns(sentence), strict=True):
                is_unknown.append(form not in vocabulary)
                is_given.append([bool(tag) for tag in word_tags])
                columns = zip(tags.indices, word_tags, strict=True)
                gold.append([indices.get(tag or "", UNKNOWN_TAG) for indices, tag in columns])
        self._is_unknown = np.array(is_unknown)  # [words]
        self._is_given = np.array(is_given) & ~tags.is_missing  # [words, columns]
        self._gold = np.array(gold)  # [words, columns]
        self._check_tag_set(sentences)

    @property
    def is_tagged(self) -> NDArray[np.bool_]:
        """For each word, whether it has a gold UPOS or XPOS."""
        return np.asarray(self._is_given[:, :SCORED_COLUMNS].any(axis=1))

    def accuracy(self, analyses: Integers) -> Accuracy:
        """Score a predicted analysis for each word. Columns with no gold tags are left out."""
        is_correct = self._tags.analyses[analyses] == self._gold
        all_words = np.ones_like(self._is_unknown)
        accuracy = {}
        for suffix, is_included in (("", all_words), ("_unknown", self._is_unknown)):
            for column, name in enumerate(TAGSETS):
                is_scored = self._is_given[:, column] & is_included
                if is_scored.any():
                    fraction = float(is_correct[is_scored, column].mean())
                    accuracy[name + suffix] = round(100 * fraction, 3)
        return accuracy

    def has_correct_pair(self, analyses: Integers) -> NDArray[np.bool_]:
        """Return, for each word, whether the predicted classes match all its gold classes."""
        predicted = self._tags.classes_of(self._tags.analyses[analyses])
        is_correct = predicted == self._tags.classes_of(self._gold)
        is_correct &= self._gold[:, :SCORED_COLUMNS] != UNKNOWN_TAG
        is_given = self._is_given[:, :SCORED_COLUMNS]
        return np.asarray((is_correct | ~is_given).all(axis=1))

    def _check_tag_set(self, sentences: Sequence[Sentence]) -> None:
        """Require that the UPOS or the XPOS column has the tag set of the training data."""
        differences = []
        for column, name in enumerate(TAGSETS[:SCORED_COLUMNS]):
            if self._is_given[:, column].any():
                counts = count_tags(sentences, name)
                differences.append(describe_foreign_tags(counts, self._tags.indices[column], name))
        source = sentences[0].source or "the dev set"
        if not differences:
            raise HinshiError(f"{source} lacks the kind of tags, UPOS or XPOS, that training has")
        if all(differences):
            raise HinshiError(f"{source} and the training data differ in their {differences[0]}")


def dev_score(accuracy: Accuracy) -> tuple[float, float]:
    """Return the key that ranks epochs and trials: mean accuracy, then that on unknown words."""
    overall = [accuracy[name] for name in TAGSETS if name in accuracy]
    unknown = [value for name, value in accuracy.items() if name.endswith("_unknown")]
    return fmean(overall or [0]), fmean(unknown or [0])
