"""Tagging with the float network, by the same steps as the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hinshi.corpus import Sentence
from hinshi.errors import HinshiError
from hinshi.training.examples import LONGEST_EXAMPLE, grouped
from hinshi.training.keys import REACH
from hinshi.training.labels import COLUMNS, NO_PAIR, TagSet, foreign_tags
from hinshi.training.network import Network
from hinshi.training.support import best_tags

GLANCE, FIRST_LOOK, SECOND_LOOK = range(3)


class Prediction(NamedTuple):
    pairs: NDArray[np.int64]
    scores: Tensor
    looks: NDArray[np.int64]  # the closest that each word got


@torch.no_grad()
def predict(network: Network, sentences: Sequence[Sequence[str]]) -> Prediction:
    """For all the words of the sentences, end to end."""
    network.eval()
    pieces = [
        sentence[start : start + LONGEST_EXAMPLE]
        for sentence in sentences
        for start in range(0, len(sentence), LONGEST_EXAMPLE)
    ]
    groups = grouped(range(len(pieces)), [len(piece) for piece in pieces], 2048)
    batches = [_predict_batch(network, [pieces[index] for index in group]) for group in groups]
    pairs, scores, looks = zip(*batches, strict=True)
    return Prediction(np.concatenate(pairs), torch.cat(scores), np.concatenate(looks))


def _predict_batch(network: Network, sentences: list[Sequence[str]]) -> Prediction:
    encoder, tags, settings = network.encoder, network.tags, network.settings
    inputs = encoder.encode(sentences)
    pairs = np.full(len(inputs.windows), NO_PAIR)
    encoder.set_features(inputs, pairs)
    scores = network(inputs)

    final, looks = scores.first.clone(), np.full(len(pairs), FIRST_LOOK)
    final[scores.second_words], looks[scores.second_words.numpy()] = scores.second, SECOND_LOOK
    if settings.first_margin is not None:
        support = scores.support[:, None]
        sure = ~network.is_unsure(scores.glance, settings.first_margin - support)
        glance = scores.glance.scatter_add(
            1, best_tags(scores.glance, tags.sizes), support.expand(-1, 2)
        )
        final[sure], looks[sure.numpy()] = glance[sure], GLANCE

    # Each round settles at least one more word from the left, and most settle at once. The end
    # is what greedy decoding gives, without a step for every word.
    total, pairs = final.clone(), tags.pair_scores(final).argmax(1).numpy()
    words = np.arange(len(pairs) if encoder.templates.need_history.any() else 0)
    while len(words):
        encoder.set_features(inputs, pairs, words)
        total[words] = final[words] + network.sparse_scores(inputs)[1]
        better = tags.pair_scores(total[words]).argmax(1).numpy()
        changed = np.zeros(len(pairs) + 1, bool)
        changed[words + 1] = better != pairs[words]
        pairs[words] = better
        words = np.flatnonzero(changed[inputs.windows[:, :REACH]].any(1))
    return Prediction(pairs, total, looks)


class DevSet:
    """Gold sentences to choose by. A tag that the model lacks counts as a mistake."""

    def __init__(self, sentences: Sequence[Sentence], tags: TagSet, known: Container[str]) -> None:
        self.forms = [sentence.forms for sentence in sentences]
        self._is_unknown = np.array([form not in known for forms in self.forms for form in forms])
        names = [pair for s in sentences for pair in zip(s.upos, s.xpos, strict=True)]
        self._given = np.array([[bool(upos), bool(xpos)] for upos, xpos in names]) & ~tags.lacks
        self._gold = np.array(
            [[tags.numbers[c].get(pair[c] or "", -1) for c in (0, 1)] for pair in names]
        )
        self._pairs = tags.pairs
        source = sentences[0].source or "the dev set"
        if not self._given.any():
            raise HinshiError(f"{source} lacks the kind of tags, UPOS or XPOS, that training has")
        # One column of the same tags is enough to choose by.
        faults = [
            foreign_tags(Counter(pair[column] for pair in names), tags.numbers[column], name)
            for column, name in enumerate(COLUMNS)
            if self._given[:, column].any()
        ]
        if all(faults):
            raise HinshiError(f"{source} and the training data differ in their {faults[0]}")

    def accuracy(self, pairs: NDArray[np.int64]) -> dict[str, float]:
        """Percentages by column, as "upos", and for unknown words, as "upos_unknown"."""
        right = self._pairs[pairs] == self._gold
        return {
            name + suffix: round(100 * float(right[words, column].mean()), 3)
            for suffix, among in (("", True), ("_unknown", self._is_unknown))
            for column, name in enumerate(COLUMNS)
            if (words := self._given[:, column] & among).any()
        }

    def is_right(self, pairs: NDArray[np.int64]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which words have any gold tag, and which have no wrong one."""
        return self._given.any(1), ((self._pairs[pairs] == self._gold) | ~self._given).all(1)
