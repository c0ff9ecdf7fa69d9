"""The classes that hold the result of an evaluation."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from hinshi.formats import Sentence

CONTEXT_WORDS = 5


class Score(NamedTuple):
    """The numbers of correct, gold and predicted items.

    `precision`, `recall` and `f1` are percentages. Each is None if it would divide by zero.
    """

    correct: int
    gold: int
    predicted: int

    @property
    def precision(self) -> float | None:
        """The percentage of predicted items that are correct."""
        return _percent(self.correct, self.predicted)

    @property
    def recall(self) -> float | None:
        """The percentage of gold items that were predicted."""
        return _percent(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall. On gold words, it is the accuracy."""
        return _percent(2 * self.correct, self.gold + self.predicted)


class Mistake(NamedTuple):
    """A word that got the wrong tag. `position` is its index in the gold `sentence`."""

    sentence: Sentence
    position: int
    gold: str
    predicted: str

    @property
    def form(self) -> str:
        """The word itself."""
        return self.sentence.forms[self.position]

    @property
    def context(self) -> tuple[str, str]:
        """The few words before it, and the few after it."""
        forms = self.sentence.forms
        before = forms[max(self.position - CONTEXT_WORDS, 0) : self.position]
        after = forms[self.position + 1 : self.position + 1 + CONTEXT_WORDS]
        return " ".join(before), " ".join(after)


@dataclass
class TagScores:
    """The scores for one tag set. Words that the gold leaves untagged are not counted.

    Attributes:
        words: The score over all words.
        unknown_words: The score over words that were not in the training data, or None if the
            tagger's vocabulary is not known.
        whole_sentences: The score over sentences, of which every tag must be right.
        tags: The score of each tag, the most frequent first.
        confusions: The number of mistakes for each pair of gold and predicted tag.
        mistakes: Every mistake, in the order of the corpus.
    """

    words: Score
    unknown_words: Score | None
    whole_sentences: Score
    tags: dict[str, Score]
    confusions: Counter[tuple[str, str]]
    mistakes: list[Mistake]


@dataclass
class Evaluation:
    """The result of `evaluate` or `compare`.

    A tag set, or the lemmas, are scored only if both the gold and the tagger have them.

    Attributes:
        is_raw: Whether the tagger split the text into words and sentences itself.
        words: The score of its tokenization.
        sentences: The score of its sentence boundaries.
        tagsets: The scores of "upos", "xpos" and "feats".
        lemmas: The score of the lemmas, or None.
        features: The score of each feature, such as "Number", the most frequent first.
    """

    is_raw: bool
    words: Score
    sentences: Score
    tagsets: dict[str, TagScores]
    lemmas: Score | None
    features: dict[str, Score]


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
