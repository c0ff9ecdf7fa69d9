"""Whether a text is plainly in a language that a model does not know.

Only another language's common words count as evidence, never the lack of the model's own. Code,
chat, names and lists of words have neither.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection

from hinshi.cli.language_check.common_words import COMMON_WORDS

UNLISTED = "und"  # ISO 639's code for a language that is not determined
LISTED_WORDS = frozenset[str]().union(*COMMON_WORDS.values())
# Japanese and Chinese are counted in characters.
UNSPACED_LETTER = "[\u3040-\u30ff\u4e00-\u9fff]"
# Greek, Armenian to the scripts of South and Southeast Asia, and Korean.
WORD_IN_OTHER_SCRIPT = "[\u0370-\u03ff\u0530-\u1cff\uac00-\ud7af]{2,}"

FEWEST_WORDS = 6
# Of a text's words, those in its language's list. Short Latin ones may be there by chance.
LEAST_LATIN_SHARE, LEAST_OTHER_SHARE = 0.17, 0.08
LEAST_KNOWN_SHARE = 0.7  # Of a list, the words that a model for the language knows.

Knows = Callable[[str], bool]


class Judge:
    """A model's languages are those whose common words it knows.

    One that knows no list, as for any other language or from very little data, is never doubted.
    """

    def __init__(self, knows: Knows) -> None:
        self._knows = knows
        lists = (each for each in COMMON_WORDS.values() if _share(knows, each) >= LEAST_KNOWN_SHARE)
        self._own_words = frozenset[str]().union(*lists)

    def foreign_language(self, text: str) -> str | None:
        """The code of the text's language, or None if the model may well be the right one."""
        if not self._own_words:
            return None
        text = unicodedata.normalize("NFKC", text)
        if self._is_in_other_script(text):
            return UNLISTED
        # A later capital may mark a name or an abbreviation, such as "Al" or "LA".
        text = text[:1].lower() + text[1:]
        words = re.sub(UNSPACED_LETTER, r" \g<0> ", text).split()
        if len(words) < FEWEST_WORDS:
            return None
        counts = Counter(filter(LISTED_WORDS.__contains__, words))

        def occurrences(some: frozenset[str]) -> int:
            return sum(counts[word] for word in some.intersection(counts))

        code = max(COMMON_WORDS, key=lambda code: occurrences(COMMON_WORDS[code]))
        common, own = COMMON_WORDS[code], self._own_words
        # An English model has met "de", "la" and "von" in names, but not "que" or "nicht".
        unknown = [word for word in common - own if counts[word] and not self._knows(word)]
        share = LEAST_LATIN_SHARE if any(map(str.isascii, common)) else LEAST_OTHER_SHARE
        is_plain = (
            occurrences(common) >= share * len(words)
            and occurrences(common - own) >= 4 * occurrences(own - common)
            and len(unknown) >= min(2 + len(words) // 50, 6)
        )
        return code if is_plain else None

    def _is_in_other_script(self, text: str) -> bool:
        words = [] if text.isascii() else re.findall(WORD_IN_OTHER_SCRIPT, text)
        letters = sum(map(len, words))
        return letters > max(20, len(text) / 2) and _share(self._knows, words) < 0.1


def _share(is_so: Knows, words: Collection[str]) -> float:
    return sum(map(is_so, words)) / len(words)
