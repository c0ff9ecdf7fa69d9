"""Making the batches of an epoch: shuffled, recased, and with some rare words hidden."""

from __future__ import annotations

import numpy as np
import torch
from numpy.typing import NDArray

from hinshi.training.arrays import Integers
from hinshi.training.data.batching import (
    ALL_FOLDS,
    PlannedBatch,
    choose_batch_words,
    shuffled_batches,
)
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.recasing import Recasing
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import COLUMN_OF, Keys
from hinshi.training.network.batch import ROW_MULTIPLE, Batch, Targets
from hinshi.training.settings import Settings

MAX_GOLD_REPEATS = 20
# In a smaller batch, converting to bfloat16 costs more time than it saves.
MIN_WORDS_FOR_BFLOAT16 = 1024


class BatchSampler:
    """Plans the batches of each epoch, and turns them into tensors."""

    def __init__(
        self,
        corpus: Corpus,
        recasing: Recasing,
        attributes: Keys,
        encoder: Encoder,
        settings: Settings,
    ) -> None:
        """`attributes` has a row for each of `recasing.forms`."""
        self.corpus = corpus
        self.encoder = encoder
        self._recasing = recasing
        self._forms = encoder.look_up(attributes)
        self._hiding_probabilities = _hiding_probabilities(corpus, attributes, settings)

        self._piece_folds = corpus.folds[corpus.pieces.sentence]
        if not encoder.has_folds:
            self._piece_folds[:] = ALL_FOLDS
        self._epoch_pieces = _epoch_pieces(corpus, settings.gold_share)
        epoch_words = int(corpus.pieces.lengths[self._epoch_pieces].sum())
        self.batch_words = choose_batch_words(settings.batch_words, epoch_words, settings.epochs)
        self.pads_for_bfloat16 = self.batch_words >= MIN_WORDS_FOR_BFLOAT16

    def plan_epoch(self, batch_words: int, random: np.random.Generator) -> list[PlannedBatch]:
        lengths = self.corpus.pieces.lengths
        return shuffled_batches(self._epoch_pieces, lengths, self._piece_folds, batch_words, random)

    def make_batch(
        self, planned: PlannedBatch, random: np.random.Generator
    ) -> tuple[Batch, Targets]:
        pieces = self.corpus.pieces.take(planned.piece_indices)
        positions = pieces.positions()
        is_tagged_here = pieces.is_tagged_here()
        lengths = pieces.lengths

        row_multiple = ROW_MULTIPLE if self.pads_for_bfloat16 else 1
        padding = -len(positions) % row_multiple
        if padding:  # The first words are repeated as one more sentence, without labels.
            positions = np.resize(positions, len(positions) + padding)
            is_tagged_here = np.pad(is_tagged_here, (0, padding))
            lengths = np.append(lengths, padding)

        words = self.corpus.words[positions].astype(np.int64)
        is_hidden = random.random(len(words)) < self._hiding_probabilities[words]
        words = self._recasing.apply(words, lengths, random)
        labels = self.corpus.labels(positions)
        batch = self.encoder.make_batch(
            self._forms,
            words,
            lengths,
            pairs=self.corpus.tags.pairs_of(labels.best, labels.is_given),
            fold=planned.fold,
            is_hidden=is_hidden,
            row_multiple=row_multiple,
        )
        labels.probabilities[~is_tagged_here] = 0
        return batch, Targets(torch.from_numpy(labels.tags), torch.from_numpy(labels.probabilities))


def _epoch_pieces(corpus: Corpus, gold_fraction: float) -> Integers:
    """Return the indices of an epoch's pieces. Gold ones repeat, to reach `gold_fraction`."""
    wanted_gold_words = corpus.silver_words * gold_fraction / (1 - gold_fraction)
    gold_repeats = min(max(round(wanted_gold_words / corpus.gold_words), 1), MAX_GOLD_REPEATS)
    is_gold = corpus.pieces.sentence < len(corpus.gold)
    return np.arange(len(is_gold)).repeat(np.where(is_gold, gold_repeats, 1))


def _hiding_probabilities(
    corpus: Corpus, attributes: Keys, settings: Settings
) -> NDArray[np.floating]:
    """Return, for each form, how often the network should be shown only its spelling.

    Rare words are hidden most often, because they are most like the unknown words of new text.
    """
    lowercase_keys = attributes[: len(corpus.forms), COLUMN_OF["lower"]]
    _, lowercase_indices = np.unique(lowercase_keys, return_inverse=True)
    counts = np.bincount(lowercase_indices, weights=corpus.form_counts)[lowercase_indices]
    return settings.word.word_dropout / counts
