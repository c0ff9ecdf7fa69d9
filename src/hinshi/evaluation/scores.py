"""The figures of an evaluation. Shares are percentages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hinshi.corpus import Sentence
from hinshi.errors import HinshiError
from hinshi.evaluation.alignment import Alignment

TAGSETS = ("upos", "xpos")

CONTEXT_WORDS = 5


class Score(NamedTuple):
    """How many of the gold and of the predicted items agree. A share of nothing is None."""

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
        at, forms = self.position, self.sentence.forms
        before, after = forms[max(at - CONTEXT_WORDS, 0) : at], forms[at + 1 :][:CONTEXT_WORDS]
        return " ".join(before), " ".join(after)


@dataclass
class TagScores:
    """The scores for one tag set. Words that the gold leaves untagged count nowhere."""

    words: Score
    unknown_words: Score | None  # None if the tagger's vocabulary is not known
    whole_sentences: Score
    tags: dict[str, Score]  # the commonest first
    confusions: Counter[tuple[str, str]]  # mistakes by gold and predicted tag
    mistakes: list[Mistake]

    @staticmethod
    def of(alignment: Alignment, tagset: str, knows: Callable[[str], bool] | None) -> TagScores:
        given = _column(alignment.predicted, tagset)
        gold: Counter[str] = Counter()
        correct: Counter[str] = Counter()
        predicted = Counter(given)
        unknown, whole, mistakes = [], [], []
        partners = iter(alignment.partners)
        for sentence in alignment.gold:
            results = []
            for at, tag in enumerate(getattr(sentence, tagset)):
                partner = next(partners)
                guess = None if partner is None else given[partner]
                if tag is None:
                    predicted[guess] -= partner is not None
                    continue
                gold[tag] += 1
                correct[tag] += guess == tag
                results.append(guess == tag)
                if knows and not knows(sentence.forms[at]):
                    unknown.append(guess == tag)
                if partner is not None and guess != tag:
                    mistakes.append(Mistake(sentence, at, tag, guess or "_"))
            if results:
                whole.append(all(results))
        names = sorted(filter(None, {*gold, *+predicted}), key=lambda tag: (-gold[tag], tag))
        return TagScores(
            Score(correct.total(), gold.total(), predicted.total()),
            _accuracy(unknown) if knows else None,
            _accuracy(whole),
            {tag: Score(correct[tag], gold[tag], predicted[tag]) for tag in names},
            Counter((mistake.gold, mistake.predicted) for mistake in mistakes),
            mistakes,
        )


@dataclass
class Evaluation:
    """A tag set, or the lemmas, are scored only if both the gold and the tagger have them."""

    is_raw: bool  # the tagger cut the text into words and sentences itself
    words: Score
    sentences: Score
    tagsets: dict[str, TagScores]
    lemmas: Score | None

    @staticmethod
    def of(alignment: Alignment, knows: Callable[[str], bool] | None, is_raw: bool) -> Evaluation:
        gold, predicted, partners = alignment.gold, alignment.predicted, alignment.partners
        in_gold, in_predicted = (
            [name for name in (*TAGSETS, "lemmas") if any(_column(side, name))]
            for side in (gold, predicted)
        )
        tagsets = [name for name in TAGSETS if name in in_gold and name in in_predicted]
        if not tagsets:
            raise HinshiError(
                f"there is nothing to compare: the gold has {_tags_among(in_gold)}, "
                f"and the tagger gives {_tags_among(in_predicted)}"
            )
        aligned = sum(partner is not None for partner in partners)
        words = Score(aligned, len(partners), sum(len(sentence.forms) for sentence in predicted))
        lemmas = None
        if "lemmas" in in_gold and "lemmas" in in_predicted:
            given = _column(predicted, "lemmas")
            # As in the shared task, any lemma is right for a word whose gold has none.
            correct = sum(
                partner is not None and lemma in (None, "_", given[partner])
                for lemma, partner in zip(_column(gold, "lemmas"), partners, strict=True)
            )
            lemmas = words._replace(correct=correct)
        return Evaluation(
            is_raw,
            words,
            Score(alignment.shared_sentences, len(gold), len(predicted)),
            {name: TagScores.of(alignment, name, knows) for name in tagsets},
            lemmas,
        )


def _column(sentences: Sequence[Sentence], name: str) -> list[str | None]:
    return [value for s in sentences for value in getattr(s, name) or [None] * len(s.forms)]


def _tags_among(columns: list[str]) -> str:
    return " and ".join(name.upper() for name in columns if name in TAGSETS) or "no tags"


def _accuracy(results: list[bool]) -> Score:
    return Score(sum(results), len(results), len(results))


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
