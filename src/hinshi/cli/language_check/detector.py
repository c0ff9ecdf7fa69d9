"""Detecting text that is clearly in a language that a model does not know.

The only evidence is the presence of another language's common words. The absence of the model's own
proves nothing, because code, chat, names and word lists have neither.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection

from hinshi.cli.language_check.common_words import COMMON_WORDS

UNDETERMINED = "und"  # This is the code that ISO 639 has for an unidentified language.
ALL_COMMON_WORDS = frozenset[str]().union(*COMMON_WORDS.values())
CJK_CHARACTER = "[\u3040-\u30ff\u4e00-\u9fff]"  # Each of these counts as a word.
# The scripts that have no list: Greek, those from Armenian to Southeast Asia's, and Korean.
WORD_IN_OTHER_SCRIPT = "[\u0370-\u03ff\u0530-\u1cff\uac00-\ud7af]{2,}"
MIN_OTHER_SCRIPT_LETTERS = 20
MAX_KNOWN_IN_OTHER_SCRIPT = 0.1

MIN_WORDS = 6
# The fraction of a text's words that must be in a language's list. Short words in the Latin
# alphabet may match by chance, so those lists need more.
MIN_LATIN_FRACTION = 0.17
MIN_OTHER_FRACTION = 0.08
AGGLUTINATIVE = ("fi", "hu", "tr")  # These use suffixes where others use common short words.
MIN_FOREIGN_RATIO = 4  # The foreign language's words must outnumber the model's by this factor.
MIN_KNOWN_FRACTION = 0.7  # A model of a language knows this much of its list.

Knows = Callable[[str], bool]


class LanguageDetector:
    """Finds foreign text for one model, whose languages are those whose common words it knows.

    A model that knows none of the lists, such as one trained on very little data, gets no warnings.
    """

    def __init__(self, knows: Knows) -> None:
        self._knows = knows
        self._own_words = _find_own_words(knows)

    def foreign_language(self, text: str) -> str | None:
        """Return the code of the text's language, or None if the model may be the right one.

        The code is `UNDETERMINED` for a script without a list, or if two languages fit equally.
        """
        if not self._own_words:
            return None
        text = unicodedata.normalize("NFKC", text)
        if self._is_in_other_script(text):
            return UNDETERMINED
        words = _split_words(text)
        if len(words) < MIN_WORDS:
            return None

        counts = Counter(word for word in words if word in ALL_COMMON_WORDS)
        # An English model has seen "de", "la" and "von" in names, but not "que" or "nicht".
        unknown_words = {word for word in counts.keys() - self._own_words if not self._knows(word)}
        min_unknown = _min_unknown_words(len(words))
        if len(unknown_words) < min_unknown:  # Most texts stop here, before any list is scored.
            return None

        def occurrences(word_list: frozenset[str]) -> int:
            return sum(counts[word] for word in word_list.intersection(counts))

        scores = Counter({code: occurrences(common) for code, common in COMMON_WORDS.items()})
        (code, score), (_, second_score) = scores.most_common(2)
        foreign_words = COMMON_WORDS[code]
        foreign_count = occurrences(foreign_words - self._own_words)
        own_count = occurrences(self._own_words - foreign_words)
        is_clear = (
            score >= _min_fraction(code) * len(words)
            and foreign_count >= MIN_FOREIGN_RATIO * own_count
            and len(unknown_words & foreign_words) >= min_unknown
        )
        if not is_clear:
            return None
        return code if score > second_score else UNDETERMINED

    def _is_in_other_script(self, text: str) -> bool:
        if text.isascii():
            return False
        words = re.findall(WORD_IN_OTHER_SCRIPT, text)
        letter_count = sum(map(len, words))
        if letter_count <= max(MIN_OTHER_SCRIPT_LETTERS, len(text) / 2):
            return False
        return _known_fraction(self._knows, words) < MAX_KNOWN_IN_OTHER_SCRIPT


def _split_words(text: str) -> list[str]:
    # Only the first capital is lowered. A later one may mark a name, such as "Al" or "LA".
    text = text[:1].lower() + text[1:]
    if not text.isascii():
        text = re.sub(CJK_CHARACTER, r" \g<0> ", text)
    return text.split()


def _find_own_words(knows: Knows) -> frozenset[str]:
    """Return the words of the lists that belong to the model's languages."""
    best = max(COMMON_WORDS.values(), key=lambda words: _known_fraction(knows, words))
    if _known_fraction(knows, best) < MIN_KNOWN_FRACTION:
        return frozenset()
    own_words = best
    for words in COMMON_WORDS.values():
        # A Danish model knows most of the Norwegian list, so only a list's other words count.
        other_words = words - best
        if other_words and _known_fraction(knows, other_words) >= MIN_KNOWN_FRACTION:
            own_words |= other_words
    return own_words


def _min_unknown_words(word_count: int) -> int:
    """Return how many different foreign words are needed: two, and up to six in a longer text."""
    return min(2 + word_count // 50, 6)


def _min_fraction(code: str) -> float:
    is_latin = any(map(str.isascii, COMMON_WORDS[code]))
    if is_latin and code not in AGGLUTINATIVE:
        return MIN_LATIN_FRACTION
    return MIN_OTHER_FRACTION


def _known_fraction(knows: Knows, words: Collection[str]) -> float:
    return sum(map(knows, words)) / len(words)
