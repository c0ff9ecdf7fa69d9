"""Computing scores from aligned words.

For speed, whole columns are compared with `map` and `compress`, and Python loops only over errors.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count, pairwise
from operator import ne
from typing import Any

from hinshi.errors import HinshiError
from hinshi.evaluation.alignment import Alignment, column_of, sentence_bounds
from hinshi.evaluation.features import comparable_bundles, count_features
from hinshi.evaluation.scores import Evaluation, Mistake, Score, TagScores
from hinshi.formats import Sentence
from hinshi.tokens import TAGSETS

# A tag or lemma for each word.
Column = list[str | None]


def count_scores(
    alignment: Alignment, knows: Callable[[str], bool] | None, is_raw: bool
) -> Evaluation:
    """Score each column that both sides of the alignment have."""
    gold = _columns(alignment.gold)
    predicted = _columns(alignment.predicted)
    tagsets = [name for name in TAGSETS if name in gold and name in predicted]
    if not tagsets:
        raise HinshiError(
            f"there is nothing to compare: the gold has {_tags_among(gold)}, "
            f"and the tagger gives {_tags_among(predicted)}"
        )
    scorer = _Scorer(alignment, knows)
    lemmas = None
    if "lemmas" in gold and "lemmas" in predicted:
        lemmas = scorer.lemmas(gold["lemmas"], predicted["lemmas"])
    features = {}
    if "feats" in tagsets:
        features = scorer.features(gold["feats"], predicted["feats"])
        comparable = comparable_bundles(gold["feats"], predicted["feats"])
        gold["feats"] = [comparable[bundle] for bundle in gold["feats"]]
        predicted["feats"] = [comparable[bundle] for bundle in predicted["feats"]]
    tag_scores: dict[str, TagScores] = {
        name: scorer.tags(gold[name], predicted[name]) for name in tagsets
    }
    return Evaluation(
        is_raw=is_raw,
        words=scorer.words,
        sentences=alignment.sentences,
        tagsets=tag_scores,
        lemmas=lemmas,
        features=features,
    )


def _columns(sentences: Sequence[Sentence]) -> dict[str, Column]:
    """Return the columns of tags and lemmas in which some word has a value."""
    columns = {name: column_of(sentences, name) for name in (*TAGSETS, "lemmas")}
    return {name: column for name, column in columns.items() if any(column)}


class _Scorer:
    """Scores a gold column against a predicted one, for one alignment."""

    def __init__(self, alignment: Alignment, knows: Callable[[str], bool] | None) -> None:
        self.sentences = alignment.gold
        self.matches = alignment.matches
        self.sentence_starts = sentence_bounds(self.sentences)
        self.has_same_words = isinstance(self.matches, range)

        predicted_count = sum(len(sentence.forms) for sentence in alignment.predicted)
        self.unmatched: set[int] = set()  # The predicted words that match no gold one.
        if not self.has_same_words:
            self.unmatched = set(range(predicted_count)).difference(self.matches)
        matched_count = predicted_count - len(self.unmatched)
        self.words = Score(correct=matched_count, gold=len(self.matches), predicted=predicted_count)

        self.unknown_words: set[int] | None = None  # The indices of gold words.
        if knows:
            forms = alignment.gold_forms
            unknown_forms = {form for form in set(forms) if not knows(form)}
            is_unknown = map(unknown_forms.__contains__, forms)
            self.unknown_words = set(compress(count(), is_unknown))

    def tags(self, gold: Column, predicted: Column) -> TagScores:
        aligned = self._align(predicted)
        wrong_words = [word for word in _differences(gold, aligned) if gold[word]]
        # A word that was tokenized wrongly is not correct, but it has no predicted tag to report.
        mistagged_words = [word for word in wrong_words if self.matches[word] is not None]
        mistakes = [self._mistake(word, gold, aligned) for word in mistagged_words]

        gold_counts = Counter(gold)
        del gold_counts[None]
        correct_counts = gold_counts - Counter(gold[word] for word in wrong_words)
        predicted_counts = correct_counts.copy()
        predicted_counts.update(aligned[word] for word in mistagged_words)
        predicted_counts.update(predicted[word] for word in self.unmatched)

        return TagScores(
            words=Score(correct_counts.total(), gold_counts.total(), predicted_counts.total()),
            unknown_words=self._score_unknown_words(gold, wrong_words),
            whole_sentences=self._score_whole_sentences(gold, wrong_words),
            tags=_scores_by_name(correct_counts, gold_counts, predicted_counts),
            confusions=Counter((mistake.gold, mistake.predicted) for mistake in mistakes),
            mistakes=mistakes,
        )

    def lemmas(self, gold: Column, predicted: Column) -> Score:
        # As in the shared task, any lemma is right for a word whose gold has none.
        errors = 0
        for word in _differences(gold, self._align(predicted)):
            if self.matches[word] is not None and gold[word] not in (None, "_"):
                errors += 1
        return self.words._replace(correct=self.words.correct - errors)

    def features(self, gold: Column, predicted: Column) -> dict[str, Score]:
        pairs = zip(gold, self._align(predicted), strict=True)
        pair_counts = Counter(compress(pairs, gold))  # Only words that have a gold value.
        pair_counts.update((None, predicted[word]) for word in self.unmatched)
        correct_counts, gold_counts, predicted_counts = count_features(pair_counts)
        return _scores_by_name(correct_counts, gold_counts, predicted_counts)

    def _align(self, predicted: Column) -> Column:
        """Return, for each gold word, the value of the predicted word that it matches."""
        if self.has_same_words:
            return predicted
        return [None if match is None else predicted[match] for match in self.matches]

    def _sentence_index(self, word: int) -> int:
        return bisect_right(self.sentence_starts, word) - 1

    def _mistake(self, word: int, gold: Column, aligned: Column) -> Mistake:
        index = self._sentence_index(word)
        return Mistake(
            sentence=self.sentences[index],
            position=word - self.sentence_starts[index],
            gold=gold[word] or "_",
            predicted=aligned[word] or "_",
        )

    def _score_whole_sentences(self, gold: Column, wrong_words: list[int]) -> Score:
        total = len(self.sentences)
        if None in gold:  # A sentence that has no gold tag at all is not counted.
            total = sum(any(gold[start:end]) for start, end in pairwise(self.sentence_starts))
        wrong_sentences = {self._sentence_index(word) for word in wrong_words}
        return Score(correct=total - len(wrong_sentences), gold=total, predicted=total)

    def _score_unknown_words(self, gold: Column, wrong_words: list[int]) -> Score | None:
        if self.unknown_words is None:
            return None
        total = sum(gold[word] is not None for word in self.unknown_words)
        errors = len(self.unknown_words.intersection(wrong_words))
        return Score(correct=total - errors, gold=total, predicted=total)


def _differences(left: Column, right: Column) -> Iterable[int]:
    """Return the indices at which the columns differ."""
    return compress(count(), map(ne, left, right))


def _scores_by_name(
    correct: Counter[Any], gold: Counter[Any], predicted: Counter[Any]
) -> dict[str, Score]:
    """Return a score for each tag or feature that occurs, the most frequent first."""
    names = [name for name in gold + predicted if name]
    names.sort(key=lambda name: (-gold[name], name))
    return {name: Score(correct[name], gold[name], predicted[name]) for name in names}


def _tags_among(columns: Iterable[str]) -> str:
    """Name the tag sets among the columns, for an error message."""
    names = [name.upper() for name in columns if name in TAGSETS]
    return " and ".join(names) or "no tags"
