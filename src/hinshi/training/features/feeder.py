"""An epoch's batches: shuffled, recased, and with rare words hidden."""

from __future__ import annotations

import numpy as np
import torch

from hinshi.training.arrays import Numbers
from hinshi.training.data.batching import ALL_FOLDS, batch_size, shuffled_batches
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.recasing import Recasing
from hinshi.training.features.encoder import Encoder
from hinshi.training.features.keys import COLUMN_OF, Keys
from hinshi.training.network.batch import ROUND_ROWS, Batch, Targets
from hinshi.training.settings import Settings

MOST_GOLD_REPEATS = 20
# In a smaller batch, converting to bfloat16 costs more than its products save.
LEAST_WORDS_FOR_BFLOAT16 = 1024


class Feeder:
    def __init__(
        self,
        corpus: Corpus,
        recasing: Recasing,
        attributes: Keys,
        encoder: Encoder,
        settings: Settings,
    ) -> None:
        self.corpus, self.encoder = corpus, encoder
        self._recasing, self._forms = recasing, encoder.look_up(attributes)
        sentences = corpus.pieces.sentence
        self._folds = (
            corpus.folds[sentences] if encoder.has_folds else np.full_like(sentences, ALL_FOLDS)
        )
        wanted = corpus.silver_words * settings.gold_share / (1 - settings.gold_share)
        repeats = min(max(round(wanted / corpus.gold_words), 1), MOST_GOLD_REPEATS)
        self._epoch = np.arange(len(sentences)).repeat(
            np.where(sentences < len(corpus.gold), repeats, 1)
        )
        epoch_words = int(corpus.pieces.lengths[self._epoch].sum())
        self.batch_words = batch_size(settings.batch_words, epoch_words, settings.epochs)
        self.is_round = self.batch_words >= LEAST_WORDS_FOR_BFLOAT16
        # A word seen once is hidden most often, as it is most like one never seen.
        lower = attributes[: len(corpus.forms), COLUMN_OF["lower"]]
        _, words = np.unique(lower, return_inverse=True)
        uses = np.bincount(words, corpus.counts)[words]
        self._hiding = settings.word.word_dropout / uses

    def plan(self, words: int, random: np.random.Generator) -> list[tuple[int, Numbers]]:
        """For each batch of an epoch, its fold and its pieces of sentences."""
        return shuffled_batches(self._epoch, self.corpus.pieces.lengths, self._folds, words, random)

    def batch(
        self, fold: int, indexes: Numbers, random: np.random.Generator
    ) -> tuple[Batch, Targets]:
        corpus = self.corpus
        pieces = corpus.pieces.take(indexes)
        places, is_tagged_here = pieces.places()
        lengths, multiple = pieces.lengths, ROUND_ROWS if self.is_round else 1
        if filler := -len(places) % multiple:
            places, lengths = np.resize(places, len(places) + filler), np.append(lengths, filler)
            is_tagged_here = np.pad(is_tagged_here, (0, filler))
        words, labels = corpus.words[places].astype(np.int64), corpus.labels(places)
        is_hidden = random.random(len(words)) < self._hiding[words]
        words = self._recasing.apply(words, lengths, random)
        pairs = corpus.tags.pairs_of(labels.best, labels.is_given)
        batch = self.encoder.batch(self._forms, words, lengths, pairs, fold, is_hidden, multiple)
        labels.shares[~is_tagged_here] = 0
        return batch, Targets(*map(torch.from_numpy, labels))
