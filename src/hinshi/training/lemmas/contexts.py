"""Sort a model's analyses into inflection classes.

Analyses with the same UPOS and XPOS form one class, unless a feature helps to predict a word's
edits from its last letters. So Russian nouns are split by case and gender, but English verbs are
not split by person.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.training.lemmas.analyses import Analyses, Matches
from hinshi.training.lemmas.edits import Edits

# With fewer words, a class would have worse trees than its whole part of speech.
MIN_CLASS_WORDS = 10
# A split must raise the log likelihood of the edits by this much, and by this much for each word.
MIN_SPLIT_GAIN = 20.0
MIN_SPLIT_GAIN_PER_WORD = 0.005
# That likelihood comes from a simple model, which predicts edits from this many last letters.
SUFFIX_LENGTH = 2
MIN_EDIT_COUNT = 5  # The model treats all rarer edits as one.
SMOOTHING = 2.0  # the weight, in words, of the distribution before any split

WordInContext = tuple[str, int]


class LemmaExample(NamedTuple):
    """A word with its tags, and the edits that give its lemma."""

    word: str
    upos: str
    matches: Matches
    edits: Edits
    is_common: bool = False  # whether the treebank has the word with this lemma several times


class Contexts:
    """The sets of analyses that each have their own trees and table of exceptions.

    Contexts are numbered. First come the groups, one for each UPOS, and then the inflection
    classes. An analysis with too few words for a class belongs only to its group.

    Attributes:
        upos: The UPOS of each context.
        group: The group of each UPOS.
        of_analysis: The class of each analysis, or else its group.
        representative: The most frequent analysis of each context that is in `of_analysis`.
        commonest_analysis: The most frequent analysis of each UPOS.
    """

    def __init__(self, examples: Iterable[LemmaExample], analyses: Analyses) -> None:
        self.upos = list(analyses.of_upos)
        self.group = {upos: context for context, upos in enumerate(self.upos)}
        self.of_analysis = [self.group[upos] for upos in analyses.upos]
        for members in _inflection_classes(examples, analyses):
            for analysis in members:
                self.of_analysis[analysis] = len(self.upos)
            self.upos.append(analyses.upos[members[0]])

        self.representative: dict[int, int] = {}
        self.commonest_analysis: dict[str, int] = {}
        for analysis in sorted(range(len(analyses.names)), key=lambda i: -analyses.uses[i]):
            self.representative.setdefault(self.of_analysis[analysis], analysis)
            self.commonest_analysis.setdefault(analyses.upos[analysis], analysis)

    def __len__(self) -> int:
        return len(self.upos)

    def of_matches(self, matches: Matches) -> set[int]:
        return {self.of_analysis[analysis] for analysis in matches.analyses}


def _inflection_classes(
    examples: Iterable[LemmaExample], analyses: Analyses
) -> Iterator[list[int]]:
    """Yield the analyses of each class."""
    pairs = [(upos, xpos) for upos, xpos, _ in analyses.names]
    examples_by_pair = defaultdict(list)
    for example in examples:
        if example.matches.is_exact:
            for analysis in example.matches.analyses:
                examples_by_pair[pairs[analysis]].append((analysis, example))
    for pair, pair_examples in examples_by_pair.items():
        if len({example.word for _, example in pair_examples}) >= MIN_CLASS_WORDS:
            members = [analysis for analysis, other in enumerate(pairs) if other == pair]
            yield from _ClassSplitter(members, analyses, pair_examples).split(members)


class _ClassSplitter:
    """Splits the analyses of one UPOS and XPOS in two, again and again, by their features.

    It counts the words of each analysis by outcome, which is a word's suffix with its edits.
    """

    def __init__(
        self, members: list[int], analyses: Analyses, examples: Sequence[tuple[int, LemmaExample]]
    ) -> None:
        self._rows = {analysis: row for row, analysis in enumerate(members)}
        self._features = {}  # such as {"Case=Gen", "Number=Sing"}
        for analysis in members:
            _, _, feats = analyses.names[analysis]
            self._features[analysis] = set(feats.split("|"))

        edit_counts = Counter(example.edits for _, example in examples)
        outcomes: dict[tuple[str, Edits | None], int] = {}
        rows = []
        columns = []
        for analysis, example in examples:
            suffix = example.word[-SUFFIX_LENGTH:]
            edits = example.edits if edit_counts[example.edits] >= MIN_EDIT_COUNT else None
            rows.append(self._rows[analysis])
            columns.append(outcomes.setdefault((suffix, edits), len(outcomes)))
        self._counts = np.zeros((len(members), len(outcomes)), np.int32)
        np.add.at(self._counts, (rows, columns), 1)

        suffix_numbers: dict[str, int] = {}
        self._suffix_of_outcome = np.array(
            [suffix_numbers.setdefault(suffix, len(suffix_numbers)) for suffix, _ in outcomes]
        )
        totals = self._outcome_counts(members)
        self._prior = SMOOTHING * totals / self._suffix_totals(totals)

    def split(self, members: list[int]) -> Iterator[list[int]]:
        """Yield the classes that these analyses fall into."""
        feature = self._best_feature(members)
        if feature is None:
            yield members
            return
        with_feature = self._with_feature(members, feature)
        yield from self.split(with_feature)
        yield from self.split([analysis for analysis in members if analysis not in with_feature])

    def _best_feature(self, members: list[int]) -> str | None:
        """Return the feature that is best to split by, or None if none gains enough."""
        whole = self._outcome_counts(members)
        word_count = whole.sum()
        min_gain = max(MIN_SPLIT_GAIN, MIN_SPLIT_GAIN_PER_WORD * word_count)
        best_feature = None
        best_likelihood = self._log_likelihood(whole) + min_gain
        features = {feature for analysis in members for feature in self._features[analysis]}
        for feature in sorted(features):
            part = self._outcome_counts(self._with_feature(members, feature))
            rest = whole - part
            if min(part.sum(), rest.sum()) < MIN_CLASS_WORDS:
                continue
            likelihood = self._log_likelihood(part) + self._log_likelihood(rest)
            if likelihood > best_likelihood:
                best_feature = feature
                best_likelihood = likelihood
        return best_feature

    def _with_feature(self, members: list[int], feature: str) -> list[int]:
        return [analysis for analysis in members if feature in self._features[analysis]]

    def _outcome_counts(self, members: list[int]) -> NDArray[np.int64]:
        rows = [self._rows[analysis] for analysis in members]
        return np.asarray(self._counts[rows].sum(axis=0))

    def _log_likelihood(self, counts: NDArray[np.int64]) -> float:
        """Sum the log probability of each word's edits given its suffix, leaving that word out."""
        probabilities = (counts - 1 + self._prior) / (self._suffix_totals(counts) - 1 + SMOOTHING)
        is_seen = counts > 0
        return float(counts[is_seen] @ np.log(probabilities[is_seen]))

    def _suffix_totals(self, counts: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return, for each outcome, the number of words with its suffix."""
        totals = np.bincount(self._suffix_of_outcome, weights=counts)
        return np.asarray(totals[self._suffix_of_outcome], np.float64)
