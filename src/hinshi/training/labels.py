"""Tag sets, and what a word's tags are said to be: certain, uncertain or left out."""

from __future__ import annotations

import struct
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from hinshi.errors import HinshiError
from hinshi.training.arrays import Arrays, pack_strings

COLUMNS = ("upos", "xpos")
MOST_TAGS = 4096
MOST_PAIRS = 65_534
NO_PAIR = -1

# A cell holds the likeliest tags of one word in one column, each with its probability.
TAGS_IN_CELL = 4
CERTAIN = 0xFFFF
CELL = struct.Struct(f"={2 * TAGS_IN_CELL}H")
EMPTY_CELL = bytes(CELL.size)
LABEL_BYTES = len(COLUMNS) * CELL.size


def foreign_tags(uses: Mapping[Any, int], known: Collection[str], column: str) -> str | None:
    """Words for an error if most `uses` are of unknown tags: another tag set, or another column."""
    foreign = {tag: count for tag, count in uses.items() if tag and tag not in known}
    if 2 * sum(foreign.values()) <= sum(count for tag, count in uses.items() if tag):
        return None
    samples = (" ".join(list(tags)[:4]) for tags in (foreign, known))
    return "{} tags ({} against {})".format(column.upper(), *samples)


class TagCollector:
    """Numbers tags as they are met, and notes which go together."""

    def __init__(self) -> None:
        self.numbers: tuple[dict[str, int], ...] = ({}, {})
        self._pairs: dict[tuple[str, str], None] = {}

    def cell(self, column: int, shares: Sequence[tuple[str, float]]) -> bytes:
        """`shares` holds tags and their probabilities, the likeliest first."""
        shares = shares[:TAGS_IN_CELL]
        total = sum(share for _, share in shares)
        values = [0] * (2 * TAGS_IN_CELL)
        for at, (tag, share) in enumerate(shares):
            values[2 * at : 2 * at + 2] = self.number(column, tag), round(CERTAIN * share / total)
        return CELL.pack(*values)

    def number(self, column: int, tag: str) -> int:
        numbers = self.numbers[column]
        if tag not in numbers and len(numbers) == MOST_TAGS:
            raise HinshiError(f"there are more than {MOST_TAGS} {COLUMNS[column].upper()} tags")
        return numbers.setdefault(tag, len(numbers))

    def add_pair(self, upos: str, xpos: str) -> None:
        self._pairs[upos, xpos] = None

    def finish(self) -> TagSet:
        upos, xpos = (list(numbers) or ["_"] for numbers in self.numbers)
        pairs = dict(self._pairs)
        # A tag that was only ever seen without the other column may go with anything there.
        paired = [{pair[column] for pair in pairs} for column in range(2)]
        pairs |= {(u, x): None for u in upos if u not in paired[0] for x in xpos}
        pairs |= {(u, x): None for x in xpos if x not in paired[1] for u in upos}
        if len(pairs) > MOST_PAIRS:
            raise HinshiError(f"there are more than {MOST_PAIRS:,} pairs of UPOS and XPOS tags")
        return TagSet(upos, xpos, pairs)


class Labels(NamedTuple):
    tags: NDArray[np.int64]  # words x columns x TAGS_IN_CELL
    shares: NDArray[np.float32]  # the same shape; all zero where a tag is left out

    @staticmethod
    def unpack(packed: bytes) -> Labels:
        cells = np.frombuffer(packed, np.uint16).reshape(-1, len(COLUMNS), TAGS_IN_CELL, 2)
        return Labels(
            cells[..., 0].astype(np.int64), np.divide(cells[..., 1], CERTAIN, dtype=np.float32)
        )

    @property
    def best(self) -> NDArray[np.int64]:
        return self.tags[:, :, 0]

    @property
    def given(self) -> NDArray[np.bool_]:
        return self.shares[:, :, 0] > 0


class TagSet:
    """A model's tags. A column that the data lacks has the one tag "_"."""

    def __init__(self, upos: list[str], xpos: list[str], pairs: Iterable[tuple[str, str]]) -> None:
        self.names = (upos, xpos)
        self.numbers = [{tag: number for number, tag in enumerate(tags)} for tags in self.names]
        self.sizes = [len(upos), len(xpos)]
        self.score_count = len(upos) + len(xpos)
        self.lacks = np.array([names == ["_"] for names in self.names])
        self.pair_names = list(pairs)
        self.pairs = np.array(
            [[self.numbers[0][u], self.numbers[1][x]] for u, x in self.pair_names]
        )
        self._pair_of = np.full(self.sizes, NO_PAIR, np.int32)
        self._pair_of[tuple(self.pairs.T)] = np.arange(len(self.pairs))

    def pair_of(self, tags: NDArray[np.int64]) -> NDArray[np.int32]:
        return self._pair_of[tags[:, 0], tags[:, 1]]

    def best_pairs(self, labels: Labels) -> NDArray[np.int32]:
        """NO_PAIR for a word that is only partly tagged."""
        return np.where((labels.given | self.lacks).all(1), self.pair_of(labels.best), NO_PAIR)

    def pair_scores(self, scores: torch.Tensor) -> torch.Tensor:
        return scores[:, self.pairs[:, 0]] + scores[:, self.sizes[0] + self.pairs[:, 1]]

    def to_arrays(self) -> Arrays:
        return {
            "tags.upos": pack_strings(self.names[0]),
            "tags.xpos": pack_strings(self.names[1]),
            "tags.feats": pack_strings("_"),
            "tags.analyses": np.pad(self.pairs, [(0, 0), (0, 1)]).astype(np.uint16),
        }
