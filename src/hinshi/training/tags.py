"""A model's tags, and which of their differences the stages score.

The stages score a class for UPOS and one for XPOS, which make a pair. A class is one tag, unless
its column has very many. The head then chooses among the analyses that have the pair.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Arrays, Numbers, pack_strings

Analysis = tuple[str, ...]  # a tag for each of TAGSETS

SCORED_COLUMNS = 2
NO_PAIR = -1
# Every word pays for each class, in time and in the size of the model.
MOST_TAGS_AS_CLASSES = 128
MOST_GROUPS = 48


class TagSet:
    def __init__(
        self, names: list[list[str]], analyses: Sequence[Analysis], classes: list[Numbers]
    ) -> None:
        """A column that the data lacks has the one tag "_". `classes` holds each scored tag's."""
        self.names, self.analysis_names, self.classes = names, list(analyses), classes
        self.numbers = [{tag: number for number, tag in enumerate(tags)} for tags in names]
        self.lacks = np.array([tags == ["_"] for tags in names])
        self.analyses = np.array([[*map(dict.__getitem__, self.numbers, a)] for a in analyses])
        self.sizes = [int(each.max()) + 1 for each in classes]
        pairs: dict[tuple[int, int], int] = {}
        of_analyses = zip(*self.classes_of(self.analyses).T.tolist(), strict=True)
        self.pair_of_analysis = np.array([pairs.setdefault(p, len(pairs)) for p in of_analyses])
        self.pairs = np.array(list(pairs))
        self.pair_of = np.full(self.sizes, NO_PAIR)
        self.pair_of[tuple(self.pairs.T)] = np.arange(len(pairs))
        # For each pair, its analyses and then -1.
        self.candidates = np.full((len(pairs), np.bincount(self.pair_of_analysis).max()), -1)
        for pair, row in enumerate(self.candidates):
            own = np.flatnonzero(self.pair_of_analysis == pair)
            row[: len(own)] = own

    @property
    def needs_head(self) -> bool:
        return len(self.pairs) < len(self.analyses)

    @property
    def head_columns(self) -> list[int]:
        """The columns that a pair leaves open."""
        sizes = zip(self.names, [*self.sizes, 1], strict=True)
        return [column for column, (tags, classes) in enumerate(sizes) if len(tags) > classes]

    def classes_of(self, tags: Numbers) -> Numbers:
        """From [words, columns] to [words, scored columns]."""
        return np.stack([classes[tags[:, c]] for c, classes in enumerate(self.classes)], 1)

    def pairs_of(self, tags: Numbers, is_given: NDArray[np.bool_]) -> Numbers:
        """NO_PAIR for a word that is only partly tagged."""
        is_whole = (is_given | self.lacks)[:, :SCORED_COLUMNS].all(1)
        return np.where(is_whole, self.pair_of[tuple(self.classes_of(tags).T)], NO_PAIR)

    def parts(self, column: int) -> list[list[str]]:
        """What each tag shares with others, such as `Case=Gen`, so that rare ones can be learnt."""
        return [_parts(tag, TAGSETS[column]) for tag in self.names[column]]

    def to_arrays(self) -> Arrays:
        names = zip(TAGSETS, self.names, strict=True)
        return {f"tags.{column}": pack_strings(tags) for column, tags in names} | {
            "tags.analyses": self.analyses.astype(np.uint16),
            "pairs.sizes": np.array(self.sizes, np.int32),
            "pairs.classes": self.pairs.astype(np.uint16),
            "pairs.of_analyses": self.pair_of_analysis.astype(np.uint16),
        }


def classes_for(tags: list[str], uses: Mapping[str, int]) -> Numbers:
    """A big set is grouped by the starts of its tags, where it usually names the part of speech.

    A start becomes a class once the tags under it that have none yet are common enough.
    """
    if len(tags) <= MOST_TAGS_AS_CLASSES:
        return np.arange(len(tags))
    weights = Counter({tag: uses.get(tag, 0) + 1 for tag in tags})
    least, waiting = weights.total() / MOST_GROUPS, list(tags)
    class_of: dict[str, int] = {}
    count = 0
    for length in range(min(max(map(len, tags)), 64), -1, -1):
        groups = defaultdict(list)
        for tag in waiting:
            groups[tag[:length]].append(tag)
        for group in groups.values():
            if not length or sum(weights[tag] for tag in group) >= least:
                class_of |= dict.fromkeys(group, count)
                count += 1
        waiting = [tag for tag in waiting if tag not in class_of]
    return np.array([class_of[tag] for tag in tags])


def _parts(tag: str, column: str) -> list[str]:
    if column == "feats":
        return [feature for feature in tag.split("|") if feature != "_"]
    pieces = re.findall(r"[^\W_]+", tag)
    # In a positional tag, such as Czech `NNFS1-----A----`, each place has its own meaning.
    is_positional = len(pieces) == 1 or "--" in tag
    return [f"{at}{letter}" for at, letter in enumerate(tag[:20])] if is_positional else pieces[:20]
