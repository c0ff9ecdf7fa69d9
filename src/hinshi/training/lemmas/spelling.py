"""Read words as the engine does: in lower case and the normal form, with their capitals apart."""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors

# A third of Turkish words have ı. In languages where the capital of i is I, only some names do.
MIN_DOTLESS_I_FRACTION = 0.03


class Shape(IntEnum):
    """Where a form has capitals, as in native/lemmas/spelling.hpp."""

    LOWER = 0  # dog
    TITLE = 1  # Dog
    SHORT_UPPER = 2  # DOG
    LONG_UPPER = 3  # HOUNDS
    MIXED = 4  # DoG


class Casing(IntEnum):
    """What happens to the letters that a lemma takes from its form."""

    KEEP = 0
    LOWER = 1
    TITLE = 2
    UPPER = 3


CASING_BITS = 2
CASING_OF_SHAPE: dict[int, Casing] = {
    Shape.LOWER: Casing.LOWER,
    Shape.TITLE: Casing.TITLE,
    Shape.SHORT_UPPER: Casing.UPPER,
    Shape.LONG_UPPER: Casing.UPPER,
    Shape.MIXED: Casing.KEEP,
}


class Spelling(NamedTuple):
    word: str  # in lower case; every way of typing the form is looked up under this
    written: str  # in the normal form, with its capitals
    shape: int  # a `Shape`


class CachedOrthography:
    """Reads words with the engine's `_native.Orthography`, and caches each as a `Spelling`."""

    def __init__(self, arrays: Arrays) -> None:
        """`arrays` are a model's tensors, or those of `learn_letters` with a normal form."""
        self._native = _native.Orthography(to_tensors(arrays))
        self.read = cache(self._read)

    def _read(self, text: str) -> Spelling | None:
        """Return None for text that is empty, or too long to be an inflected word."""
        fields = self._native.read(text)
        if fields is None:
            return None
        spelling = Spelling(*fields)
        return spelling if spelling.word else None

    def fold(self, text: str) -> str:
        """Return the word under which a text is looked up."""
        spelling = self.read(text)
        return spelling.word if spelling else text

    def casing_of(self, lemma: str) -> Casing:
        """Return the casing that gives a lemma its capitals."""
        spelling = self.read(lemma)
        return CASING_OF_SHAPE[spelling.shape] if spelling else Casing.KEEP


def learn_letters(forms: Collection[str]) -> Arrays:
    """Return the tensors that pair each lower-case letter of a language with its capital."""
    capitals = {}
    for letter in set("".join(forms).lower()):
        capital = letter.upper()
        if len(capital) == 1 and capital != letter and capital.lower() == letter:
            capitals[letter] = capital
    if sum("ı" in form for form in forms) > MIN_DOTLESS_I_FRACTION * len(forms):
        capitals |= {"i": "İ", "ı": "I"}
    letters = sorted(capitals)
    return {
        "lemmas.small_letters": np.array([ord(letter) for letter in letters], np.uint32),
        "lemmas.capitals": np.array([ord(capitals[letter]) for letter in letters], np.uint32),
    }
