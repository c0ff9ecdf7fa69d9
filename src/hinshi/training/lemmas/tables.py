"""The words that the guesser gets wrong, as the tensors that native/lemmas/lemmatiser.cpp reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings, unpack_strings
from hinshi.training.lemmas.edits import NO_EDIT, Edit
from hinshi.training.lemmas.spelling import Casing, Shape, Spelling
from hinshi.training.lemmas.trees import pack_numbers

# As in native/lemmas/edits.cpp.
CHECK_BYTES = 3
MASK_SALT = 1 << 32
MASKED = "\0"


class Rule(NamedTuple):
    beginning: Edit
    ending: Edit
    casings: Sequence[Casing]  # one for each shape


def respelling(word: str, lemma: str) -> Rule:
    """The rule that replaces a whole word, however it is typed."""
    return Rule(NO_EDIT, Edit(word, lemma), [Casing.KEEP] * len(Shape))


def word_key(word: str, *numbers: int) -> int:
    return _native.numbers_key(0, [*map(ord, word), *numbers])


class ExceptionTables:
    """Adds to the edits, rules and tables that `arrays` has already."""

    def __init__(self, arrays: Arrays) -> None:
        def listed(name: str) -> Any:
            return arrays[name].tolist() if name in arrays else []

        self._edits = list(
            zip(listed("lemmas.cuts"), unpack_strings(arrays["lemmas.additions"]), strict=True)
        )
        self._edit_numbers = {edit: number for number, edit in enumerate(self._edits)}
        self._rules = list(map(tuple, listed("lemmas.rules")))
        self._rule_numbers = {rule: number for number, rule in enumerate(self._rules)}
        self._words = dict(
            zip(listed("lemmas.words.keys"), listed("lemmas.words.rules"), strict=True)
        )
        keys = map(tuple, listed("lemmas.overrides.keys"))
        self._overrides = dict(zip(keys, listed("lemmas.overrides.rules"), strict=True))

    def add_exception(self, word: str, context: int, rule: Rule, is_public: bool) -> None:
        """Where two hashes clash, the first stays. Only a check through the engine shows that."""
        key = word_key(word, context)
        if key not in self._words:
            self._words[key] = self._rule_number(word, rule, is_public)

    def add_override(self, form: Spelling, analysis: int, lemma: str) -> None:
        key = word_key(form.word, analysis), word_key(form.word, analysis, form.shape)
        self._overrides[key] = self._rule_number(form.word, respelling(form.word, lemma), False)

    def _rule_number(self, word: str, rule: Rule, is_public: bool) -> int:
        beginning = self._edit_number(word, rule.beginning, is_public)
        ending = self._edit_number(word, rule.ending, is_public)
        casings = sum(casing << 2 * shape for shape, casing in enumerate(rule.casings))
        row = beginning, ending, casings
        if row not in self._rule_numbers:
            self._rule_numbers[row] = len(self._rules)
            self._rules.append(row)
        return self._rule_numbers[row]

    def _edit_number(self, word: str, edit: Edit, is_public: bool) -> int:
        stored = len(edit.removed), edit.added
        may_be_plain = is_public or len(edit.added) < 2 or stored in self._edit_numbers
        if not may_be_plain or edit.added.startswith(MASKED):
            stored = len(edit.removed), _masked(edit.added, word)
        if stored not in self._edit_numbers:
            self._edit_numbers[stored] = len(self._edits)
            self._edits.append(stored)
        return self._edit_numbers[stored]

    def to_arrays(self) -> Arrays:
        words = sorted(self._words)
        overrides = sorted(self._overrides)
        return {
            "lemmas.cuts": np.array([cut for cut, _ in self._edits], np.uint8),
            "lemmas.additions": pack_strings(added for _, added in self._edits),
            "lemmas.rules": np.array(self._rules, np.uint32).reshape(-1, 3),
            "lemmas.words.keys": np.array(words, np.uint32),
            "lemmas.words.rules": pack_numbers([self._words[key] for key in words]),
            "lemmas.overrides.keys": np.array(overrides, np.uint32).reshape(-1, 2),
            "lemmas.overrides.rules": pack_numbers([self._overrides[key] for key in overrides]),
        }


def _masked(text: str, word: str) -> str:
    """Text that only someone who knows the word can read."""
    letters = [MASKED]
    for index, byte in enumerate(bytes(CHECK_BYTES) + text.encode(errors="surrogatepass")):
        masked = (byte ^ word_key(word, MASK_SALT + index)) & 0xFF
        letters += chr(ord("a") + masked // 16), chr(ord("a") + masked % 16)
    return "".join(letters)
