"""What ends a sentence in a file with a word on each line."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

FULL_STOPS = frozenset((".", "!", "?", "。", "！", "？", "।"))
SENTENCE_ELEMENTS = frozenset(("s", "sentence", "sent"))
BLOCK_ELEMENTS = SENTENCE_ELEMENTS | {
    "p", "para", "paragraph", "head", "div", "u", "chapter", "doc", "document", "text",
}  # fmt: skip


def is_double_spaced(words: Sequence[str | None]) -> bool:
    """Whether a blank line, given as None, follows each word of a running text."""
    runs = _runs(words)
    stops = sum(run[0] in FULL_STOPS for run in runs)
    return stops > len(runs) / 50 and sum(len(run) == 1 for run in runs) > 0.9 * len(runs)


def full_stops_of(words: Sequence[str | None]) -> frozenset[str]:
    """The words that end a sentence: none if the blank lines, given as None, already do.

    A stray blank line, or one after each paragraph, is outnumbered by the full stops that lie
    inside runs of words. A blank line after any other word is a surer sign, and counts twice.
    """
    runs = _runs(words)
    breaks = sum(1 + (run[-1] not in FULL_STOPS) for run in runs[:-1])
    stops = sum(
        word in FULL_STOPS and any(map(str.isalnum, following))
        for run in runs
        for word, following in pairwise(run)
    )
    return frozenset() if breaks > stops and not is_double_spaced(words) else FULL_STOPS


def _runs(words: Sequence[str | None]) -> list[list[str]]:
    return [list(filter(None, run)) for is_run, run in groupby(words, bool) if is_run]
