"""Pack the words that the guesser gets wrong into the tensors that native/lemmas/ reads.

An exception is found by a 32-bit hash of a word and a context. An override, which the engine tries
first, is found by a 64-bit hash of a word, its analysis and its shape. Both lead to a rule.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings, unpack_strings
from hinshi.training.lemmas.edits import NO_EDIT, Edit
from hinshi.training.lemmas.spelling import CASING_BITS, Casing, Shape, Spelling

# A model must not reveal its training text, so the text that a rule adds is masked with a hash of
# its word. These are as in native/lemmas/edits.cpp.
MASK_MARKER = "\0"
MASK_SALT = 1 << 32
CHECK_BYTES = 3  # zeros before the text, which show that the right word unmasked it
# Text of this length reveals nothing.
MAX_UNMASKED_LENGTH = 1


class LemmaRule(NamedTuple):
    beginning: Edit
    ending: Edit
    casings: Sequence[Casing]  # one for each shape of the form


def replacement_rule(word: str, lemma: str) -> LemmaRule:
    """Return the rule that replaces a whole word with `lemma`, however the word is typed."""
    return LemmaRule(NO_EDIT, Edit(word, lemma), [Casing.KEEP] * len(Shape))


def word_key(word: str, *numbers: int) -> int:
    """Return the engine's 32-bit hash of a word and some numbers, such as its context."""
    return _native.numbers_key(0, [*map(ord, word), *numbers])


def pack_numbers(numbers: Sequence[int]) -> NDArray[np.unsignedinteger[Any]]:
    """Store numbers in 16 bits if they all fit, or else in 32. The engine reads either."""
    fits = max(numbers, default=0) <= np.iinfo(np.uint16).max
    return np.array(numbers, np.uint16 if fits else np.uint32)


class ExceptionTables:
    """Adds exceptions and overrides to those that a lemmatizer's tensors already have."""

    def __init__(self, arrays: Arrays) -> None:
        def read(name: str) -> Any:
            return arrays[name].tolist() if name in arrays else []

        # An edit is stored as the number of letters that it removes, and the text that it adds.
        additions = unpack_strings(arrays["lemmas.additions"])
        self._edits = list(zip(read("lemmas.cuts"), additions, strict=True))
        self._edit_numbers = {edit: number for number, edit in enumerate(self._edits)}
        # A rule is stored as the numbers of its two edits, and its packed casings.
        self._rules = [tuple(row) for row in read("lemmas.rules")]
        self._rule_numbers = {rule: number for number, rule in enumerate(self._rules)}

        exception_keys = read("lemmas.words.keys")
        self._exceptions = dict(zip(exception_keys, read("lemmas.words.rules"), strict=True))
        override_keys = [tuple(row) for row in read("lemmas.overrides.keys")]
        self._overrides = dict(zip(override_keys, read("lemmas.overrides.rules"), strict=True))

    def add_exception(self, word: str, context: int, rule: LemmaRule, is_public: bool) -> None:
        """Add an exception, unless its hash is taken. The text of a public one is not masked."""
        key = word_key(word, context)
        if key not in self._exceptions:
            self._exceptions[key] = self._rule_number(word, rule, is_public)

    def add_override(self, form: Spelling, analysis: int, lemma: str) -> None:
        """Make `lemma` the lemma of a form with exactly this analysis and shape."""
        key = (word_key(form.word, analysis), word_key(form.word, analysis, form.shape))
        rule = replacement_rule(form.word, lemma)
        self._overrides[key] = self._rule_number(form.word, rule, is_public=False)

    def _rule_number(self, word: str, rule: LemmaRule, is_public: bool) -> int:
        beginning = self._edit_number(word, rule.beginning, is_public)
        ending = self._edit_number(word, rule.ending, is_public)
        casings = 0
        for shape, casing in enumerate(rule.casings):
            casings |= casing << (CASING_BITS * shape)
        row = (beginning, ending, casings)
        if row not in self._rule_numbers:
            self._rule_numbers[row] = len(self._rules)
            self._rules.append(row)
        return self._rule_numbers[row]

    def _edit_number(self, word: str, edit: Edit, is_public: bool) -> int:
        stored = (len(edit.removed), edit.added)
        is_short = len(edit.added) <= MAX_UNMASKED_LENGTH
        reveals_nothing = is_public or is_short or stored in self._edit_numbers
        looks_masked = edit.added.startswith(MASK_MARKER)
        if looks_masked or not reveals_nothing:
            stored = (len(edit.removed), _mask(edit.added, word))
        if stored not in self._edit_numbers:
            self._edit_numbers[stored] = len(self._edits)
            self._edits.append(stored)
        return self._edit_numbers[stored]

    def to_arrays(self) -> Arrays:
        exception_keys = sorted(self._exceptions)
        override_keys = sorted(self._overrides)
        return {
            "lemmas.cuts": np.array([removed for removed, _ in self._edits], np.uint8),
            "lemmas.additions": pack_strings(added for _, added in self._edits),
            "lemmas.rules": np.array(self._rules, np.uint32).reshape(-1, 3),
            "lemmas.words.keys": np.array(exception_keys, np.uint32),
            "lemmas.words.rules": pack_numbers([self._exceptions[key] for key in exception_keys]),
            "lemmas.overrides.keys": np.array(override_keys, np.uint32).reshape(-1, 2),
            "lemmas.overrides.rules": pack_numbers([self._overrides[key] for key in override_keys]),
        }


def _mask(text: str, word: str) -> str:
    """Encode text so that only someone who knows the word can read it."""
    letters = [MASK_MARKER]
    for index, byte in enumerate(bytes(CHECK_BYTES) + text.encode(errors="surrogatepass")):
        masked = (byte ^ word_key(word, MASK_SALT + index)) & 0xFF
        for half in divmod(masked, 16):  # Each half of the byte is a letter from a to p.
            letters.append(chr(ord("a") + half))
    return "".join(letters)
