"""From aligned words to scores.

Whole columns are compared by the standard library's loops. Python's own visit only the mistakes.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, compress, count, pairwise
from operator import ne
from typing import Any

from hinshi.errors import HinshiError
from hinshi.evaluation.alignment import Alignment, column_of
from hinshi.evaluation.features import comparable_bundles, count_features
from hinshi.evaluation.scores import Evaluation, Mistake, Score, TagScores
from hinshi.tokens import TAGSETS

Column = list[str | None]


def count_scores(
    alignment: Alignment, knows: Callable[[str], bool] | None, is_raw: bool
) -> Evaluation:
    gold, predicted = (
        {name: column for name in (*TAGSETS, "lemmas") if any(column := column_of(side, name))}
        for side in (alignment.gold, alignment.predicted)
    )
    shared = {name: (gold[name], predicted[name]) for name in gold if name in predicted}
    if shared.keys().isdisjoint(TAGSETS):
        raise HinshiError(
            f"there is nothing to compare: the gold has {_tags_among(gold)}, "
            f"and the tagger gives {_tags_among(predicted)}"
        )
    scorer = _Scorer(alignment, knows)
    lemmas = scorer.lemmas(*shared.pop("lemmas")) if "lemmas" in shared else None
    features = {}
    if "feats" in shared:
        right, given = shared["feats"]
        features = scorer.features(right, given)
        comparable = comparable_bundles(right, given).__getitem__
        shared["feats"] = [*map(comparable, right)], [*map(comparable, given)]
    tagsets = {name: scorer.tags(*columns) for name, columns in shared.items()}
    return Evaluation(is_raw, scorer.words, alignment.sentences, tagsets, lemmas, features)


class _Scorer:
    """Scores columns that have a value for each gold word, and for each predicted one."""

    def __init__(self, alignment: Alignment, knows: Callable[[str], bool] | None) -> None:
        self.sentences, self.partners = alignment.gold, alignment.partners
        self.starts = [0, *accumulate(len(sentence.forms) for sentence in self.sentences)]
        self.is_aligned = isinstance(self.partners, range)
        predicted = sum(len(sentence.forms) for sentence in alignment.predicted)
        # The predicted words that match no gold one.
        self.extra = [] if self.is_aligned else [*{*range(predicted)} - {*self.partners}]
        self.words = Score(predicted - len(self.extra), len(self.partners), predicted)
        self.unknown: set[int] | None = None
        if knows:
            forms = alignment.gold_forms
            new = {form for form in set(forms) if not knows(form)}
            self.unknown = set(compress(count(), map(new.__contains__, forms)))

    def tags(self, right: Column, given: Column) -> TagScores:
        guesses, gold = self._beside_gold(given), Counter(right)
        # Both start as if every guess were right, and each mistake then moves its count.
        correct, predicted = gold.copy(), gold + Counter(given[word] for word in self.extra)
        wrong = [word for word in _differences(right, guesses) if right[word]]
        mistakes, spoilt = [], set()
        for word in wrong:
            tag, number = right[word] or "", bisect_right(self.starts, word) - 1
            correct[tag] -= 1
            predicted[tag] -= 1
            spoilt.add(number)
            if self.partners[word] is not None:
                predicted[guesses[word]] += 1
                position = word - self.starts[number]
                mistakes.append(
                    Mistake(self.sentences[number], position, tag, guesses[word] or "_")
                )
        tagged_sentences = len(self.sentences)
        if untagged := gold[None]:
            tagged_sentences = sum(any(right[a:b]) for a, b in pairwise(self.starts))
        unknown = None
        if self.unknown is not None:
            total = sum(right[word] is not None for word in self.unknown)
            unknown = Score(total - len(self.unknown.intersection(wrong)), total, total)
        return TagScores(
            Score(*(counts.total() - untagged for counts in (correct, gold, predicted))),
            unknown,
            Score(tagged_sentences - len(spoilt), tagged_sentences, tagged_sentences),
            _scores_by_name(correct, gold, predicted),
            Counter((mistake.gold, mistake.predicted) for mistake in mistakes),
            mistakes,
        )

    def lemmas(self, right: Column, given: Column) -> Score:
        # As in the shared task, any lemma is right for a word whose gold has none.
        wrong = sum(
            self.partners[word] is not None and right[word] not in (None, "_")
            for word in _differences(right, self._beside_gold(given))
        )
        return self.words._replace(correct=self.words.correct - wrong)

    def features(self, right: Column, given: Column) -> dict[str, Score]:
        pairs = Counter(compress(zip(right, self._beside_gold(given), strict=True), right))
        pairs.update((None, given[word]) for word in self.extra)
        return _scores_by_name(*count_features(pairs))

    def _beside_gold(self, given: Column) -> Column:
        """For each gold word, the value of its predicted partner."""
        if self.is_aligned:
            return given
        return [None if partner is None else given[partner] for partner in self.partners]


def _differences(left: Column, right: Column) -> Iterable[int]:
    return compress(count(), map(ne, left, right))


def _scores_by_name(
    correct: Counter[Any], gold: Counter[Any], predicted: Counter[Any]
) -> dict[str, Score]:
    names = sorted(filter(None, gold + predicted), key=lambda name: (-gold[name], name))
    return {name: Score(correct[name], gold[name], predicted[name]) for name in names}


def _tags_among(columns: Iterable[str]) -> str:
    return " and ".join(name.upper() for name in columns if name in TAGSETS) or "no tags"
