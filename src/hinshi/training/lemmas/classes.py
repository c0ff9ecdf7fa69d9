"""Which analyses inflect alike.

Those with the same UPOS and XPOS do, unless a feature helps to tell a word's edit from its last
letters. So Russian nouns are split by case and gender, and English verbs not by person.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.lemmas.analyses import Analyses, Matches
from hinshi.training.lemmas.edits import Edits

MIN_WORDS = 10  # for a class to have trees of its own
MIN_EDIT_COUNT = 5  # Rarer edits count as one when features are compared.
SUFFIX = 2  # letters
SMOOTHING = 2.0
# A split must raise the log likelihood by this much, and by this much for each word.
MIN_GAIN = 20.0
MIN_GAIN_PER_WORD = 0.005


class Example(NamedTuple):
    """A word whose lemma is sure."""

    word: str
    upos: str
    matches: Matches
    edits: Edits
    is_common: bool = False


class Classes:
    """A context is a class of analyses, or the group of all that have one UPOS.

    Each has trees and a table of exceptions. An analysis with too few words has only its group.
    """

    def __init__(self, examples: Iterable[Example], analyses: Analyses) -> None:
        self.upos = list(analyses.of_upos)  # of each context
        self.group = {upos: context for context, upos in enumerate(self.upos)}
        self.of_analysis = [self.group[upos] for upos in analyses.upos]

        by_pair = defaultdict(list)
        for example in examples:
            for index in example.matches.analyses if example.matches.is_exact else []:
                by_pair[analyses.names[index][:2]].append((index, example))
        for pair, own in by_pair.items():
            if len({example.word for _, example in own}) < MIN_WORDS:
                continue
            members = [
                each for each in analyses.of_upos[pair[0]] if analyses.names[each][:2] == pair
            ]
            features = [set(analyses.names[index][2].split("|")) for index in members]
            splitter = _Splitter(members, features, own)
            for rows in splitter.split(list(range(len(members)))):
                for row in rows:
                    self.of_analysis[members[row]] = len(self.upos)
                self.upos.append(pair[0])

        # The commonest analysis of each context stands for it.
        by_use = sorted(range(len(analyses.names)), key=lambda index: -analyses.uses[index])
        self.representative: dict[int, int] = {}
        self.commonest: dict[str, int] = {}  # analysis of each UPOS
        for index in by_use:
            self.representative.setdefault(self.of_analysis[index], index)
            self.commonest.setdefault(analyses.upos[index], index)

    def contexts(self, matches: Matches) -> set[int]:
        return {self.of_analysis[index] for index in matches.analyses}


class _Splitter:
    """Counts, for each analysis, the words with each pairing of a suffix and edits: a cell."""

    def __init__(
        self, members: list[int], features: list[set[str]], examples: Sequence[tuple[int, Example]]
    ) -> None:
        self._features = features
        row_of = {index: row for row, index in enumerate(members)}
        edit_counts = Counter(example.edits for _, example in examples)
        cells: dict[tuple[str, Edits | None], int] = {}
        places = []
        for index, example in examples:
            edits = example.edits if edit_counts[example.edits] >= MIN_EDIT_COUNT else None
            cell = cells.setdefault((example.word[-SUFFIX:], edits), len(cells))
            places.append((row_of[index], cell))
        self._counts = np.zeros((len(members), len(cells)), np.int32)
        np.add.at(self._counts, tuple(np.array(places).T), 1)
        suffixes: dict[str, int] = {}
        self._suffixes = np.array([suffixes.setdefault(end, len(suffixes)) for end, _ in cells])
        whole = self._counts.sum(0)
        self._prior = SMOOTHING * whole / self._suffix_totals(whole)

    def split(self, rows: list[int]) -> Iterator[list[int]]:
        whole = self._counts[rows].sum(0)
        size = whole.sum()
        best_feature = None
        best = self._likelihood(whole) + max(MIN_GAIN, MIN_GAIN_PER_WORD * size)
        for feature in sorted(set().union(*(self._features[row] for row in rows))):
            part = self._counts[[row for row in rows if feature in self._features[row]]].sum(0)
            if MIN_WORDS <= part.sum() <= size - MIN_WORDS:
                likelihood = self._likelihood(part) + self._likelihood(whole - part)
                if likelihood > best:
                    best_feature = feature
                    best = likelihood
        if best_feature is None:
            yield rows
            return
        yield from self.split([row for row in rows if best_feature in self._features[row]])
        yield from self.split([row for row in rows if best_feature not in self._features[row]])

    def _likelihood(self, counts: NDArray[np.int64]) -> float:
        """The log probability of each word's edits given its suffix, from the other words."""
        seen = counts > 0
        probabilities = (counts - 1 + self._prior) / (self._suffix_totals(counts) - 1 + SMOOTHING)
        return float(counts[seen] @ np.log(probabilities[seen]))

    def _suffix_totals(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self._suffixes, counts)[self._suffixes], np.float64)
