"""Grouping sentences of subwords into batches of similar length."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor


class Span(NamedTuple):
    """A sentence, or part of one that is too long for the transformer."""

    words: range  # The indices of its words, counted over all the sentences.
    subwords: list[int]
    word_ends: list[tuple[int, int]]  # The positions of each word's first and last subword.


def batches(spans: Iterable[Span], max_subwords: int) -> Iterator[list[Span]]:
    """Yield batches of spans of similar length. `max_subwords` includes a batch's padding."""
    batch: list[Span] = []
    for span in sorted(spans, key=lambda span: len(span.subwords)):
        padded_size = (len(batch) + 1) * len(span.subwords)
        if batch and padded_size > max_subwords:
            yield batch
            batch = []
        batch.append(span)
    if batch:
        yield batch


def shuffled_batches(spans: Sequence[Span], max_subwords: int, random: Random) -> list[list[Span]]:
    shuffled_spans = random.sample(spans, len(spans))
    grouped = list(batches(shuffled_spans, max_subwords))
    return random.sample(grouped, len(grouped))


def word_indices(batch: Sequence[Span]) -> Tensor:
    return torch.tensor([index for span in batch for index in span.words])
