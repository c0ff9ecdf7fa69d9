"""Deciding what ends a sentence in a file with one word per line.

The functions take the word on each of the file's first lines, with None for a blank line.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

FULL_STOPS = frozenset((".", "!", "?", "。", "！", "？", "।"))
SENTENCE_ELEMENTS = frozenset(("s", "sentence", "sent"))
BLOCK_ELEMENTS = SENTENCE_ELEMENTS | {
    "p", "para", "paragraph", "head", "div", "u", "chapter", "doc", "document", "text",
}  # fmt: skip
MAX_WORDS_PER_FULL_STOP = 50  # With fewer full stops, a file is a list rather than running text.
MIN_SINGLE_WORD_FRACTION = 0.9


def is_double_spaced(words: Sequence[str | None]) -> bool:
    """Return whether the file is running text with a blank line after every word."""
    groups = _split_at_blank_lines(words)
    full_stop_count = sum(1 for group in groups if group[0] in FULL_STOPS)
    single_word_count = sum(1 for group in groups if len(group) == 1)
    is_running_text = full_stop_count > len(groups) / MAX_WORDS_PER_FULL_STOP
    return is_running_text and single_word_count > MIN_SINGLE_WORD_FRACTION * len(groups)


def find_full_stops(words: Sequence[str | None]) -> frozenset[str]:
    """Return the words that end a sentence, or none if the file's blank lines already do.

    Blank lines are outvoted if they are stray, or only end paragraphs. Then more full stops are
    followed directly by a word.
    """
    groups = _split_at_blank_lines(words)
    votes_for_blank_lines = 0
    for group in groups[:-1]:
        # A blank line where there is no full stop is stronger evidence.
        votes_for_blank_lines += 1 if group[-1] in FULL_STOPS else 2
    votes_for_full_stops = 0
    for group in groups:
        for word, next_word in pairwise(group):
            if word in FULL_STOPS and any(map(str.isalnum, next_word)):
                votes_for_full_stops += 1
    if votes_for_blank_lines > votes_for_full_stops and not is_double_spaced(words):
        return frozenset()
    return FULL_STOPS


def _split_at_blank_lines(words: Sequence[str | None]) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for word in words:
        if word:
            groups[-1].append(word)
        else:
            groups.append([])
    return [group for group in groups if group]
