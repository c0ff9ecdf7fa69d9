"""Describe how a word becomes its lemma, as an edit at each end. native/lemmas/ applies them."""

from __future__ import annotations

from typing import NamedTuple

# The lengths of an inflectional prefix, such as the "ge" of German participles.
PREFIX_LENGTHS = range(2, 6)
# A word and its lemma could share fewer letters after such a prefix by chance.
MIN_STEM_LENGTH = 3
# An edit that fewer words have is irregular.
MIN_WORDS_FOR_REGULAR_EDIT = 3


class Edit(NamedTuple):
    """A change at one end of a word."""

    removed: str
    added: str


class Edits(NamedTuple):
    beginning: Edit
    ending: Edit


NO_EDIT = Edit("", "")
NO_EDITS = Edits(NO_EDIT, NO_EDIT)


class _Stem(NamedTuple):
    """The letters that a word and its lemma have in common."""

    word_start: int
    lemma_start: int
    length: int


def find_edits(word: str, lemma: str) -> Edits:
    """Return the edits that turn a word into its lemma.

    Usually only the ending changes. "aufgeräumt" also has "aufge" replaced, for "aufräumen".
    """
    if word == lemma:
        return NO_EDITS
    word_start, lemma_start, length = _find_stem(word, lemma)
    # "gegeben" loses its first "ge", and not its second.
    while lemma_start > 0 and word[word_start - 1] == lemma[lemma_start - 1]:
        word_start -= 1
        lemma_start -= 1
        length += 1
    # The edit of "stopped" is from -pped to -p, so that it does not apply to "seeped".
    end = word_start + length
    if length > 1 and end < len(word) and word[end] == word[end - 1]:
        length -= 1
    beginning = Edit(word[:word_start], lemma[:lemma_start])
    ending = Edit(word[word_start + length :], lemma[lemma_start + length :])
    return Edits(beginning, ending)


def _find_stem(word: str, lemma: str) -> _Stem:
    """Return the common start of both, unless skipping a prefix covers more of the lemma."""
    shared = common_prefix_length(word, lemma)
    best = _Stem(word_start=0, lemma_start=0, length=shared)
    if len(lemma) - shared < MIN_STEM_LENGTH:
        return best
    # A prefix may also replace the stem's first letter: Indonesian "menulis" is from "tulis".
    lemma_starts = [shared] if shared > 0 else [0, 1]
    for lemma_start in lemma_starts:
        for prefix_length in PREFIX_LENGTHS:
            word_start = shared + prefix_length
            length = common_prefix_length(word[word_start:], lemma[lemma_start:])
            if length >= MIN_STEM_LENGTH and lemma_start + length > best.lemma_start + best.length:
                best = _Stem(word_start, lemma_start, length)
    return best


def common_prefix_length(first: str, second: str) -> int:
    length = min(len(first), len(second))
    while first[:length] != second[:length]:
        length -= 1
    return length
