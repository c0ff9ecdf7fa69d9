"""The labels of a word, which may be certain, uncertain or missing in each column."""

from __future__ import annotations

import struct
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import HinshiError
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Integers
from hinshi.training.data.tag_set import (
    FEATS,
    SCORED_COLUMNS,
    UPOS,
    XPOS,
    Analysis,
    TagSet,
    group_into_classes,
)

MAX_TAGS = {"upos": 4096, "xpos": 4096, "feats": 16_384}
MAX_ANALYSES = 65_534
EXAMPLE_TAGS = 4  # How many tags an error message lists.

# A cell holds one word's likeliest tags in one column. Each is a tag's index and its probability,
# as 16-bit integers, in which `CERTAIN` stands for a probability of 1.
TAGS_IN_CELL = 4
CERTAIN = 0xFFFF
CELL = struct.Struct(f"={2 * TAGS_IN_CELL}H")
EMPTY_CELL = bytes(CELL.size)
CELLS_SHAPE = (len(TAGSETS), TAGS_IN_CELL, 2)

Cells = NDArray[np.uint16]  # [words, *CELLS_SHAPE]
# A partial analysis has a tag for each column, or None where the tag is missing.
PartialAnalysis = tuple[str | None, ...]


class EncodedSentence(NamedTuple):
    forms: list[str]
    cells: bytes  # The cells of all its words, concatenated.


class Labels(NamedTuple):
    """The cells of some words, unpacked."""

    tags: Integers  # [words, columns, TAGS_IN_CELL]
    probabilities: NDArray[np.float32]  # The same shape. They are zero where a tag is missing.

    @staticmethod
    def unpack(cells: Cells) -> Labels:
        tags = cells[..., 0].astype(np.int64)
        probabilities = np.divide(cells[..., 1], CERTAIN, dtype=np.float32)
        return Labels(tags, probabilities)

    @property
    def best(self) -> Integers:
        return self.tags[:, :, 0]

    @property
    def is_given(self) -> NDArray[np.bool_]:
        return self.probabilities[:, :, 0] > 0


def describe_foreign_tags(
    counts: Mapping[str, int], known: Collection[str], column: str, max_fraction: float = 0.5
) -> str | None:
    """Check whether tags come from another tag set, or another column, than the `known` ones.

    If more than `max_fraction` of the occurrences are of unknown tags, return text for an error
    message, such as "XPOS tags (NOUN VERB against NN VB)". Otherwise return None.
    """
    foreign = {tag: count for tag, count in counts.items() if tag not in known}
    if sum(foreign.values()) <= max_fraction * sum(counts.values()):
        return None
    foreign_examples = " ".join(list(foreign)[:EXAMPLE_TAGS])
    known_examples = " ".join(list(known)[:EXAMPLE_TAGS])
    return f"{column.upper()} tags ({foreign_examples} against {known_examples})"


class TagCollector:
    """Encodes labels as cells, and gives each tag an index when it first occurs.

    The tags of a `base` model keep their indices.
    """

    def __init__(self, base: TagSet | None = None) -> None:
        self._base = base
        self.indices: list[dict[str, int]] = [{} for _ in TAGSETS]
        if base:
            self.indices = [dict(indices) for indices in base.indices]

    def encode_cell(self, column: int, probabilities: Sequence[tuple[str, float]]) -> bytes:
        """Encode tags and their probabilities, which must be sorted with the likeliest first."""
        kept = probabilities[:TAGS_IN_CELL]
        total = sum(probability for _, probability in kept)
        indices = self.indices[column]
        values = [0] * (2 * TAGS_IN_CELL)
        for rank, (tag, probability) in enumerate(kept):
            values[2 * rank] = indices.setdefault(tag, len(indices))
            values[2 * rank + 1] = round(CERTAIN * probability / total)
        name = TAGSETS[column]
        if len(indices) > MAX_TAGS[name]:
            raise HinshiError(f"there are more than {MAX_TAGS[name]} {name.upper()} tags")
        return CELL.pack(*values)

    def encode_certain(self, tags: PartialAnalysis) -> bytes:
        """Encode the cells of a word whose tags are certain."""
        return b"".join(
            self.encode_cell(column, [(tag, 1)]) if tag else EMPTY_CELL
            for column, tag in enumerate(tags)
        )

    def finish(self, combinations: Counter[PartialAnalysis]) -> TagSet:
        """Return the tag set, given how often each combination of tags occurred."""
        names = [list(indices) or ["_"] for indices in self.indices]
        base_analyses = self._base.analysis_names if self._base else []
        analyses = _complete_analyses(combinations, names, base_analyses)
        if len(analyses) > MAX_ANALYSES:
            raise HinshiError(f"there are more than {MAX_ANALYSES:,} combinations of tags")
        classes = [self._classes(column, names[column], combinations) for column in (UPOS, XPOS)]
        if "_" not in names[FEATS]:  # A completed analysis may have no features.
            names[FEATS].append("_")
        return TagSet(names, analyses, classes)

    def _classes(
        self, column: int, tags: list[str], combinations: Counter[PartialAnalysis]
    ) -> Integers:
        """Return the class of each tag in a column."""
        if self._base:  # Each new tag gets a class of its own.
            new_count = len(tags) - len(self._base.names[column])
            new_classes = self._base.sizes[column] + np.arange(new_count)
            return np.concatenate([self._base.classes[column], new_classes])
        counts: Counter[str] = Counter()
        for combination, count in combinations.items():
            counts[combination[column] or "_"] += count
        return group_into_classes(tags, counts)


def _complete_analyses(
    combinations: Counter[PartialAnalysis], names: list[list[str]], base_analyses: list[Analysis]
) -> list[Analysis]:
    """Return the base model's analyses and then the new ones, the most frequent first.

    Analyses are added for partly tagged words, so that every UPOS and XPOS is in at least one.
    """
    # A column that the data lacks always has the tag "_". In other columns, "" is a missing tag.
    fillers = ["_" if tags == ["_"] else "" for tags in names]
    rows = [
        tuple(tag or filler for tag, filler in zip(combination, fillers, strict=True))
        for combination, _ in combinations.most_common()
    ]
    analyses = base_analyses + [row for row in rows if all(row)]

    pairs = [(upos, xpos) for upos, xpos, _ in analyses + rows if upos and xpos]
    # A tag that never occurred with a tag of the other column may go with any of them.
    paired_upos = {upos for upos, _ in pairs}
    paired_xpos = {xpos for _, xpos in pairs}
    pairs += product([upos for upos in names[UPOS] if upos not in paired_upos], names[XPOS])
    pairs += product(names[UPOS], [xpos for xpos in names[XPOS] if xpos not in paired_xpos])

    # A pair that never occurred with features gets those that its UPOS had without an XPOS.
    features_without_xpos = defaultdict(list)
    for upos, xpos, feats in rows:
        if feats and not xpos:
            features_without_xpos[upos].append(feats)
    complete_pairs = {analysis[:SCORED_COLUMNS] for analysis in analyses}
    for upos, xpos in dict.fromkeys(pairs):
        if (upos, xpos) not in complete_pairs:
            analyses += [(upos, xpos, feats) for feats in features_without_xpos.get(upos, ["_"])]
    return list(dict.fromkeys(analyses))
