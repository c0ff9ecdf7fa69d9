"""Which words, affixes and features a model gets rows for, and which blocks it can have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from hinshi.training import statistics
from hinshi.training.data import TrainingData
from hinshi.training.encoder import Encoder, Part
from hinshi.training.examples import grouped
from hinshi.training.keys import (
    COLUMN_OF,
    WORD_ATTRIBUTES,
    Keys,
    Templates,
    attributes_of,
    most_frequent,
    windows_of,
)
from hinshi.training.labels import Labels
from hinshi.training.recasing import CASINGS
from hinshi.training.settings import Settings
from hinshi.training.statistics import Source
from hinshi.training.vectors import Vectors

MOST_AFFIX_ROWS = 6000
# Direct rows have hundreds of weights, which a rarer word would only overfit.
LEAST_DIRECT_COUNT = 50
# Bounds training's memory, however many words and tags there are.
MOST_SPARSE_WEIGHTS = 32_000_000


def build_encoder(
    settings: Settings,
    data: TrainingData,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Callable[[str], None],
) -> Encoder:
    tagged = statistics.Tagged(data.gold, data.gold_folds, data.tags)
    parts = empty_parts(settings)
    for source in _sources(settings, data, tagged, vectors, text, report):
        part_of(source.attribute, parts).sources.append(source)
    for attribute, keys in learned_keys(settings, data.counts).items():
        part_of(attribute, parts).learned[attribute] = keys
    encoder = Encoder(parts, Templates(settings.templates))
    if settings.direct_words:
        encoder.direct_keys = commonest_words(data.counts, settings.direct_words)
    if settings.templates:
        encoder.ambiguous_forms, encoder.ambiguity_classes = statistics.ambiguity_classes(tagged)
        encoder.feature_keys = frequent_features(encoder, data)
    return encoder


def empty_parts(settings: Settings) -> list[Part]:
    if settings.has_word_layers:
        return [Part(settings.word_values), Part(settings.spelling_values)]
    return [Part((2 * settings.window_radius + 1) * settings.layers[0].width)]


def part_of(attribute: str, parts: list[Part]) -> Part:
    return parts[0 if attribute in WORD_ATTRIBUTES else -1]


def learned_keys(settings: Settings, counts: Counter[str]) -> dict[str, Keys]:
    forms = list(counts)
    attributes, uses = attributes_of(forms), np.array(list(counts.values()))
    learned = {}
    for attribute in settings.learned:
        keys = attributes[:, COLUMN_OF[attribute]]
        if attribute == "form":  # In lower case, the row for `lower` is all that it needs.
            cased = np.where(keys == attributes[:, COLUMN_OF["lower"]], 0, keys)
            learned["form"] = most_frequent(cased, uses, 4 * settings.least_count, MOST_AFFIX_ROWS)
        elif attribute == "lower":
            learned["lower"] = most_frequent(keys, uses, settings.least_count, settings.most_words)
        else:
            if attribute == "shape" and settings.recasing:
                recased = [attributes_of(casing(forms)) for casing in dict.fromkeys(CASINGS)]
                keys = np.concatenate([keys, *(each[:, COLUMN_OF["shape"]] for each in recased)])
            # Spelling is for new words, so it counts distinct forms.
            ones = np.ones(len(keys), np.int64)
            learned[attribute] = most_frequent(keys, ones, 2, MOST_AFFIX_ROWS)
    return learned


def commonest_words(counts: Counter[str], most: int) -> Keys:
    keys = attributes_of(list(counts))[:, COLUMN_OF["lower"]]
    return most_frequent(keys, np.array(list(counts.values())), LEAST_DIRECT_COUNT, most)


def frequent_features(encoder: Encoder, data: TrainingData) -> Keys:
    """The sparse features that the treebank has at least twice."""
    tallies = []
    for fold in set(data.gold_folds):
        indexes = (index for index, own in enumerate(data.gold_folds) if own == fold)
        for group in grouped(indexes, data.lengths, 100_000):
            sentences, labels = zip(*data.examples(group), strict=True)
            _, attributes, numbers = encoder.attributes(sentences, fold)
            windows = windows_of([len(sentence) for sentence in sentences])
            history = data.tags.best_pairs(Labels.unpack(b"".join(labels)))
            keys = encoder.features(attributes[numbers], windows, history)
            distinct, counts = np.unique(keys, return_counts=True)
            tallies.append((distinct, counts.astype(np.int32)))
    keys, counts = (np.concatenate(each) for each in zip(*tallies, strict=True))
    return most_frequent(keys, counts, 2, MOST_SPARSE_WEIGHTS // data.tags.score_count)


def _sources(
    settings: Settings,
    data: TrainingData,
    tagged: statistics.Tagged,
    vectors: Sequence[Vectors],
    text: Iterable[list[str]],
    report: Callable[[str], None],
) -> list[Source]:
    sources: list[Source] = []
    words, smoothing = tagged.words, settings.smoothing
    if "embeddings" in settings.blocks:
        used = np.unique(words.keys("lower"))
        sources += [statistics.Embeddings(each, settings.most_words, used) for each in vectors]
        for number, source in enumerate(sources, 1):
            share = np.isin(words.keys("lower"), source.keys).mean()
            report(f"Vector file {number} covers {share:.0%} of the training words.")
        if not vectors:
            report("The embeddings block is left out: no --vectors were given.")
    if "tags" in settings.blocks:
        sources += statistics.tag_distributions(tagged, smoothing)
    if "supertags" in settings.blocks:
        if supertags := statistics.supertag_distributions(data.sentences, words, smoothing):
            sources.append(supertags)
        else:
            report("The supertags block is left out: the data has no dependency trees.")
    if "neighbours" in settings.blocks:
        most = settings.most_words
        sources.append(statistics.neighbour_distributions(words, text, most, smoothing))
    return sources
