"""Treating a hyphenated word as one word, although a model may tag it in parts: user - friendly."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Sequence
from itertools import compress, count

from hinshi.tokens import Token, field_getter

HYPHENS = frozenset("-\u2010\u2011")
HYPHEN = re.compile("|".join(HYPHENS))
# A hyphen that follows one of these characters is not inside a word.
NOT_WORD_ENDS = HYPHENS | set("([{\"'“‘«,;:/")

_form_of = field_getter("form")


def hyphens_in_sentence(sentence: Sequence[Token]) -> list[int]:
    """Return the indices of the tokens that are hyphens inside words, in order."""
    # For speed, only the hyphens reach the Python loop below.
    if HYPHENS.isdisjoint(map(_form_of, sentence)):
        return []
    is_hyphen = map(HYPHENS.__contains__, map(_form_of, sentence))
    found = []
    for index in compress(count(), is_hyphen):
        if index in (0, len(sentence) - 1):
            continue
        before, hyphen, after = sentence[index - 1 : index + 2]
        has_no_spaces = before.end == hyphen.start and hyphen.end == after.start
        if has_no_spaces and _is_inside_word(before.form[-1:], after.form[:1]):
            found.append(index)
    return found


def hyphens_in_text(text: str, starts: Sequence[int], ends: Sequence[int]) -> set[int]:
    """Return the indices of the hyphens inside words, given the offsets of a text's tokens."""
    found = set()
    for match in HYPHEN.finditer(text):
        start, end = match.span()
        index = bisect_left(starts, start)
        if not 0 < index < len(starts) - 1:
            continue
        is_token = starts[index] == start and ends[index] == end
        has_no_spaces = ends[index - 1] == start and starts[index + 1] == end
        if is_token and has_no_spaces and _is_inside_word(text[start - 1], text[end]):
            found.add(index)
    return found


def word_bounds(first: int, stop: int, hyphens: Container[int]) -> list[int]:
    """Return the token index at which each whole word from `first` on starts, and then `stop`."""
    later_starts = [
        index
        for index in range(first + 1, stop)
        if index not in hyphens and index - 1 not in hyphens
    ]
    return [first, *later_starts, stop]


def join_hyphenated(sentence: Sequence[Token], hyphens: Sequence[int]) -> list[Token]:
    """Return the sentence with one token for each hyphenated word."""
    words = list(sentence)
    for index in reversed(hyphens):
        first, hyphen, last = words[index - 1 : index + 2]
        words[index - 1 : index + 2] = [_join(first, hyphen, last)]
    return words


def widen_to_words(
    spans: Iterable[tuple[int, int]], bounds: Sequence[int]
) -> list[tuple[int, int]]:
    """Convert spans of tokens to spans of whole words. Spans that share a word are merged."""
    widened: list[tuple[int, int]] = []
    for start, end in spans:
        first_word = bisect_right(bounds, start) - 1
        if widened and first_word < widened[-1][1]:
            first_word, _ = widened.pop()
        widened.append((first_word, bisect_left(bounds, end)))
    return widened


def _is_inside_word(character_before: str, character_after: str) -> bool:
    return character_after.isalnum() and character_before not in NOT_WORD_ENDS


def _join(first: Token, hyphen: Token, last: Token) -> Token:
    """Return one token for a hyphenated word. It has the tags of the last part."""
    form = first.form + hyphen.form + last.form
    lemma = last.lemma
    if lemma:
        lemma = (first.lemma or first.form) + hyphen.form + lemma
    return last._replace(form=form, lemma=lemma, start=first.start)
