"""How a form becomes its lemma: an edit at each end. native/lemmas/edits.hpp applies them."""

from __future__ import annotations

from typing import NamedTuple

MIN_STEM = 3  # letters that a word and its lemma must share after a prefix
PREFIX_SIZES = range(2, 6)


class Edit(NamedTuple):
    """A change at one end of a word."""

    removed: str
    added: str


NO_EDIT = Edit("", "")
Edits = tuple[Edit, Edit]  # at the beginning and at the end


def find_edits(word: str, lemma: str) -> Edits:
    """Only the ending changes, unless a prefix hides the stem, as in "aufgeräumt"."""
    if word == lemma:
        return NO_EDIT, NO_EDIT
    shared = shared_length(word, lemma)
    best = (0, 0, shared)  # where the stem starts in the word and in the lemma, and its length
    if len(lemma) - shared >= MIN_STEM:
        # A prefix may also replace the first letter of a stem, as in Indonesian "menulis".
        for lemma_start in (shared,) if shared else (0, 1):
            for size in PREFIX_SIZES:
                length = shared_length(word[shared + size :], lemma[lemma_start:])
                if length >= MIN_STEM and lemma_start + length > best[1] + best[2]:
                    best = (shared + size, lemma_start, length)
    start, lemma_start, length = best
    # "gegeben" loses its first "ge", and not its second.
    while lemma_start and word[start - 1] == lemma[lemma_start - 1]:
        start -= 1
        lemma_start -= 1
        length += 1
    # The edit of "stopped" is from -pped to -p, so that it does not fit "seeped".
    end = start + length
    if length > 1 and end < len(word) and word[end] == word[end - 1]:
        length -= 1
    beginning = Edit(word[:start], lemma[:lemma_start])
    ending = Edit(word[start + length :], lemma[lemma_start + length :])
    return beginning, ending


def shared_length(one: str, other: str) -> int:
    length = min(len(one), len(other))
    while one[:length] != other[:length]:
        length -= 1
    return length
