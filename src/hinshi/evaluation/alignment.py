"""Pairing predicted words with gold ones, by the rules of the CoNLL 2018 shared task.

Two words match if they cover the same characters. The words of a multiword token have no
characters of their own, so there, words match by form, in order.
"""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from hinshi.errors import HinshiError, InputError
from hinshi.evaluation.scores import Score
from hinshi.formats import Sentence

Span = tuple[int, int]

INVISIBLE = frozenset(("Zs", "Zl", "Zp", "Cc", "Cf"))
EXCERPT = 30
MOST_PAIRS_IN_STRETCH = 1_000_000


@dataclass
class Alignment:
    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    gold_forms: list[str]
    partners: Sequence[int | None]  # for each gold word, the number of the predicted one
    sentences: Score
    is_one_to_one: bool  # the same words in the same sentences


def align_in_order(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    """For a tagger that was given the gold's words and sentences."""
    forms, count = column_of(gold, "forms"), len(gold)
    return Alignment(gold, predicted, forms, range(len(forms)), Score(count, count, count), True)


def align(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    gold_forms, predicted_forms = column_of(gold, "forms"), column_of(predicted, "forms")
    if gold_forms == predicted_forms:
        ends = (accumulate((len(s.forms) for s in side), initial=0) for side in (gold, predicted))
        shared = len(set.intersection(*(set(pairwise(side)) for side in ends)))
        in_order, sentences = range(len(gold_forms)), Score(shared, len(gold), len(predicted))
        return Alignment(gold, predicted, gold_forms, in_order, sentences, shared == len(gold))

    right, given = _Layout(gold), _Layout(predicted)
    _require_same_text(right, given)
    stretches = _merged(right.multiword_spans + given.multiword_spans)
    right_places, given_places = right.words_by_place(stretches), given.words_by_place(stretches)
    partners: list[int | None] = [None] * len(gold_forms)
    for place, words in right_places.items():
        others = given_places.get(place, [])
        if place in stretches:
            forms = [visible(gold_forms[word]).lower() for word in words]
            other_forms = [visible(predicted_forms[word]).lower() for word in others]
            for at, other_at in _common_subsequence(forms, other_forms):
                partners[words[at]] = others[other_at]
        else:
            for word, other in zip(words, others, strict=False):
                partners[word] = other
    shared = len(set(right.sentence_spans) & set(given.sentence_spans))
    sentences = Score(shared, len(gold), len(predicted))
    return Alignment(gold, predicted, gold_forms, partners, sentences, is_one_to_one=False)


def column_of(sentences: Sequence[Sentence], name: str) -> list[Any]:
    """A field of `Sentence` for all words, with None where a sentence lacks it."""
    values: list[Any] = []
    for sentence in sentences:
        values += getattr(sentence, name) or [None] * len(sentence.forms)
    return values


def visible(text: str) -> str:
    if text.isprintable():
        return text.replace(" ", "")
    return "".join(c for c in text if unicodedata.category(c) not in INVISIBLE)


class _Layout:
    """Where words and sentences lie among a corpus's visible characters."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.word_spans: list[Span] = []
        self.multiword_spans: list[Span] = []
        self.sentence_spans: list[Span] = []
        pieces, end = [], 0
        for sentence in sentences:
            start = end
            for token in sentence.tokens():
                pieces.append(visible(token.form))
                span = end, (end := end + len(pieces[-1]))
                self.word_spans += [span] * (token.stop - token.first)
                if token.stop - token.first > 1:
                    self.multiword_spans.append(span)
            self.sentence_spans.append((start, end))
        self.text = "".join(pieces)

    def words_by_place(self, stretches: dict[Span, None]) -> dict[Span, list[int]]:
        """A word's place is the stretch that it lies in, if any, and otherwise its own span."""
        places = defaultdict(list)
        remaining = iter(stretches)
        stretch = next(remaining, None)
        for word, (start, end) in enumerate(self.word_spans):
            while stretch and stretch[1] <= start:
                stretch = next(remaining, None)
            if stretch and stretch[0] <= start and end <= stretch[1]:
                places[stretch].append(word)
            else:
                places[start, end].append(word)
        return places

    def sentence_at(self, offset: int) -> Sentence:
        return self.sentences[bisect_right(self.sentence_spans, offset, key=lambda s: s[0]) - 1]

    def excerpt(self, offset: int) -> str:
        text = self.text[offset : offset + EXCERPT]
        return repr(text) if text else "no more text"


def _require_same_text(gold: _Layout, predicted: _Layout) -> None:
    if gold.text == predicted.text:
        return
    pairs = zip(gold.text + " ", predicted.text + "\n", strict=False)
    at = next(at for at, (right, given) in enumerate(pairs) if right != given)
    right, given = gold.sentence_at(at), predicted.sentence_at(at)
    fault = (
        f"the output has {predicted.excerpt(at)} where the gold "
        f"({right.source or 'sentence'}:{right.line}) has {gold.excerpt(at)}; "
        "apart from spaces, both must hold the same text"
    )
    raise InputError(given.source, given.line, fault) if given.source else HinshiError(fault)


def _merged(spans: list[Span]) -> dict[Span, None]:
    """The stretches of text that overlapping spans cover, in order."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return dict.fromkeys(merged)


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The positions of a longest common subsequence."""
    if len(left) * len(right) > MOST_PAIRS_IN_STRETCH:
        raise HinshiError(f"multiword tokens overlap for {len(left):,} words from {left[0]!r}")
    # lengths[i][j] is the length for left[i:] and right[j:].
    lengths = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        row, below = lengths[i], lengths[i + 1]
        for j in reversed(range(len(right))):
            row[j] = below[j + 1] + 1 if left[i] == right[j] else max(below[j], row[j + 1])
    i = j = 0
    while lengths[i][j]:
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif lengths[i + 1][j] == lengths[i][j]:
            i += 1
        else:
            j += 1
