"""Words as the engine spells them, and the capitals of their lemmas."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors

# A third of Turkish words have ı. Elsewhere, only some names do.
MIN_DOTLESS_FRACTION = 0.03


class Shape(IntEnum):
    """Where a form has capitals: dog, Dog, DOG, HOUNDS, DoG. As in native/lemmas/spelling.hpp."""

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


CAPITALS = (Shape.SHORT_CAPITALS, Shape.LONG_CAPITALS)
CASING_OF_SHAPE = (Casing.LOWER, Casing.TITLE, Casing.UPPER, Casing.UPPER, Casing.KEEP)


class Spelling(NamedTuple):
    word: str  # in lower case: all ways of writing a form are looked up under this
    written: str  # in the normal form, with its capitals
    shape: int


class Orthography:
    def __init__(self, arrays: Arrays) -> None:
        """`arrays` are a model's, or those of `learn_letters` with its normal form."""
        self._native = _native.Orthography(to_tensors(arrays))
        self.read = cache(self._read)

    def _read(self, text: str) -> Spelling | None:
        """None for text that is empty, or too long to be an inflected word."""
        found = self._native.read(text)
        return Spelling(*found) if found and found[0] else None

    def fold(self, text: str) -> str:
        spelling = self.read(text)
        return spelling.word if spelling else text

    def casing_of(self, lemma: str) -> Casing:
        """The casing that gives a lemma's capitals."""
        spelling = self.read(lemma)
        return CASING_OF_SHAPE[spelling.shape] if spelling else Casing.KEEP


def learn_letters(forms: Collection[str]) -> Arrays:
    """The capital of each small letter in a language's words."""
    capitals = {}
    for letter in set("".join(forms).lower()):
        capital = letter.upper()
        if len(capital) == 1 and capital != letter and capital.lower() == letter:
            capitals[letter] = capital
    if sum("ı" in form for form in forms) > MIN_DOTLESS_FRACTION * len(forms):
        capitals |= {"i": "İ", "ı": "I"}
    letters = sorted(capitals)
    return {
        "lemmas.small_letters": np.array([ord(each) for each in letters], np.uint32),
        "lemmas.capitals": np.array([ord(capitals[each]) for each in letters], np.uint32),
    }
