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
MAX_PAIRS_IN_REGION = 1_000_000  # Matching by form takes quadratic time.


@dataclass
class Alignment:
    """Which predicted word goes with each gold word. Words are counted through the whole corpus."""

    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    gold_forms: list[str]
    # For each gold word, the index of the predicted word. It is a range if all words are the same.
    matches: Sequence[int | None]
    sentences: Score
    is_one_to_one: bool  # Both sides have the same words in the same sentences.


def align_in_order(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    """Align the output of a tagger that was given the gold's words and sentences."""
    forms = column_of(gold, "forms")
    sentences = Score(correct=len(gold), gold=len(gold), predicted=len(gold))
    return Alignment(gold, predicted, forms, range(len(forms)), sentences, is_one_to_one=True)


def align(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> Alignment:
    """Align two tokenizations of one text. It is an error if the texts differ."""
    gold_forms = column_of(gold, "forms")
    predicted_forms = column_of(predicted, "forms")
    matches: Sequence[int | None]
    if gold_forms == predicted_forms:
        matches = range(len(gold_forms))
        shared_sentences = _word_ranges(gold) & _word_ranges(predicted)
        is_one_to_one = len(shared_sentences) == len(gold)
    else:
        gold_spans = _CharacterSpans(gold, gold_forms)
        predicted_spans = _CharacterSpans(predicted, predicted_forms)
        _require_same_text(gold_spans, predicted_spans)
        matches = _match_words(gold_spans, predicted_spans)
        shared_sentences = set(gold_spans.sentence_spans) & set(predicted_spans.sentence_spans)
        is_one_to_one = False
    sentences = Score(correct=len(shared_sentences), gold=len(gold), predicted=len(predicted))
    return Alignment(gold, predicted, gold_forms, matches, sentences, is_one_to_one)


def _match_words(gold: _CharacterSpans, predicted: _CharacterSpans) -> list[int | None]:
    """Return the index of the predicted word that matches each gold word, or None."""
    regions = _merge_overlapping(gold.multiword_spans + predicted.multiword_spans)
    multiword_regions = set(regions)
    predicted_by_span = predicted.words_by_span(regions)
    matches: list[int | None] = [None] * len(gold.forms)
    for span, gold_words in gold.words_by_span(regions).items():
        predicted_words = predicted_by_span.get(span, [])
        if span in multiword_regions:
            left = [visible(gold.forms[word]).lower() for word in gold_words]
            right = [visible(predicted.forms[word]).lower() for word in predicted_words]
            for i, j in _common_subsequence(left, right):
                matches[gold_words[i]] = predicted_words[j]
        else:
            for gold_word, predicted_word in zip(gold_words, predicted_words, strict=False):
                matches[gold_word] = predicted_word
    return matches


def _word_ranges(sentences: Sequence[Sentence]) -> set[Span]:
    """Return each sentence's start and end, counted in words."""
    return set(pairwise(sentence_bounds(sentences)))


def sentence_bounds(sentences: Sequence[Sentence]) -> list[int]:
    """Return the index of each sentence's first word, and then the number of words."""
    lengths = (len(sentence.forms) for sentence in sentences)
    return [0, *accumulate(lengths)]


def column_of(sentences: Sequence[Sentence], name: str) -> list[Any]:
    """Return a field of `Sentence` for all words, with None where a sentence lacks it."""
    values: list[Any] = []
    for sentence in sentences:
        values += getattr(sentence, name) or [None] * len(sentence.forms)
    return values


def visible(text: str) -> str:
    """Remove spaces and invisible characters."""
    if text.isprintable():
        return text.replace(" ", "")
    return "".join(char for char in text if unicodedata.category(char) not in INVISIBLE_CATEGORIES)


class _CharacterSpans:
    """The spans of a corpus's words and sentences, in its text without spaces."""

    def __init__(self, sentences: Sequence[Sentence], forms: list[str]) -> None:
        self.sentences = sentences
        self.forms = forms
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
        """Group word indices by the region that they lie in, or else by their own span."""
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


def _require_same_text(gold: _CharacterSpans, predicted: _CharacterSpans) -> None:
    if gold.text == predicted.text:
        return
    offset = _first_difference(gold.text, predicted.text)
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


def _first_difference(left: str, right: str) -> int:
    for index, (left_char, right_char) in enumerate(zip(left, right, strict=False)):
        if left_char != right_char:
            return index
    return min(len(left), len(right))


def _merge_overlapping(spans: list[Span]) -> list[Span]:
    """Return the regions of text that the spans cover, in order."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            previous_start, previous_end = merged.pop()
            merged.append((previous_start, max(end, previous_end)))
        else:
            merged.append((start, end))
    return merged


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of indices of a longest common subsequence."""
    if len(left) * len(right) > MAX_PAIRS_IN_REGION:
        raise HinshiError(f"multiword tokens overlap for {len(left):,} words from {left[0]!r}")
    # lengths[i][j] is the length for left[i:] and right[j:].
    lengths = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        row = lengths[i]
        below = lengths[i + 1]
        for j in reversed(range(len(right))):
            if left[i] == right[j]:
                row[j] = below[j + 1] + 1
            else:
                row[j] = max(below[j], row[j + 1])
    i = 0
    j = 0
    while lengths[i][j]:
        if left[i] == right[j]:
            yield i, j
            i += 1
            j += 1
        elif lengths[i + 1][j] == lengths[i][j]:
            i += 1
        else:
            j += 1
