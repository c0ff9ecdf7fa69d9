"""Which analyses inflect alike.

Those with the same UPOS and XPOS do, unless a feature helps to tell a word's edit from its last
letters. So Russian nouns are split by case and gender, and English verbs not by person.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.lemmas.evidence import Analysis, Entry
from hinshi.training.lemmas.rules import PRODUCTIVE, Edits

FEWEST_WORDS = 10  # for a class to have rules of its own
SUFFIX = 2  # letters
SMOOTHING = 2.0
LEAST_GAIN = 20.0  # in log likelihood, for a split


class WordClass(NamedTuple):
    """With only a UPOS, this is the group of all the classes that have it."""

    upos: str
    xpos: str | None = None
    answers: tuple[bool, ...] = ()  # whether it has each feature that it was split by

    @property
    def group(self) -> WordClass:
        return WordClass(self.upos)


class Classes:
    def __init__(self, entries: Mapping[Analysis, Sequence[Entry]]) -> None:
        self._questions: dict[WordClass, str | None] = {}
        pairs = defaultdict(list)
        for analysis in entries:
            pairs[WordClass(*analysis[:2])].append(analysis)
        for pair, analyses in pairs.items():
            if len({entry.word for each in analyses for entry in entries[each]}) >= FEWEST_WORDS:
                counts = _EditCounts([entries[analysis] for analysis in analyses])
                self._split(pair, dict(enumerate(map(_features, analyses))), counts)

    def of(self, analysis: Analysis) -> WordClass:
        """An analysis with too few words has only its group."""
        upos, xpos, _ = analysis
        found = WordClass(upos, xpos)
        if found not in self._questions:
            return found.group
        while feature := self._questions[found]:
            found = WordClass(upos, xpos, (*found.answers, feature in _features(analysis)))
        return found

    def _split(self, node: WordClass, members: dict[int, list[str]], counts: _EditCounts) -> None:
        whole = counts.of(list(members))
        best, most = None, counts.likelihood(whole) + LEAST_GAIN
        for feature in sorted({feature for features in members.values() for feature in features}):
            part = counts.of([row for row, features in members.items() if feature in features])
            if FEWEST_WORDS <= part.sum() <= whole.sum() - FEWEST_WORDS:
                likelihood = counts.likelihood(part) + counts.likelihood(whole - part)
                if likelihood > most:
                    best, most = feature, likelihood
        self._questions[node] = best
        for answer in (False, True) if best else ():
            side = {row: each for row, each in members.items() if (best in each) == answer}
            self._split(node._replace(answers=(*node.answers, answer)), side, counts)


def _features(analysis: Analysis) -> list[str]:
    return analysis[2].split("|")


class _EditCounts:
    """For each analysis, how many words have each pairing of a suffix with edits: a cell."""

    def __init__(self, entries: Sequence[Sequence[Entry]]) -> None:
        patterns = Counter(entry.pattern for each in entries for entry in each)
        cells: dict[tuple[str, Edits | None], int] = {}

        def cell(entry: Entry) -> int:
            pattern = entry.pattern if patterns[entry.pattern] >= PRODUCTIVE else None
            return cells.setdefault((entry.word[-SUFFIX:], pattern), len(cells))

        self._cells = [np.array([cell(entry) for entry in each], int) for each in entries]
        suffixes: dict[str, int] = {}
        self._suffixes = np.array([suffixes.setdefault(s, len(suffixes)) for s, _ in cells])
        whole = self.of(range(len(entries)))
        self._prior = SMOOTHING * whole / self._suffix_totals(whole)

    def of(self, rows: Sequence[int]) -> NDArray[np.intp]:
        cells = np.concatenate([self._cells[row] for row in rows])
        return np.bincount(cells, minlength=len(self._suffixes))

    def likelihood(self, counts: NDArray[np.intp]) -> float:
        """The log probability of each word's edits given its suffix, from the other words."""
        seen = counts > 0
        shares = (counts - 1 + self._prior) / (self._suffix_totals(counts) - 1 + SMOOTHING)
        return float(counts[seen] @ np.log(shares[seen]))

    def _suffix_totals(self, counts: NDArray[np.intp]) -> NDArray[np.float64]:
        return np.asarray(np.bincount(self._suffixes, counts)[self._suffixes], np.float64)
