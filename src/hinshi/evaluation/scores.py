"""The figures of an evaluation. Precision, recall and F1 are percentages."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from hinshi.formats import Sentence

CONTEXT_WORDS = 5


class Score(NamedTuple):
    """How many of the gold and of the predicted items agree. A ratio to zero items is None."""

    correct: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float | None:
        return _percent(self.correct, self.predicted)

    @property
    def recall(self) -> float | None:
        return _percent(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        """On gold words, this is the accuracy."""
        return _percent(2 * self.correct, self.gold + self.predicted)


class Mistake(NamedTuple):
    """A gold word that got another tag."""

    sentence: Sentence
    position: int
    gold: str
    predicted: str

    @property
    def form(self) -> str:
        return self.sentence.forms[self.position]

    @property
    def context(self) -> tuple[str, str]:
        """The words before and after."""
        forms = self.sentence.forms
        before = forms[max(self.position - CONTEXT_WORDS, 0) : self.position]
        after = forms[self.position + 1 : self.position + 1 + CONTEXT_WORDS]
        return " ".join(before), " ".join(after)


@dataclass
class TagScores:
    """The scores for one tag set. Words that the gold leaves untagged are not counted."""

    words: Score
    unknown_words: Score | None  # None if the tagger's vocabulary is not known
    whole_sentences: Score
    tags: dict[str, Score]  # the commonest first
    confusions: Counter[tuple[str, str]]  # mistakes by gold and predicted tag
    mistakes: list[Mistake]


@dataclass
class Evaluation:
    """A tag set, or the lemmas, are scored only if both the gold and the tagger have them."""

    is_raw: bool  # the tagger split the text into words and sentences itself
    words: Score
    sentences: Score
    tagsets: dict[str, TagScores]
    lemmas: Score | None
    features: dict[str, Score]  # by name, such as "Number"; the commonest first


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
