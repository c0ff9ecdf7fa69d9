"""A model's tags, and how the network predicts them.

An *analysis* is a UPOS, an XPOS and a bundle of features. The network's stages score a *class* for
UPOS and one for XPOS, which together make a *pair*. A class is normally one tag, but in a very
large tag set it is a group of tags. The head then chooses among the analyses that have the pair.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Arrays, Integers, pack_strings

Analysis = tuple[str, ...]  # A tag for each of TAGSETS.

# The indices of the columns in TAGSETS. The stages score the first two.
UPOS = 0
XPOS = 1
FEATS = 2
SCORED_COLUMNS = 2

NO_PAIR = -1
# Each class costs time for every word, and space in the model, so larger sets are grouped.
MAX_UNGROUPED_TAGS = 128
MAX_GROUPS = 48
MAX_GROUP_PREFIX = 64  # In characters.
MAX_TAG_PARTS = 20


class TagSet:
    """The tags of each column, and tables that relate tags, classes, pairs and analyses."""

    def __init__(
        self, names: list[list[str]], analyses: Sequence[Analysis], classes: list[Integers]
    ) -> None:
        """`names` has the tags of each column, or just "_" for a column that the data lacks.

        `classes` has the class of each UPOS tag, and the class of each XPOS tag.
        """
        self.names = names
        self.indices = [{tag: index for index, tag in enumerate(tags)} for tags in names]
        self.is_missing = np.array([tags == ["_"] for tags in names])
        self.classes = classes
        self.sizes = [int(column.max()) + 1 for column in classes]  # How many classes there are.

        self.analysis_names = list(analyses)
        self.analyses = np.array([self._tag_indices(analysis) for analysis in analyses])

        pair_indices: dict[tuple[int, int], int] = {}
        pair_of_analysis = []
        for upos, xpos in self.classes_of(self.analyses).tolist():
            pair_of_analysis.append(pair_indices.setdefault((upos, xpos), len(pair_indices)))
        self.pair_of_analysis = np.array(pair_of_analysis)
        self.pairs = np.array(list(pair_indices))  # [pairs, 2]: the two classes of each pair.
        self.pair_of_classes = np.full(self.sizes, NO_PAIR)
        self.pair_of_classes[self.pairs[:, UPOS], self.pairs[:, XPOS]] = np.arange(len(self.pairs))

        # A row for each pair lists its analyses, padded with -1.
        max_candidates = np.bincount(self.pair_of_analysis).max()
        self.candidates = np.full((len(self.pairs), max_candidates), -1)
        for pair, row in enumerate(self.candidates):
            pair_analyses = np.flatnonzero(self.pair_of_analysis == pair)
            row[: len(pair_analyses)] = pair_analyses

    @property
    def needs_head(self) -> bool:
        return len(self.pairs) < len(self.analyses)

    @property
    def head_columns(self) -> list[int]:
        """The columns in which the head chooses, because they have more tags than classes."""
        class_counts = [*self.sizes, 1]  # The stages do not tell features apart.
        columns = range(len(TAGSETS))
        return [column for column in columns if len(self.names[column]) > class_counts[column]]

    def classes_of(self, tags: Integers) -> Integers:
        """Convert tags, [words, columns], to classes, [words, scored columns]."""
        upos = self.classes[UPOS][tags[:, UPOS]]
        xpos = self.classes[XPOS][tags[:, XPOS]]
        return np.stack([upos, xpos], axis=1)

    def pairs_of(self, tags: Integers, is_given: NDArray[np.bool_]) -> Integers:
        """Return each word's pair, or `NO_PAIR` if the word is only partly tagged."""
        is_complete = (is_given | self.is_missing)[:, :SCORED_COLUMNS].all(axis=1)
        upos, xpos = self.classes_of(tags).T
        return np.where(is_complete, self.pair_of_classes[upos, xpos], NO_PAIR)

    def parts(self, column: int) -> list[list[str]]:
        """Split each tag into parts, such as `Case=Gen`, through which rare tags are learned."""
        split = _split_features if column == FEATS else _split_tag
        return [split(tag) for tag in self.names[column]]

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for column, tags in zip(TAGSETS, self.names, strict=True):
            arrays[f"tags.{column}"] = pack_strings(tags)
        return arrays | {
            "tags.analyses": self.analyses.astype(np.uint16),
            "pairs.sizes": np.array(self.sizes, np.int32),
            "pairs.classes": self.pairs.astype(np.uint16),
            "pairs.of_analyses": self.pair_of_analysis.astype(np.uint16),
        }

    def _tag_indices(self, analysis: Analysis) -> list[int]:
        return [indices[tag] for indices, tag in zip(self.indices, analysis, strict=True)]


def group_into_classes(tags: list[str], counts: Mapping[str, int]) -> Integers:
    """Return the class of each tag.

    A large tag set is grouped by prefix, since a tag usually starts with the part of speech. Longer
    prefixes are tried first. A prefix becomes a class if its remaining tags are frequent enough.
    """
    if len(tags) <= MAX_UNGROUPED_TAGS:
        return np.arange(len(tags))
    weights = Counter({tag: counts.get(tag, 0) + 1 for tag in tags})
    min_weight = weights.total() / MAX_GROUPS
    longest_prefix = min(max(map(len, tags)), MAX_GROUP_PREFIX)
    class_of: dict[str, int] = {}
    class_count = 0
    for length in range(longest_prefix, -1, -1):
        groups = defaultdict(list)
        for tag in tags:
            if tag not in class_of:
                groups[tag[:length]].append(tag)
        for group in groups.values():
            # The empty prefix takes all the tags that are left.
            if length == 0 or sum(weights[tag] for tag in group) >= min_weight:
                class_of |= dict.fromkeys(group, class_count)
                class_count += 1
    return np.array([class_of[tag] for tag in tags])


def _split_features(feats: str) -> list[str]:
    return [feature for feature in feats.split("|") if feature != "_"]


def _split_tag(tag: str) -> list[str]:
    pieces = re.findall(r"[^\W_]+", tag)
    # In a positional tag, such as Czech `NNFS1-----A----`, each position has its own meaning.
    if len(pieces) == 1 or "--" in tag:
        pieces = [f"{position}{letter}" for position, letter in enumerate(tag)]
    return pieces[:MAX_TAG_PARTS]
