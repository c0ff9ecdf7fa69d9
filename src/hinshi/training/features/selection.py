"""Choosing a model's inputs: its dense blocks, and the words and features that get rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from hinshi.training.arrays import Integers
from hinshi.training.data.batching import FOLDS, group_by_words
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.vectors import Vectors
from hinshi.training.features import statistics
from hinshi.training.features.blocks import DenseBlock, VectorBlock
from hinshi.training.features.encoder import Encoder, Part
from hinshi.training.features.keys import (
    COLUMN_OF,
    WORD_ATTRIBUTES,
    Keys,
    Templates,
    most_frequent,
    windows_of,
)
from hinshi.training.features.statistics import GoldWords
from hinshi.training.reporting import Report
from hinshi.training.settings import Settings, Word

# The limit on the learned rows of each attribute but `lower`.
MAX_ATTRIBUTE_ROWS = 6000
MIN_FORMS_WITH_AFFIX = 2
# A capitalized form already has its lowercase row, so it needs this many times the usual count.
CASED_COUNT_FACTOR = 4
# A direct row has hundreds of weights, which would overfit a rarer word.
MIN_DIRECT_COUNT = 50
MIN_FEATURE_COUNT = 2
WORDS_IN_CHUNK = 100_000


def build_encoder(
    settings: Settings,
    corpus: Corpus,
    attributes: Keys,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Report,
) -> Encoder:
    """Count the statistics of a corpus, and choose the keys of every table.

    `attributes` has a row for each of the corpus's forms, and then for their recased forms.
    """
    gold = GoldWords.from_corpus(corpus, attributes)
    parts = empty_parts(settings)
    for block in _dense_blocks(settings.word, corpus, gold, vectors, text, report):
        part_of(block.attribute, parts).blocks.append(block)
    for attribute in settings.word.learned:
        keys = _learned_keys(attribute, settings.word, attributes, corpus.form_counts)
        part_of(attribute, parts).learned[attribute] = keys

    encoder = Encoder(parts, Templates(settings.stages.word.templates))
    if settings.word.direct_words:
        encoder.direct_keys = most_frequent(
            attributes[: len(corpus.forms), COLUMN_OF["lower"]],
            corpus.form_counts,
            min_count=MIN_DIRECT_COUNT,
            max_keys=settings.word.direct_words,
        )
    if len(encoder.templates):
        ambiguous_forms, ambiguity_classes = statistics.ambiguity_classes(gold, corpus.tags)
        encoder.ambiguous_forms = ambiguous_forms
        encoder.ambiguity_classes = ambiguity_classes
        encoder.feature_keys = frequent_features(encoder, corpus, attributes, settings)
    return encoder


def empty_parts(settings: Settings) -> list[Part]:
    """Return the parts of the embedding, with their sizes but no inputs yet."""
    if settings.word.has_layers:
        return [Part(settings.word.lexical_units), Part(settings.word.spelling_units)]
    # The embedding is then the word's contribution to the window stage, at each position.
    window = settings.stages.window
    return [Part((2 * window.radius + 1) * window.layers[0].width)]


def part_index(attribute: str) -> int:
    """Return the index of an attribute's part: the first (lexical) or the last (spelling)."""
    return 0 if attribute in WORD_ATTRIBUTES else -1


def part_of(attribute: str, parts: list[Part]) -> Part:
    return parts[part_index(attribute)]


def frequent_features(
    encoder: Encoder, corpus: Corpus, attributes: Keys, settings: Settings
) -> Keys:
    """Return the keys of the sparse features that are frequent enough in the gold sentences."""
    piece_folds = corpus.folds[corpus.pieces.sentence]
    chunk_keys = []
    chunk_counts = []
    for fold in range(FOLDS):
        in_fold = np.flatnonzero(piece_folds == fold)
        for chunk in group_by_words(in_fold, corpus.pieces.lengths, WORDS_IN_CHUNK):
            pieces = corpus.pieces.take(chunk)
            positions = pieces.positions()
            labels = corpus.labels(positions)
            pairs = corpus.tags.pairs_of(labels.best, labels.is_given)
            windows = windows_of(pieces.lengths)
            keys = encoder.features(attributes[corpus.words[positions]], windows, pairs, fold)
            distinct, counts = np.unique(keys, return_counts=True)
            chunk_keys.append(distinct)
            chunk_counts.append(counts.astype(np.int32))
    weights_per_feature = sum(corpus.tags.sizes)
    return most_frequent(
        np.concatenate(chunk_keys),
        np.concatenate(chunk_counts),
        min_count=MIN_FEATURE_COUNT,
        max_keys=settings.stages.word.most_weights // weights_per_feature,
    )


def _learned_keys(attribute: str, settings: Word, attributes: Keys, counts: Integers) -> Keys:
    """Return the keys of an attribute that get a learned row. `counts` is for each form."""
    original = attributes[: len(counts)]  # Without the recased forms.
    keys = original[:, COLUMN_OF[attribute]]
    if attribute == "lower":
        return most_frequent(
            keys, counts, min_count=settings.least_count, max_keys=settings.most_words
        )
    if attribute == "form":  # A form in lower case needs no second row.
        cased_keys = np.where(keys == original[:, COLUMN_OF["lower"]], 0, keys)
        min_count = CASED_COUNT_FACTOR * settings.least_count
        return most_frequent(cased_keys, counts, min_count=min_count, max_keys=MAX_ATTRIBUTE_ROWS)
    if attribute == "shape":  # Recasing makes new shapes.
        keys = attributes[:, COLUMN_OF["shape"]]
    # Spelling matters for unknown words, so each distinct form counts once.
    ones = np.ones(len(keys), np.int64)
    return most_frequent(keys, ones, min_count=MIN_FORMS_WITH_AFFIX, max_keys=MAX_ATTRIBUTE_ROWS)


def _dense_blocks(
    settings: Word,
    corpus: Corpus,
    gold: GoldWords,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Report,
) -> list[DenseBlock]:
    """Build the blocks that the settings name, except those whose data is missing."""
    blocks: list[DenseBlock] = []
    if "embeddings" in settings.blocks:
        gold_keys = gold.keys("lower")
        for number, file in enumerate(vectors, 1):
            block = VectorBlock(file, settings.most_words, np.unique(gold_keys))
            coverage = np.isin(gold_keys, block.keys).mean()
            report(f"Vector file {number} covers {coverage:.0%} of the training words.")
            blocks.append(block)
        if not vectors:
            report("The embeddings block is left out: no --vectors were given.")
    if "tags" in settings.blocks:
        blocks += statistics.tag_blocks(gold, corpus.tags, settings.smoothing)
    if "supertags" in settings.blocks:
        if supertags := statistics.supertag_block(corpus.gold, gold, settings.smoothing):
            blocks.append(supertags)
        else:
            report("The supertags block is left out: the data has no dependency trees.")
    if "neighbours" in settings.blocks:
        blocks.append(
            statistics.neighbour_block(gold, text, settings.most_words, settings.smoothing)
        )
    return blocks
