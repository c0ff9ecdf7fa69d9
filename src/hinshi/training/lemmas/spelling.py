"""Capitals and accents. This mirrors native/lemmas/spelling.hpp."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import IntEnum

from hinshi import _native

LONGEST_WORD = 64
LONGEST_ACRONYM = 4
DOTLESS_SHARE = 0.03  # A third of Turkish words have ı. Elsewhere, only some names do.

_STRAIGHT = str.maketrans("’ʼ", "''")


class Shape(IntEnum):
    """Where a form has capitals: dog, Dog, DOG, HOUNDS, DoG."""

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


class Alphabet:
    """A language's small and capital letters, learned from its words."""

    def __init__(self, forms: Collection[str]) -> None:
        self._has_dotless_i = sum("ı" in form for form in forms) > DOTLESS_SHARE * len(forms)
        # With İ and Σ out of the way, `str.lower` maps each letter to one, whatever its neighbours.
        self._small = str.maketrans("İΣI", "iσı" if self._has_dotless_i else "iσi")

    def lower(self, text: str) -> str:
        if text.isascii() and not self._has_dotless_i:
            return text.lower()
        return text.translate(self._small).lower()

    def fold(self, form: str) -> str:
        """The word under which all spellings of a form are looked up."""
        word = self.lower(compose(form))
        return word if word.isascii() else word.translate(_STRAIGHT)

    def capitals(self, words: Iterable[str]) -> dict[str, str]:
        """The capital of each small letter in these words."""
        letters = set("".join(words))
        pairs = {c: c.upper() for c in letters if len(c.upper()) == 1 and c.upper() != c}
        pairs = {small: capital for small, capital in pairs.items() if capital.lower() == small}
        return pairs | {"i": "İ", "ı": "I"} if self._has_dotless_i else pairs


def compose(text: str) -> str:
    """With each accent joined to its letter."""
    return text if text.isascii() else _native.compose_accents(text)


def shape_of(form: str) -> Shape:
    if form == form.lower():
        return Shape.SMALL
    if form[1:] == form[1:].lower():
        return Shape.INITIAL
    return Shape.MIXED if any(map(str.islower, form)) else capitals_shape(form)


def capitals_shape(word: str) -> Shape:
    return Shape.LONG_CAPITALS if len(word) > LONGEST_ACRONYM else Shape.SHORT_CAPITALS


def casing_of(lemma: str) -> Casing:
    """The casing that gives a lemma's capitals."""
    return (Casing.LOWER, Casing.TITLE, Casing.UPPER, Casing.UPPER, Casing.KEEP)[shape_of(lemma)]
