"""What a word's tags are said to be: certain, uncertain or left out."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import HinshiError
from hinshi.tokens import TAGSETS
from hinshi.training.tags import SCORED_COLUMNS, Analysis, TagSet, classes_for

MOST_TAGS = {"upos": 4096, "xpos": 4096, "feats": 16_384}
MOST_ANALYSES = 65_534

# A cell holds the likeliest tags of one word in one column, each with its probability.
TAGS_IN_CELL = 4
CERTAIN = 0xFFFF
CELL = struct.Struct(f"={2 * TAGS_IN_CELL}H")
EMPTY_CELL = bytes(CELL.size)
CELLS_SHAPE = (len(TAGSETS), TAGS_IN_CELL, 2)

# A tag for each column, or None where it is left out.
Partial = tuple[str | None, ...]


class Labels(NamedTuple):
    tags: NDArray[np.int64]  # [words, columns, TAGS_IN_CELL]
    shares: NDArray[np.float32]  # the same shape; all zero where a tag is left out

    @staticmethod
    def unpack(cells: NDArray[np.uint16]) -> Labels:
        shares = np.divide(cells[..., 1], CERTAIN, dtype=np.float32)
        return Labels(cells[..., 0].astype(np.int64), shares)

    @property
    def best(self) -> NDArray[np.int64]:
        return self.tags[:, :, 0]

    @property
    def is_given(self) -> NDArray[np.bool_]:
        return self.shares[:, :, 0] > 0


def foreign_tags(
    uses: Mapping[Any, int], known: Collection[str], column: str, most_share: float = 0.5
) -> str | None:
    """Words for an error if many `uses` are of unknown tags: another tag set, or another column."""
    foreign = {tag: count for tag, count in uses.items() if tag and tag not in known}
    if sum(foreign.values()) <= most_share * sum(count for tag, count in uses.items() if tag):
        return None
    samples = (" ".join(list(tags)[:4]) for tags in (foreign, known))
    return "{} tags ({} against {})".format(column.upper(), *samples)


class TagCollector:
    """Numbers tags as they are met. Those of a `base` model keep their numbers."""

    def __init__(self, base: TagSet | None = None) -> None:
        self.base = base
        self.numbers = [dict(each) for each in base.numbers] if base else [{} for _ in TAGSETS]

    def cell(self, column: int, shares: Sequence[tuple[str, float]]) -> bytes:
        """`shares` holds tags and their probabilities, the likeliest first."""
        shares, numbers = shares[:TAGS_IN_CELL], self.numbers[column]
        total = sum(share for _, share in shares)
        values = [0] * (2 * TAGS_IN_CELL)
        for at, (tag, share) in enumerate(shares):
            values[2 * at] = numbers.setdefault(tag, len(numbers))
            values[2 * at + 1] = round(CERTAIN * share / total)
        if len(numbers) > (most := MOST_TAGS[TAGSETS[column]]):
            raise HinshiError(f"there are more than {most} {TAGSETS[column].upper()} tags")
        return CELL.pack(*values)

    def certain(self, tags: Partial) -> bytes:
        """A word's cells, end to end."""
        return b"".join(
            self.cell(c, [(tag, 1)]) if tag else EMPTY_CELL for c, tag in enumerate(tags)
        )

    def finish(self, seen: Counter[Partial]) -> TagSet:
        """`seen` counts the tags that go together."""
        names = [list(numbers) or ["_"] for numbers in self.numbers]
        known = self.base.analysis_names if self.base else []
        analyses = list(dict.fromkeys([*known, *_completed(seen, names, known)]))
        if len(analyses) > MOST_ANALYSES:
            raise HinshiError(f"there are more than {MOST_ANALYSES:,} combinations of tags")
        classes = []
        for column, tags in enumerate(names[:SCORED_COLUMNS]):
            if self.base:  # Each new tag is a class of its own.
                new = np.arange(len(tags) - len(self.base.names[column])) + self.base.sizes[column]
                classes.append(np.concatenate([self.base.classes[column], new]))
                continue
            uses: Counter[str] = Counter()
            for partial, count in seen.items():
                uses[partial[column] or "_"] += count
            classes.append(classes_for(tags, uses))
        self.numbers[-1].setdefault("_", len(self.numbers[-1]))
        return TagSet([*names[:-1], list(self.numbers[-1])], analyses, classes)


def _completed(
    seen: Counter[Partial], names: list[list[str]], known: list[Analysis]
) -> list[Analysis]:
    """Whole analyses, the commonest first, among which each UPOS and XPOS has a place."""
    rows = [
        [tag or ("_" if tags == ["_"] else "") for tag, tags in zip(partial, names, strict=True)]
        for partial, _ in seen.most_common()
    ]
    analyses = [*known, *(tuple(row) for row in rows if all(row))]
    pairs = dict.fromkeys((upos, xpos) for upos, xpos, _ in (*analyses, *rows) if upos and xpos)
    # A tag that was only ever seen without the other column may go with anything there.
    paired = [{pair[column] for pair in pairs} for column in range(SCORED_COLUMNS)]
    lone_upos, lone_xpos = ([t for t in names[c] if t not in paired[c]] for c in (0, 1))
    pairs |= dict.fromkeys([*product(lone_upos, names[1]), *product(names[0], lone_xpos)])
    # A pair that was never seen with features gets those that its UPOS has without an XPOS.
    loose: dict[str, list[str]] = {}
    for upos, xpos, feats in rows:
        if feats and not xpos:
            loose.setdefault(upos, []).append(feats)
    done = {analysis[:SCORED_COLUMNS] for analysis in analyses}
    rest = (pair for pair in pairs if pair not in done)
    return analyses + [(*pair, feats) for pair in rest for feats in loose.get(pair[0], ["_"])]
