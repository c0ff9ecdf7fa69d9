"""Counting the paper's corpus statistics: each word's tags, supertags and neighbours."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.formats import Sentence
from hinshi.training.arrays import Integers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.labels import Labels
from hinshi.training.data.tag_set import NO_PAIR, SCORED_COLUMNS, UPOS, XPOS, TagSet
from hinshi.training.features.blocks import CountBlock
from hinshi.training.features.keys import COLUMN_OF, Keys, attributes_of, most_frequent, rows_of
from hinshi.training.settings.presets import AFFIXES

# The attributes for which tags are counted, and those for which the parts of tags are.
TAG_ATTRIBUTES = ("form", "lower", *AFFIXES, "shape")
TAG_PART_ATTRIBUTES = ("lower", "suffix2", "suffix3", "suffix4")
# A block has a column for this many of its most frequent outcomes, and one for all others.
TAG_COLUMNS = 127
SUPERTAG_COLUMNS = 255
NEIGHBOUR_COLUMNS = 500
# A word that is only in the unlabelled text needs this count to have its neighbours counted.
MIN_TEXT_COUNT = 2
SENTENCES_IN_CHUNK = 20_000
# A form's ambiguity class is the set of pairs that have this fraction of its occurrences.
MIN_AMBIGUITY_FRACTION = 0.4
PAIR_BITS = 16


class GoldWords(NamedTuple):
    """The words of the gold sentences, concatenated."""

    attributes: Keys  # [forms, attributes]
    forms: Integers  # For each word, its row in `attributes`.
    labels: Labels
    folds: Integers  # For each word.
    lengths: Integers  # For each sentence.

    @staticmethod
    def from_corpus(corpus: Corpus, attributes: Keys) -> GoldWords:
        lengths = corpus.lengths[: len(corpus.gold)]
        return GoldWords(
            attributes=attributes,
            forms=corpus.words[: corpus.gold_words].astype(np.int64),
            labels=corpus.labels(slice(corpus.gold_words)),
            folds=corpus.folds[: len(corpus.gold)].repeat(lengths),
            lengths=lengths,
        )

    def keys(self, attribute: str) -> Keys:
        """Return an attribute's key for each word."""
        keys: Keys = self.attributes[self.forms, COLUMN_OF[attribute]]
        return keys


class _TextChunk(NamedTuple):
    keys: Keys  # For each word, the key of its lowercase form.
    folds: NDArray[np.integer]
    lengths: Integers


def tag_blocks(gold: GoldWords, tags: TagSet, smoothing: float) -> list[CountBlock]:
    """Count the tags that go with each form, affix and shape."""
    is_given = gold.labels.is_given
    classes = tags.classes_of(gold.labels.best)
    # A word counts for its XPOS if it has one, or else its UPOS. XPOS classes are made negative.
    outcomes = np.where(is_given[:, XPOS], -1 - classes[:, XPOS], classes[:, UPOS])
    positions = np.flatnonzero(is_given[:, :SCORED_COLUMNS].any(axis=1))
    blocks = _count_by_attribute(TAG_ATTRIBUTES, gold, positions, outcomes[positions], smoothing)
    for column in tags.head_columns:
        positions, outcomes = _tag_parts(gold.labels, tags, column)
        if len(positions):
            blocks += _count_by_attribute(TAG_PART_ATTRIBUTES, gold, positions, outcomes, smoothing)
    return blocks


def supertag_block(
    sentences: Sequence[Sentence], gold: GoldWords, smoothing: float
) -> CountBlock | None:
    """Count the arcs to each word's head and from its dependents. Return None without trees.

    An arc's supertag is its relation and its direction.
    """
    supertag_indices: dict[tuple[str, int], int] = {}
    dependent_list = []
    head_list = []  # -1 for the root.
    supertags = []
    start = 0
    for sentence in sentences:
        arcs = zip(sentence.heads, sentence.relations, strict=True)
        for index, (head, relation) in enumerate(arcs):
            if head is None or not relation or not 0 <= head <= len(sentence.forms):
                continue
            supertag = (relation, _direction(index, head))
            supertags.append(supertag_indices.setdefault(supertag, len(supertag_indices)))
            dependent_list.append(start + index)
            head_list.append(start + head - 1 if head > 0 else -1)
        start += len(sentence.forms)
    if not supertags:
        return None

    columns, width = _assign_columns(np.array(supertags), SUPERTAG_COLUMNS)
    keys = gold.keys("lower")
    block = CountBlock("supertags", "lower", np.unique(keys), 2 * width, smoothing, distributions=2)
    dependents = np.array(dependent_list)
    block.count(keys[dependents], columns, gold.folds[dependents])
    has_head = np.array(head_list) >= 0
    heads = np.array(head_list)[has_head]
    block.count(keys[heads], width + columns[has_head], gold.folds[heads])
    return block


