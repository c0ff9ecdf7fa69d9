"""Which words, affixes and features a model gets rows for, and which blocks it can have."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hinshi.training.arrays import Numbers
from hinshi.training.data.batching import FOLDS, grouped
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.labels import Labels
from hinshi.training.data.vectors import Vectors
from hinshi.training.features import statistics
from hinshi.training.features.encoder import Encoder, Part
from hinshi.training.features.keys import (
    COLUMN_OF,
    WORD_ATTRIBUTES,
    Keys,
    Templates,
    most_frequent,
    windows_of,
)
from hinshi.training.features.statistics import Block, Words
from hinshi.training.settings import Settings, Word

MOST_AFFIX_ROWS = 6000
# Direct rows have hundreds of weights, which a rarer word would only overfit.
LEAST_DIRECT_COUNT = 50


def build_encoder(
    settings: Settings,
    corpus: Corpus,
    attributes: Keys,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Callable[[str], None],
) -> Encoder:
    """`attributes` has a row for each of the corpus's forms, and then for any recased ones."""
    lengths, folds = corpus.lengths[: len(corpus.gold)], corpus.folds[: len(corpus.gold)]
    gold = slice(corpus.gold_words)
    words = Words(attributes, corpus.words[gold].astype(np.int64), lengths, folds.repeat(lengths))
    labels, parts = corpus.labels(gold), empty_parts(settings)
    for block in _blocks(settings.word, corpus, words, labels, vectors, text, report):
        part_of(block.attribute, parts).blocks.append(block)
    for attribute, keys in learned_keys(settings.word, attributes, corpus.counts).items():
        part_of(attribute, parts).learned[attribute] = keys
    encoder = Encoder(parts, Templates(settings.stages.word.templates))
    if most := settings.word.direct_words:
        keys = attributes[: len(corpus.counts), COLUMN_OF["lower"]]
        encoder.direct_keys = most_frequent(keys, corpus.counts, LEAST_DIRECT_COUNT, most)
    if len(encoder.templates):
        pairs = corpus.tags.pairs_of(labels.best, labels.is_given)
        encoder.ambiguous_forms, encoder.ambiguity_classes = statistics.ambiguity_classes(
            words, pairs
        )
        encoder.feature_keys = frequent_features(encoder, corpus, attributes, settings)
    return encoder


def empty_parts(settings: Settings) -> list[Part]:
    word, window = settings.word, settings.stages.window
    if word.has_layers:
        return [Part(word.lexical_units), Part(word.spelling_units)]
    return [Part((2 * window.radius + 1) * window.layers[0].width)]


def part_of(attribute: str, parts: list[Part]) -> Part:
    return parts[0 if attribute in WORD_ATTRIBUTES else -1]


def learned_keys(settings: Word, attributes: Keys, counts: Numbers) -> dict[str, Keys]:
    learned, seen = {}, attributes[: len(counts)]
    for attribute in settings.learned:
        keys = seen[:, COLUMN_OF[attribute]]
        if attribute == "form":  # In lower case, the row for `lower` is all that it needs.
            cased = np.where(keys == seen[:, COLUMN_OF["lower"]], 0, keys)
            learned["form"] = most_frequent(
                cased, counts, 4 * settings.least_count, MOST_AFFIX_ROWS
            )
        elif attribute == "lower":
            learned["lower"] = most_frequent(
                keys, counts, settings.least_count, settings.most_words
            )
        else:  # Spelling is for new words, so it counts distinct forms.
            keys = attributes[:, COLUMN_OF["shape"]] if attribute == "shape" else keys
            learned[attribute] = most_frequent(
                keys, np.ones(len(keys), np.int64), 2, MOST_AFFIX_ROWS
            )
    return learned


def frequent_features(
    encoder: Encoder, corpus: Corpus, attributes: Keys, settings: Settings
) -> Keys:
    """The sparse features that the treebank has at least twice."""
    tallies, folds = [], corpus.folds[corpus.pieces.sentence]
    for fold in range(FOLDS):
        for group in grouped(np.flatnonzero(folds == fold), corpus.pieces.lengths, 100_000):
            pieces = corpus.pieces.take(group)
            places, _ = pieces.places()
            labels = corpus.labels(places)
            pairs = corpus.tags.pairs_of(labels.best, labels.is_given)
            windows = windows_of(pieces.lengths)
            keys = encoder.features(attributes[corpus.words[places]], windows, pairs, fold)
            distinct, counts = np.unique(keys, return_counts=True)
            tallies.append((distinct, counts.astype(np.int32)))
    keys, counts = (np.concatenate(each) for each in zip(*tallies, strict=True))
    return most_frequent(
        keys, counts, 2, settings.stages.word.most_weights // sum(corpus.tags.sizes)
    )


def _blocks(
    settings: Word,
    corpus: Corpus,
    words: Words,
    labels: Labels,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Callable[[str], None],
) -> list[Block]:
    blocks: list[Block] = []
    smoothing, most = settings.smoothing, settings.most_words
    if "embeddings" in settings.blocks:
        used = np.unique(words.keys("lower"))
        blocks += [statistics.Embeddings(each, most, used) for each in vectors]
        for number, block in enumerate(blocks, 1):
            share = np.isin(words.keys("lower"), block.keys).mean()
            report(f"Vector file {number} covers {share:.0%} of the training words.")
        if not vectors:
            report("The embeddings block is left out: no --vectors were given.")
    if "tags" in settings.blocks:
        blocks += statistics.tag_distributions(words, labels, corpus.tags, smoothing)
    if "supertags" in settings.blocks:
        if supertags := statistics.supertag_distributions(corpus.gold, words, smoothing):
            blocks.append(supertags)
        else:
            report("The supertags block is left out: the data has no dependency trees.")
    if "neighbours" in settings.blocks:
        blocks.append(statistics.neighbour_distributions(words, text, most, smoothing))
    return blocks
