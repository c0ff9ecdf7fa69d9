"""Which letters are written without spaces, and which characters are forms of others."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays
from hinshi.training.segmentation.spelling import UNSPACED_SCRIPTS

ALIASES = {"IDEOGRAPHIC": "CJK", "KATAKANA-HIRAGANA": "KATAKANA"}  # 々, ー
CODE_POINTS = 0x32400  # No script has letters past these.
OTHER_SCRIPT, NUMERALS, FIRST_SCRIPT, SCRIPT_COUNT = 1, 2, 3, 8


def script_of(character: str) -> str:
    """Empty for all but letters."""
    category = unicodedata.category(character)
    if category[0] != "L" and category != "Nl":
        return ""
    name = unicodedata.name(character, "").partition(" ")[0]
    return ALIASES.get(name, name)


def learn_alphabet(words: Iterable[str]) -> Arrays:
    """The commonest script counts as unspaced whichever it is, so a transcription is cut too."""
    used: Counter[str] = Counter()
    for character, count in Counter("".join(words)).items():
        used[script_of(character)] += count
    del used[""]
    unspaced = [
        s for at, (s, _) in enumerate(used.most_common()) if s in UNSPACED_SCRIPTS or not at
    ]
    numbers = dict.fromkeys(UNSPACED_SCRIPTS, OTHER_SCRIPT)
    numbers |= zip(unspaced, range(FIRST_SCRIPT, SCRIPT_COUNT), strict=False)

    runs: list[list[int]] = []  # the first character, how many, its usual form, and the script
    for code in range(CODE_POINTS):
        form = _usual_form(chr(code))
        script = numbers.get(script_of(form), 0) if script_of(chr(code)) else 0
        if script and unicodedata.numeric(form, None) is not None:
            script = NUMERALS
        if not script and ord(form) == code:
            continue
        first, count, usual, run_script = runs[-1] if runs else (0, 0, 0, -1)
        if (first + count, usual + count, run_script) == (code, ord(form), script):
            runs[-1][1] += 1
        else:
            runs.append([code, 1, ord(form), script])
    return {"text.alphabet": np.array(runs, np.uint32)}


def _usual_form(character: str) -> str:
    """One character for all that differ in width, case, typography or the value of a digit."""
    plain = unicodedata.normalize("NFKC", character)
    folded = _native.fold_token(plain)
    return folded if len(folded) == 1 else character
