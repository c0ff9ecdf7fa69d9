"""Sentences of subwords, in batches of one length."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor


class Span(NamedTuple):
    """A sentence, or part of one that is too long for the transformer."""

    words: range  # Counted over all the sentences.
    subwords: list[int]
    ends: list[tuple[int, int]]  # The places of each word's first and last subword.


def batches(spans: Iterable[Span], size: int) -> Iterator[list[Span]]:
    """Spans of like length, up to `size` subwords in all, padding included."""
    batch: list[Span] = []
    for span in sorted(spans, key=lambda span: len(span.subwords)):
        if batch and (len(batch) + 1) * len(span.subwords) > size:
            yield batch
            batch = []
        batch.append(span)
    if batch:
        yield batch


def shuffled_batches(spans: Sequence[Span], size: int, rng: random.Random) -> list[list[Span]]:
    grouped = list(batches(rng.sample(spans, len(spans)), size))
    return rng.sample(grouped, len(grouped))


def word_numbers(batch: Sequence[Span]) -> Tensor:
    return torch.tensor([number for span in batch for number in span.words])
