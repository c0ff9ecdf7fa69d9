"""How a form becomes its lemma. This mirrors native/lemmas/lemmatiser.cpp."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import NamedTuple

from hinshi.training.lemmas.spelling import Casing

SHORTEST_STEM = 3
PRODUCTIVE = 5  # words that must share an edit for it to be regular
DOUBLE = "\0"  # stands for the second of two equal letters


class Edit(NamedTuple):
    """A change at one end of a word."""

    removed: str
    added: str

    def on_ending(self, word: str) -> str:
        return word[: len(word) - len(self.removed)] + self.added


NO_EDIT = Edit("", "")
Edits = tuple[Edit, Edit]  # at the beginning and at the end


class Rule(NamedTuple):
    beginning: Edit
    ending: Edit
    casings: tuple[Casing, ...]  # one for each shape


def find_edits(word: str, lemma: str) -> Edits:
    """The edits at the beginning and at the end of a word that give its lemma."""
    if word == lemma:
        return NO_EDIT, NO_EDIT
    start = lemma_start = 0
    size = min(len(word), len(lemma))
    while word[:size] != lemma[:size]:
        size -= 1
    if size < SHORTEST_STEM:
        stem = SequenceMatcher(None, word, lemma, autojunk=False).find_longest_match()
        if stem.size >= SHORTEST_STEM:
            start, lemma_start, size = stem
    return (
        Edit(word[:start], lemma[:lemma_start]),
        Edit(word[start + size :], lemma[lemma_start + size :]),
    )


def generalised(word: str, ending: Edit) -> Edit:
    """The edits of "bigger" and "sadder" are one: a doubled letter and "er" go."""
    size = len(ending.removed)
    if 1 < size < len(word) and not ending.added and word[-size] == word[-size - 1]:
        return Edit(DOUBLE + ending.removed[1:], "")
    return ending
