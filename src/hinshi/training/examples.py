"""Sentences as the trainer holds them, and their grouping into batches."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.corpus import Sentence
from hinshi.training.labels import EMPTY_CELL, LABEL_BYTES, TagCollector

FOLDS = 10
# What counts from every fold, as tagging sees it.
ALL_FOLDS = FOLDS
# The engine reads a longer sentence in pieces too.
LONGEST_EXAMPLE = _native.LONGEST_PIECE
LEAST_STEPS_IN_EPOCH = 60


class Example(NamedTuple):
    forms: list[str]
    labels: bytes  # as `Labels.unpack` reads them


def pieces(forms: list[str], labels: bytes) -> Iterator[Example]:
    if len(forms) <= LONGEST_EXAMPLE:
        yield Example(forms, labels)
        return
    for start in range(0, len(forms), LONGEST_EXAMPLE):
        stop = start + LONGEST_EXAMPLE
        yield Example(forms[start:stop], labels[start * LABEL_BYTES : stop * LABEL_BYTES])


def gold_examples(sentences: Iterable[Sentence], tags: TagCollector) -> list[Example]:
    @cache
    def label(upos: str | None, xpos: str | None) -> bytes:
        if upos and xpos:
            tags.add_pair(upos, xpos)
        return b"".join(
            tags.cell(column, [(tag, 1.0)]) if tag else EMPTY_CELL
            for column, tag in enumerate((upos, xpos))
        )

    return [
        example
        for sentence in sentences
        for example in pieces(sentence.forms, b"".join(map(label, sentence.upos, sentence.xpos)))
    ]


def parts_of(count: int, parts: int) -> list[int]:
    """A part for each of `count` sentences. Runs stay together, as a document repeats its words."""
    run = min(max(count // (10 * parts), 1), 50)
    return [index // run % parts for index in range(count)]


def grouped(indexes: Iterable[int], lengths: Sequence[int], words: int) -> Iterator[list[int]]:
    """Consecutive groups of about `words` words."""
    group: list[int] = []
    size = 0
    for index in indexes:
        group.append(index)
        size += lengths[index]
        if size >= words:
            yield group
            group, size = [], 0
    if group:
        yield group


def shuffled_batches(
    lengths: Sequence[int], folds: Sequence[int], words: int, random: np.random.Generator
) -> list[tuple[int, list[int]]]:
    """An epoch's batches, each with its one fold: a word then has one input in a batch."""
    words = min(words, max(sum(lengths) // LEAST_STEPS_IN_EPOCH, 1))
    order = random.permutation(len(lengths))
    fold_of = np.asarray(folds)[order]
    batches = [
        (int(fold), group)
        for fold in np.unique(fold_of)
        for group in grouped(order[fold_of == fold].tolist(), lengths, words)
    ]
    return [batches[index] for index in random.permutation(len(batches))]
