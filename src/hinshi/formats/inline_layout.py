"""Which character parts a word from its tag, and which words only seem to have one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase, digits
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import UPOS, share
from hinshi.formats.lines import BLANKS, is_markup, items_of
from hinshi.formats.sentence_ends import full_stops_of

SEPARATORS = "/_|"
PENN_TAG = r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|CD|DT|IN|MD|UH"


def separator_of(lines: Sequence[str], min_share: float = 0.8) -> str | None:
    """The character between word and tag, if this share of the items has one."""
    items = [item for line in lines for item in items_of(line[:2000]) if item not in ("[", "]")]
    shares = {mark: share(mark in item[1:-1] for item in items) for mark in SEPARATORS}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= min_share else None


class InlineLayout(NamedTuple):
    """native/formats/layout.hpp says what the fields mean."""

    separator: str = "/"
    wordlike_starts: str = ""
    tags: frozenset[str] = frozenset()
    word_a_line: bool = False
    full_stops: frozenset[str] = frozenset()

    @staticmethod
    def of(head: Sequence[str], source: str) -> InlineLayout:
        layout = InlineLayout(separator_of(head, min_share=0) or "/")
        lines = [layout.items_of(line) for line in head]
        items = [item for line in lines for item in line]
        pairs = [(form, tag) for form, tag in map(layout.parts, items) if tag]
        # "and/or" and "24/7" are words, unless the whole file is plainly tagged in that way.
        has_punctuation = any(_is_punctuation(form) for form, _ in pairs)
        is_plain = len(pairs) >= 0.8 * len(items) and (len(pairs) > 4 or has_punctuation)
        starts = "".join(
            letters
            for letters in (ascii_lowercase, digits)
            if not (is_plain and share(tag[0] in letters for _, tag in pairs) > 0.5)
        )
        # A few such tags may stand among others. They follow many words, or punctuation.
        words = Counter(tag for form, tag in set(pairs) if not form[-1].isdecimal())
        tags = {tag for form, tag in pairs if words[tag] > 2 or _is_punctuation(form)}
        tags = tags | {""} if 2 * len(pairs) > len(items) else set()  # "word/" is untagged.
        layout = layout._replace(wordlike_starts=starts, tags=frozenset(tags))

        found = [tag for _, tag in map(layout.parts, items) if tag]
        known = share(
            tag in UPOS or tag in tags or bool(re.fullmatch(PENN_TAG, tag)) for tag in found
        )
        if 0 < 2 * len(found) < len(items) and known < 0.5:
            message = (
                "found no tags; expected word/TAG (to tag words as they stand, pass --from tokens)"
            )
            raise InputError(source, next(n for n, line in enumerate(lines, 1) if line), message)
        if any(len(line) > 1 for line in lines):
            return layout
        stops = full_stops_of([layout.parts(line[0])[0] if line else None for line in lines])
        return layout._replace(word_a_line=True, full_stops=stops)

    def items_of(self, line: str) -> list[str]:
        """There are none in a comment or an XML tag."""
        is_comment = line.strip(BLANKS).startswith("# ") and self.separator not in line
        return [] if is_comment or (is_markup(line) and line.count(">") == 1) else items_of(line)

    def parts(self, item: str) -> tuple[str, str]:
        """The word, and its tag or "". Only the last separator counts: and/or/CC."""
        form, _, tag = item.rpartition(self.separator)
        is_tagged = form and (tag[:1] not in self.wordlike_starts or tag in self.tags)
        return (form, tag) if is_tagged else (item, "")


def _is_punctuation(form: str) -> bool:
    return not any(map(str.isalnum, form))
