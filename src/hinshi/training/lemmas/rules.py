"""How a form becomes its lemma. This mirrors native/lemmas/lemmatiser.cpp."""

from __future__ import annotations

from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

LONGEST_WORD = 64
LONGEST_ACRONYM = 4
SHORTEST_STEM = 3

_STRAIGHT = str.maketrans("’ʼ", "''")
# With these two out of the way, `str.lower` maps each letter to one, whatever its neighbours.
_SMALL = str.maketrans("İΣ", "iσ")


class Shape(IntEnum):
    """Where a form has capitals."""

    SMALL = 0
    INITIAL = 1
    SHORT_CAPITALS = 2
    LONG_CAPITALS = 3
    MIXED = 4


class Casing(IntEnum):
    """What happens to the letters that a lemma takes from its form."""

    KEEP = 0
    LOWER = 1
    TITLE = 2
    UPPER = 3


class Edit(NamedTuple):
    """A change at one end of a word."""

    removed: str
    added: str

    def on_ending(self, word: str) -> str:
        return word[: len(word) - len(self.removed)] + self.added


NO_EDIT = Edit("", "")


class Rule(NamedTuple):
    beginning: Edit
    ending: Edit
    casings: tuple[Casing, ...]  # one for each shape


def lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_SMALL).lower()


def fold(form: str) -> str:
    """The word under which all spellings of a form are looked up."""
    return lower(form).translate(_STRAIGHT)


def shape_of(form: str) -> Shape:
    small = lower(form)
    if form == small:
        return Shape.SMALL
    if form[1:] == small[1:]:
        return Shape.INITIAL
    return Shape.MIXED if any(map(str.islower, form)) else capitals_shape(form)


def capitals_shape(word: str) -> Shape:
    return Shape.LONG_CAPITALS if len(word) > LONGEST_ACRONYM else Shape.SHORT_CAPITALS


def casing_of(lemma: str) -> Casing:
    """The casing that gives a lemma's capitals."""
    return (Casing.LOWER, Casing.TITLE, Casing.UPPER, Casing.UPPER, Casing.KEEP)[shape_of(lemma)]


def find_edits(word: str, lemma: str) -> tuple[Edit, Edit]:
    """The edits at the beginning and at the end of a word that give its lemma."""
    start = lemma_start = 0
    size = min(len(word), len(lemma))
    while word[:size] != lemma[:size]:
        size -= 1
    if size < SHORTEST_STEM and word != lemma:
        stem = SequenceMatcher(None, word, lemma, autojunk=False).find_longest_match()
        if stem.size >= SHORTEST_STEM:
            start, lemma_start, size = stem
    return (
        Edit(word[:start], lemma[:lemma_start]),
        Edit(word[start + size :], lemma[lemma_start + size :]),
    )
