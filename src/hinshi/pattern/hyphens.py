"""Hyphenated words, which a model may tag in parts: user - friendly."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Sequence
from itertools import compress, count
from operator import itemgetter

from hinshi.tokens import Token

HYPHENS = frozenset("-\u2010\u2011")
NO_WORD_ENDS = HYPHENS | set("([{\"'“‘«,;:/")

_form = itemgetter(Token._fields.index("form"))


def _joins(before: str, after: str) -> bool:
    """Whether a hyphen between these two characters is inside a word."""
    return after.isalnum() and before not in NO_WORD_ENDS


def hyphens_in_sentence(sentence: Sequence[Token]) -> list[int]:
    """The indices of the tokens that are hyphens inside words."""
    if HYPHENS.isdisjoint(map(_form, sentence)):
        return []
    candidates = compress(count(), map(HYPHENS.__contains__, map(_form, sentence)))
    return [
        index
        for index in candidates
        if 0 < index < len(sentence) - 1
        and sentence[index - 1].end == sentence[index].start
        and sentence[index].end == sentence[index + 1].start
        and _joins(sentence[index - 1].form[-1:], sentence[index + 1].form[:1])
    ]


def hyphens_in_text(text: str, starts: Sequence[int], ends: Sequence[int]) -> list[int]:
    """The same for a whole text, whose tokens have these offsets."""
    found = []
    for hyphen in HYPHENS:
        offset = 0
        while (offset := text.find(hyphen, offset + 1)) > 0:
            index = bisect_left(starts, offset)
            if (
                0 < index < len(starts) - 1
                and ends[index - 1] == starts[index] == offset
                and ends[index] == starts[index + 1] == offset + 1
                and _joins(text[offset - 1], text[offset + 1])
            ):
                found.append(index)
    return sorted(found)


def word_bounds(first: int, stop: int, hyphens: Container[int]) -> list[int]:
    """Among these tokens, the index at which each whole word starts, and last `stop`."""
    inner = (at for at in range(first + 1, stop) if at not in hyphens and at - 1 not in hyphens)
    return [first, *inner, stop]


def joined(first: Token, hyphen: Token, last: Token) -> Token:
    """One token for a hyphenated word. It has the tags of its last part."""
    form = first.form + hyphen.form + last.form
    lemma = last.lemma and (first.lemma or first.form) + hyphen.form + last.lemma
    return Token(
        form, last.upos, last.xpos, lemma, last.confidence, first.start, last.end, last.feats
    )