def neighbour_block(
    gold: GoldWords, text: Iterable[list[str]], max_words: int, smoothing: float
) -> CountBlock:
    """Count the left and right neighbours of each word, in the treebank and unlabelled text."""
    chunks = [_TextChunk(gold.keys("lower"), gold.folds, gold.lengths), *_text_chunks(text)]
    tallies = [np.unique(chunk.keys, return_counts=True) for chunk in chunks]
    keys = np.concatenate([keys for keys, _ in tallies])
    counts = np.concatenate([counts for _, counts in tallies])
    neighbours = most_frequent(keys, counts, min_count=1, max_keys=NEIGHBOUR_COLUMNS)
    frequent = most_frequent(keys, counts, min_count=MIN_TEXT_COUNT, max_keys=max_words)
    known = np.union1d(gold.keys("lower"), frequent)

    # Each side's first column is for any other word, and its last is for the sentence boundary.
    width = len(neighbours) + 2
    boundary_column = width - 1
    block = CountBlock("neighbours", "lower", known, 2 * width, smoothing, distributions=2)
    for chunk in chunks:
        columns = rows_of(neighbours, chunk.keys)
        ends = np.cumsum(chunk.lengths)
        left = np.roll(columns, 1)
        left[ends - chunk.lengths] = boundary_column
        right = np.roll(columns, -1)
        right[ends - 1] = boundary_column
        block.count(chunk.keys, left, chunk.folds)
        block.count(chunk.keys, width + right, chunk.folds)
    return block


def ambiguity_classes(gold: GoldWords, tags: TagSet) -> tuple[Keys, Keys]:
    """Return the keys of the tagged forms, and [FOLDS + 1, forms]: their ambiguity classes."""
    pairs = tags.pairs_of(gold.labels.best, gold.labels.is_given)
    has_pair = pairs != NO_PAIR
    keys, forms = np.unique(gold.keys("form")[has_pair], return_inverse=True)
    pairs = pairs[has_pair]
    folds = gold.folds[has_pair]

    classes = np.full((FOLDS + 1, len(keys)), _native.UNSEEN_KEY, np.uint32)
    for fold in range(FOLDS + 1):
        is_counted = folds != fold
        totals = np.bincount(forms[is_counted], minlength=len(keys))
        codes = (forms[is_counted] << PAIR_BITS) | pairs[is_counted]
        codes, counts = np.unique(codes, return_counts=True)
        is_member = counts >= MIN_AMBIGUITY_FRACTION * totals[codes >> PAIR_BITS]
        member_forms, member_pairs = np.divmod(codes[is_member], 1 << PAIR_BITS)
        # A class has at most two members. Its key has one in the low bits, and one in the high.
        is_second = np.diff(member_forms, prepend=-1) == 0
        bits = (member_pairs + 1) << np.where(is_second, PAIR_BITS, 0)
        class_keys = np.bincount(member_forms, weights=bits, minlength=len(keys))
        is_seen = totals > 0
        classes[fold, is_seen] = class_keys[is_seen] + _native.FIRST_TAG_KEY
    return keys, classes


def _tag_parts(labels: Labels, tags: TagSet, column: int) -> tuple[Integers, Integers]:
    """List each part of each word's tag, such as `Case=Gen`: the word's position, and the part."""
    part_indices: dict[str, int] = {}
    parts_of_tags = [
        [part_indices.setdefault(part, len(part_indices)) for part in parts]
        for parts in tags.parts(column)
    ]
    positions = np.flatnonzero(labels.is_given[:, column])
    parts_of_words = [parts_of_tags[tag] for tag in labels.best[positions, column].tolist()]
    positions = np.repeat(positions, [len(parts) for parts in parts_of_words])
    return positions, np.fromiter(chain.from_iterable(parts_of_words), np.int64)


def _count_by_attribute(
    attributes: Sequence[str],
    gold: GoldWords,
    positions: Integers,
    outcomes: Integers,
    smoothing: float,
) -> list[CountBlock]:
    """Return a block for each attribute, which counts the outcomes of the words at `positions`."""
    columns, width = _assign_columns(outcomes, TAG_COLUMNS)
    blocks = []
    for attribute in attributes:
        keys = gold.keys(attribute)[positions]
        block = CountBlock("tags", attribute, np.unique(keys[keys != 0]), width, smoothing)
        block.count(keys, columns, gold.folds[positions])
        blocks.append(block)
    return blocks


def _assign_columns(outcomes: Integers, max_own_columns: int) -> tuple[Integers, int]:
    """Return each outcome's column, and the number of columns. Rare outcomes share the last."""
    _, indices, counts = np.unique(outcomes, return_inverse=True, return_counts=True)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    columns = np.minimum(ranks, max_own_columns)[indices]
    return columns, min(len(counts), max_own_columns + 1)


def _direction(index: int, head: int) -> int:
    """Return 1 if a word's head is to its right, -1 if to its left, and 0 for the root."""
    if head == 0:
        return 0
    return 1 if head > index else -1  # Heads are counted from 1, and `index` from 0.


def _text_chunks(text: Iterable[list[str]]) -> Iterator[_TextChunk]:
    sentences = iter(text)
    while chunk := list(islice(sentences, SENTENCES_IN_CHUNK)):
        attributes = attributes_of(list(chain.from_iterable(chunk)))
        keys = attributes[:, COLUMN_OF["lower"]].copy()  # A view would keep all columns in memory.
        folds = np.full(len(keys), ALL_FOLDS, np.int8)
        yield _TextChunk(keys, folds, np.array([len(sentence) for sentence in chunk]))
