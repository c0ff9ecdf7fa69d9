"""Finding an inline file's separator, and telling its tags from words such as "and/or"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase, digits
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import UPOS, fraction
from hinshi.formats.lines import BLANKS, is_markup, split_items
from hinshi.formats.sentence_ends import find_full_stops

SEPARATORS = "/_|"
COMMON_PENN_TAG = r"NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?|PRP\$?|CD|DT|IN|MD|UH"
MAX_SAMPLED_LINE_LENGTH = 2000
# A file is fully tagged if this fraction of its items has a tag, and they are not too few to tell.
FULLY_TAGGED_FRACTION = 0.8
MIN_TAGGED_ITEMS = 5
MIN_WORDS_PER_TAG = 3  # An ending is a tag if it follows this many different words.


class InlineLayout(NamedTuple):
    """The native reader copies these fields by name; see native/formats/layout.hpp."""

    separator: str = "/"
    # What follows the separator is part of the word if it is empty or starts with one of these
    # characters, as in "and/or" and "24/7", unless it is in `tags`.
    wordlike_starts: str = ""
    tags: frozenset[str] = frozenset()
    word_a_line: bool = False
    full_stops: frozenset[str] = frozenset()  # With one word per line, these end a sentence.

    def split_line(self, line: str) -> list[str]:
        """Return the items of a line. A comment or an XML tag has none."""
        is_comment = line.strip(BLANKS).startswith("# ") and self.separator not in line
        if is_comment or (is_markup(line) and line.count(">") == 1):
            return []
        return split_items(line)

    def split_item(self, item: str) -> tuple[str, str]:
        """Return an item's word, and its tag or "". Only the last separator counts: and/or/CC."""
        form, _, tag = item.rpartition(self.separator)
        is_wordlike = not tag or tag[0] in self.wordlike_starts
        if form and (not is_wordlike or tag in self.tags):
            return form, tag
        return item, ""

    def tagged_pairs(self, items: Sequence[str]) -> list[tuple[str, str]]:
        """Return the word and tag of each item that has a tag."""
        return [(form, tag) for form, tag in map(self.split_item, items) if tag]


def find_separator(lines: Sequence[str], min_fraction: float = 0) -> str | None:
    """Return the most common separator, if at least this fraction of the items contains it."""
    items = []
    for line in lines:
        items += split_items(line[:MAX_SAMPLED_LINE_LENGTH])
    # The Penn Treebank puts brackets around chunks.
    interiors = [item[1:-1] for item in items if item not in ("[", "]")]
    fractions = {
        separator: fraction(separator in interior for interior in interiors)
        for separator in SEPARATORS
    }
    best = max(fractions, key=lambda separator: fractions[separator])
    return best if fractions[best] >= min_fraction else None


def find_inline_layout(head: Sequence[str], source: str) -> InlineLayout:
    """Find the layout from the first lines of a file."""
    # At first, whatever follows a separator counts as a tag.
    layout = InlineLayout(separator=find_separator(head) or "/")
    lines = [layout.split_line(line) for line in head]
    items = [item for line in lines for item in line]
    pairs = layout.tagged_pairs(items)
    layout = layout._replace(
        wordlike_starts=_find_wordlike_starts(pairs, len(items)),
        tags=_find_certain_tags(pairs, len(items)),
    )

    if _looks_untagged(layout, items):
        first_line = next(number for number, line in enumerate(lines, 1) if line)
        advice = "to tag words that have none, pass --from tokens"
        raise InputError(source, first_line, f"found no tags; expected word/TAG ({advice})")
    if any(len(line) > 1 for line in lines):
        return layout
    words: list[str | None] = []
    for line in lines:
        if line:
            word, _ = layout.split_item(line[0])
            words.append(word)
        else:
            words.append(None)
    return layout._replace(word_a_line=True, full_stops=find_full_stops(words))


def _find_wordlike_starts(pairs: Sequence[tuple[str, str]], item_count: int) -> str:
    """Return the characters that do not start this file's tags.

    "and/or" and "24/7" are words, unless the file is fully tagged and most tags start that way.
    """
    has_punctuation = any(_is_punctuation(form) for form, _ in pairs)
    has_enough = len(pairs) >= MIN_TAGGED_ITEMS or has_punctuation
    is_fully_tagged = has_enough and len(pairs) >= FULLY_TAGGED_FRACTION * item_count
    starts = ""
    for characters in (ascii_lowercase, digits):
        start_most_tags = fraction(tag[0] in characters for _, tag in pairs) > 0.5
        if not (is_fully_tagged and start_most_tags):
            starts += characters
    return starts


def _find_certain_tags(pairs: Sequence[tuple[str, str]], item_count: int) -> frozenset[str]:
    """Return the endings that must be tags, because they follow many words or punctuation."""
    if len(pairs) <= item_count / 2:
        return frozenset()
    # Fractions such as 1/2 and 3/2 do not make "2" a tag.
    word_counts = Counter(tag for form, tag in set(pairs) if not form[-1].isdecimal())
    tags = {
        tag for form, tag in pairs if word_counts[tag] >= MIN_WORDS_PER_TAG or _is_punctuation(form)
    }
    tags.add("")  # In a tagged file, "word/" is a word without a tag.
    return frozenset(tags)


def _looks_untagged(layout: InlineLayout, items: Sequence[str]) -> bool:
    """Return whether the few items that seem to have a tag are really words, such as "AC/DC"."""
    tags = [tag for _, tag in layout.tagged_pairs(items)]
    if not tags or len(tags) >= len(items) / 2:
        return False
    known = (
        tag in UPOS or tag in layout.tags or re.fullmatch(COMMON_PENN_TAG, tag) for tag in tags
    )
    return fraction(known) < 0.5


def _is_punctuation(form: str) -> bool:
    return not any(map(str.isalnum, form))
