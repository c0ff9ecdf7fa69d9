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

MIN_WORDS = 6
# The fraction of a text's words that must be in a list. Short Latin ones may be there by chance.
MIN_LATIN_FRACTION = 0.17
MIN_OTHER_FRACTION = 0.08
# These put into endings what others put into short words.
AGGLUTINATIVE = ("fi", "hu", "tr")
MIN_KNOWN_FRACTION = 0.7  # of a list, for a model of its language

Knows = Callable[[str], bool]


class Judge:
    """A model's languages are those whose common words it knows.

    One that knows no list, as for any other language or from very little data, is never doubted.
    """

    def __init__(self, knows: Knows) -> None:
        self._knows = knows
        self._own_words = _own_words(knows)

    def foreign_language(self, text: str) -> str | None:
        """The code of the text's language, or None if the model may well be the right one.

        It is `UNLISTED` too where the text has no word that tells two neighbours apart.
        """
        if not self._own_words:
            return None
        text = unicodedata.normalize("NFKC", text)
        if self._is_in_other_script(text):
            return UNLISTED
        # A later capital may mark a name or an abbreviation, such as "Al" or "LA".
        text = text[:1].lower() + text[1:]
        if not text.isascii():
            text = re.sub(UNSPACED_LETTER, r" \g<0> ", text)
        words = text.split()
        if len(words) < MIN_WORDS:
            return None
        counts = Counter(filter(LISTED_WORDS.__contains__, words))
        own = self._own_words
        # An English model has met "de", "la" and "von" in names, but not "que" or "nicht".
        unknown = {word for word in counts.keys() - own if not self._knows(word)}
        min_unknown = min(2 + len(words) // 50, 6)
        if len(unknown) < min_unknown:  # Most texts end here, before any list is scored.
            return None

        def occurrences(some: frozenset[str]) -> int:
            return sum(counts[word] for word in some.intersection(counts))

        scores = Counter({code: occurrences(listed) for code, listed in COMMON_WORDS.items()})
        (code, score), (_, second_score) = scores.most_common(2)
        common = COMMON_WORDS[code]
        is_plain = (
            score >= _min_fraction(code) * len(words)
            and occurrences(common - own) >= 4 * occurrences(own - common)
            and len(unknown & common) >= min_unknown
        )
        if not is_plain:
            return None
        return code if score > second_score else UNLISTED

    def _is_in_other_script(self, text: str) -> bool:
        words = [] if text.isascii() else re.findall(WORD_IN_OTHER_SCRIPT, text)
        letters = sum(map(len, words))
        return letters > max(20, len(text) / 2) and _known_fraction(self._knows, words) < 0.1


def _own_words(knows: Knows) -> frozenset[str]:
    """The words of the lists that the model knows.

    A Danish model knows most of the Norwegian list, so a list counts by what it adds to the best.
    """
    best = max(COMMON_WORDS.values(), key=lambda listed: _known_fraction(knows, listed))
    if _known_fraction(knows, best) < MIN_KNOWN_FRACTION:
        return frozenset()
    additions = [listed - best for listed in COMMON_WORDS.values() if listed is not best]
    return best.union(
        *(each for each in additions if _known_fraction(knows, each) >= MIN_KNOWN_FRACTION)
    )


def _min_fraction(code: str) -> float:
    is_latin = any(map(str.isascii, COMMON_WORDS[code]))
    return MIN_LATIN_FRACTION if is_latin and code not in AGGLUTINATIVE else MIN_OTHER_FRACTION


def _known_fraction(knows: Knows, words: Collection[str]) -> float:
    return sum(map(knows, words)) / len(words)
