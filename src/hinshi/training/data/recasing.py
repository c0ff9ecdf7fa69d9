"""Changing the case of training sentences, as in search queries, shouting and headlines."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from hinshi.training.arrays import Integers

MIN_HEADLINE_CAPITAL_LENGTH = 4  # Headlines leave short words, such as "the", in lower case.


def capitalize(form: str) -> str:
    """Unlike `str.capitalize`, leave the rest of the word as it is."""
    return form[:1].upper() + form[1:]


def _headline_case(form: str) -> str:
    return capitalize(form) if len(form) >= MIN_HEADLINE_CAPITAL_LENGTH else form


# Each way to recase a word, with its fraction of the recased sentences.
CASINGS: dict[Callable[[str], str], float] = {
    str.lower: 3 / 8,
    str.upper: 3 / 8,
    capitalize: 1 / 8,
    _headline_case: 1 / 8,
}


class Recasing:
    """Recases sentences at random. Its `forms` are the given ones, then their other casings."""

    def __init__(self, forms: list[str], probability: float) -> None:
        indices = {form: index for index, form in enumerate(forms)}
        # A row for each casing maps the index of a form to that of the recased form.
        rows = [list(range(len(forms)))]
        self._probabilities = [1 - probability]
        if probability > 0:
            for recase, fraction in CASINGS.items():
                rows.append([indices.setdefault(recase(form), len(indices)) for form in forms])
                self._probabilities.append(probability * fraction)
        self.forms = list(indices)
        self._recased = np.array(rows, np.int32)

    def apply(self, words: Integers, lengths: Integers, random: np.random.Generator) -> Integers:
        """Draw a casing for each sentence, and return its words as indices into `forms`."""
        casings = random.choice(len(self._probabilities), len(lengths), p=self._probabilities)
        return self._recased[np.repeat(casings, lengths), words].astype(np.int64)
