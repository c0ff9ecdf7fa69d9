"""Decide which letters are written without spaces, and which characters are forms of others."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.segmentation.written_text import UNSPACED_SCRIPTS

# The marks 々 and ー have names of their own, but belong to these scripts.
SCRIPT_ALIASES = {"IDEOGRAPHIC": "CJK", "KATAKANA-HIRAGANA": "KATAKANA"}
CODE_POINT_LIMIT = 0x32400  # No script has letters past this.

# The numbers of scripts, which the engine keeps in three bits.
SPACED = 0  # also for all characters that are not letters
OTHER_UNSPACED_SCRIPT = 1
NUMERALS = 2  # letters such as 三
TREEBANK_SCRIPTS = range(3, 8)  # the most frequent first


@dataclass
class _CharacterRange:
    """Consecutive characters of one script, whose usual forms are consecutive too."""

    first: int
    length: int
    first_usual_form: int
    script: int

    def is_continued_by(self, code: int, usual_form: int, script: int) -> bool:
        return (
            code == self.first + self.length
            and usual_form == self.first_usual_form + self.length
            and script == self.script
        )


def learn_alphabet(words: Iterable[str]) -> Arrays:
    """Return the table of each character's script and usual form, given a treebank's words."""
    script_numbers = _number_scripts(words)
    ranges: list[_CharacterRange] = []
    for code in range(CODE_POINT_LIMIT):
        character = chr(code)
        usual = _usual_form(character)
        script = SPACED
        if _script_name(character):
            script = script_numbers.get(_script_name(usual), SPACED)
        if script != SPACED and unicodedata.numeric(usual, None) is not None:
            script = NUMERALS

        if script == SPACED and usual == character:
            continue  # This is the engine's default.
        if ranges and ranges[-1].is_continued_by(code, ord(usual), script):
            ranges[-1].length += 1
        else:
            ranges.append(_CharacterRange(code, 1, ord(usual), script))
    return {"text.alphabet": np.array(list(map(astuple, ranges)), np.uint32)}


def _number_scripts(words: Iterable[str]) -> dict[str, int]:
    """Number the unspaced scripts.

    The treebank's main script is always one of them, so that a transcription is segmented too.
    """
    counts: Counter[str] = Counter()
    for character, count in Counter("".join(words)).items():
        if name := _script_name(character):
            counts[name] += count
    by_frequency = [name for name, _ in counts.most_common()]
    unspaced = by_frequency[:1] + [name for name in by_frequency[1:] if name in UNSPACED_SCRIPTS]
    numbers = dict.fromkeys(UNSPACED_SCRIPTS, OTHER_UNSPACED_SCRIPT)
    numbers.update(zip(unspaced, TREEBANK_SCRIPTS, strict=False))
    return numbers


def _script_name(character: str) -> str:
    """Return a name such as "HIRAGANA", or "" if the character is not a letter."""
    category = unicodedata.category(character)
    if not category.startswith("L") and category != "Nl":  # "Nl" has numerals such as 〇.
        return ""
    name = unicodedata.name(character, "").partition(" ")[0]
    return SCRIPT_ALIASES.get(name, name)


def _usual_form(character: str) -> str:
    """Return one character for all that differ only in width, case, typography or digit value."""
    folded = _native.fold_token(unicodedata.normalize("NFKC", character))
    return folded if len(folded) == 1 else character
