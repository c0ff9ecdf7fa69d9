"""Sentences in the wrong case, as people type queries, shout and write headlines."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from hinshi.training.arrays import Numbers


def _capitalised(form: str) -> str:
    return form[:1].upper() + form[1:]


def _in_headline(form: str) -> str:
    return _capitalised(form) if len(form) > 3 else form


# Each with its share of the recased sentences.
CASINGS: dict[Callable[[str], str], float] = {
    str.lower: 3 / 8,
    str.upper: 3 / 8,
    _capitalised: 1 / 8,
    _in_headline: 1 / 8,
}


class Recasing:
    def __init__(self, forms: list[str], share: float) -> None:
        """`self.forms` starts with `forms`, and goes on with their other casings."""
        casings = CASINGS if share else {}
        numbers = {form: number for number, form in enumerate(forms)}
        recased = [[numbers.setdefault(c(form), len(numbers)) for form in forms] for c in casings]
        self.forms = list(numbers)
        self._numbers = np.array([range(len(forms)), *recased], np.int32)
        self._shares = [1 - share, *(share * each for each in casings.values())]

    def apply(self, words: Numbers, lengths: Numbers, random: np.random.Generator) -> Numbers:
        casings = random.choice(len(self._shares), len(lengths), p=self._shares)
        return self._numbers[np.repeat(casings, lengths), words].astype(np.int64)
