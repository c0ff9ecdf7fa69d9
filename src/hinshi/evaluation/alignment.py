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

INVISIBLE_CATEGORIES = frozenset(("Zs", "Zl", "Zp", "Cc", "Cf"))
EXCERPT_LENGTH = 30
MAX_PAIRS_IN_REGION = 1_000_000


@dataclass
class Alignment:
    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    gold_forms: list[str]
    matches: Sequence[int | None]  # for each gold word, the index of the predicted one
    sentences: Score
    is_one_to_one: bool  # the same words in the same sentences


def align_in_order(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    """For a tagger that was given the gold's words and sentences."""
    forms = column_of(gold, "forms")
    sentences = Score(len(gold), len(gold), len(gold))
    return Alignment(gold, predicted, forms, range(len(forms)), sentences, is_one_to_one=True)


def align(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    gold_forms = column_of(gold, "forms")
    predicted_forms = column_of(predicted, "forms")
    if gold_forms == predicted_forms:
        correct = len(_word_ranges(gold) & _word_ranges(predicted))
        sentences = Score(correct, len(gold), len(predicted))
        in_order = range(len(gold_forms))
        is_one_to_one = correct == len(gold)
        return Alignment(gold, predicted, gold_forms, in_order, sentences, is_one_to_one)

    gold_layout = _Layout(gold)
    predicted_layout = _Layout(predicted)
    _require_same_text(gold_layout, predicted_layout)
    regions = _merge_overlapping(gold_layout.multiword_spans + predicted_layout.multiword_spans)
    multiword_regions = set(regions)
    predicted_by_span = predicted_layout.words_by_span(regions)
    matches: list[int | None] = [None] * len(gold_forms)
    for span, gold_words in gold_layout.words_by_span(regions).items():
        predicted_words = predicted_by_span.get(span, [])
        if span in multiword_regions:
            left = [visible(gold_forms[word]).lower() for word in gold_words]
            right = [visible(predicted_forms[word]).lower() for word in predicted_words]
            for i, j in _common_subsequence(left, right):
                matches[gold_words[i]] = predicted_words[j]
        else:
            for gold_word, predicted_word in zip(gold_words, predicted_words, strict=False):
                matches[gold_word] = predicted_word
    correct = len(set(gold_layout.sentence_spans) & set(predicted_layout.sentence_spans))
    sentences = Score(correct, len(gold), len(predicted))
    return Alignment(gold, predicted, gold_forms, matches, sentences, is_one_to_one=False)


def _word_ranges(sentences: Sequence[Sentence]) -> set[Span]:
    """Each sentence's start and end, counted in words."""
    return set(pairwise(accumulate((len(sentence.forms) for sentence in sentences), initial=0)))


def column_of(sentences: Sequence[Sentence], name: str) -> list[Any]:
    """A field of `Sentence` for all words, with None where a sentence lacks it."""
    values: list[Any] = []
    for sentence in sentences:
        values += getattr(sentence, name) or [None] * len(sentence.forms)
    return values


def visible(text: str) -> str:
    if text.isprintable():
        return text.replace(" ", "")
    return "".join(c for c in text if unicodedata.category(c) not in INVISIBLE_CATEGORIES)


class _Layout:
    """Where words and sentences lie among a corpus's visible characters."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.word_spans: list[Span] = []
        self.multiword_spans: list[Span] = []
        self.sentence_spans: list[Span] = []
        pieces = []
        offset = 0
        for sentence in sentences:
            sentence_start = offset
            for token in sentence.tokens():
                piece = visible(token.form)
                pieces.append(piece)
                span = (offset, offset + len(piece))
                offset += len(piece)
                word_count = token.stop - token.first
                self.word_spans += [span] * word_count
                if word_count > 1:
                    self.multiword_spans.append(span)
            self.sentence_spans.append((sentence_start, offset))
        self.text = "".join(pieces)

    def words_by_span(self, regions: list[Span]) -> dict[Span, list[int]]:
        """Groups word indices by the region that they lie in, or else by their own span."""
        groups = defaultdict(list)
        remaining = iter(regions)
        region = next(remaining, None)
        for word, (start, end) in enumerate(self.word_spans):
            while region and region[1] <= start:
                region = next(remaining, None)
            if region and region[0] <= start and end <= region[1]:
                groups[region].append(word)
            else:
                groups[start, end].append(word)
        return groups

    def sentence_at(self, offset: int) -> Sentence:
        index = bisect_right(self.sentence_spans, offset, key=lambda span: span[0]) - 1
        return self.sentences[index]

    def excerpt(self, offset: int) -> str:
        text = self.text[offset : offset + EXCERPT_LENGTH]
        return repr(text) if text else "no more text"


def _require_same_text(gold: _Layout, predicted: _Layout) -> None:
    if gold.text == predicted.text:
        return
    # The two different last characters make the end of the shorter text a difference too.
    pairs = zip(gold.text + " ", predicted.text + "\n", strict=False)
    offset = next(index for index, (left, right) in enumerate(pairs) if left != right)
    gold_sentence = gold.sentence_at(offset)
    predicted_sentence = predicted.sentence_at(offset)
    message = (
        f"the output has {predicted.excerpt(offset)} where the gold "
        f"({gold_sentence.source or 'sentence'}:{gold_sentence.line}) has {gold.excerpt(offset)}; "
        "apart from spaces, both must hold the same text"
    )
    if predicted_sentence.source:
        raise InputError(predicted_sentence.source, predicted_sentence.line, message)
    raise HinshiError(message)


def _merge_overlapping(spans: list[Span]) -> list[Span]:
    """The regions of text that the spans cover, in order."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The positions of a longest common subsequence."""
    if len(left) * len(right) > MAX_PAIRS_IN_REGION:
        raise HinshiError(f"multiword tokens overlap for {len(left):,} words from {left[0]!r}")
    # lengths[i][j] is the length for left[i:] and right[j:].
    lengths = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        row = lengths[i]
        below = lengths[i + 1]
        for j in reversed(range(len(right))):
            row[j] = below[j + 1] + 1 if left[i] == right[j] else max(below[j], row[j + 1])
    i = j = 0
    while lengths[i][j]:
        if left[i] == right[j]:
            yield i, j
            i += 1
            j += 1
        elif lengths[i + 1][j] == lengths[i][j]:
            i += 1
        else:
            j += 1
