"""Telling lines of tagged words from prose.

Mistaking prose for tagged words would lose text, so these checks ask for strong evidence.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from hinshi.formats.sentence_ends import FULL_STOPS
from hinshi.glossary import UPOS, XPOS

# The size of the sample.
MAX_LINES = 200
MAX_LINE_LENGTH = 2000
MAX_ITEMS = 300

MAX_SPACED_COLUMNS = 8  # A line with more items between spaces is a line of prose.
MAX_SEARCHED_COLUMNS = 4  # Tags are looked for in this many columns.
CLEAR_MAJORITY = 0.6
MIN_INLINE_FRACTION = 0.8  # With an unfamiliar tag set, this many of the items must have a tag.
# A column of unknown labels needs this many rows, and some more for each different label.
MIN_LABELED_ROWS = 20
MIN_ROWS_PER_LABEL = 4
FEATURES = r"[A-Z][\w\[\]]*=[A-Z0-9][\w,=|\[\]]*"

Pairs = Sequence[tuple[str, str]]  # Words, each with what may be its tag.


def content_lines(head: str) -> list[str]:
    """Return the first lines, stripped, without blank lines, comments and XML tags."""
    lines = []
    for raw_line in head.split("\n", MAX_LINES)[:MAX_LINES]:
        line = raw_line[:MAX_LINE_LENGTH].strip()
        if not line or line.startswith(("# ", "*x*", "====")):  # The last two are in Penn files.
            continue
        if line[0] == "<" and line[-1] == ">" and "\t" not in line:
            continue
        lines.append(line)
    return lines


def looks_inline(lines: Sequence[str]) -> bool:
    """Return whether the lines consist of items such as word/TAG."""
    items = " ".join(lines).split(maxsplit=MAX_ITEMS)
    items = [item for item in items if item not in ("[", "]")][:MAX_ITEMS]
    sample = " ".join(items)
    for separator in "/_|":
        if sample.count(separator) < max(len(items), 1) / 2:
            continue
        splits = (item.rpartition(separator) for item in items)
        pairs = [(word, tag) for word, _, tag in splits if word and tag]
        if len(pairs) >= len(items) / 2 and _are_known_tags(pairs):
            return True
        if len(pairs) >= MIN_INLINE_FRACTION * len(items) and _are_unfamiliar_tags(pairs):
            return True
    return False


def looks_vertical(lines: Sequence[str], head: str) -> bool:
    """Return whether there is one word per line. `lines` are the content lines of `head`."""
    if head.startswith("-DOCSTART-"):  # CoNLL-2003 starts so.
        return True
    has_tabs = sum(1 for line in lines if "\t" in line) > len(lines) / 2
    if has_tabs:
        rows = [line.split("\t") for line in lines]
    else:
        rows = [line.split(maxsplit=MAX_SPACED_COLUMNS) for line in lines]
    width_counts = Counter(map(len, rows))
    bare_word_count = width_counts[1]

    # Bare words are vertical if <s> elements surround them, and no other markup is among them.
    text = "\n" + head  # Now the first line follows a line break too.
    has_sentence_tags = "\n<s>\n" in text or "\n<s " in text
    if has_sentence_tags and len(rows) > 1 and bare_word_count > len(rows) / 2:
        return not any("<" in line for line in lines)

    # Otherwise most rows must be bare words, or have one and the same number of columns.
    width = max(width_counts.keys() - {1}, key=lambda width: width_counts[width], default=0)
    if width_counts[width] < 2:
        return False
    if width_counts[width] + bare_word_count <= CLEAR_MAJORITY * len(rows):
        return False
    full_rows = [[cell.strip('"') or cell for cell in row] for row in rows if len(row) == width]
    return _are_tagged_rows(full_rows, has_tabs)


def _are_tagged_rows(rows: Sequence[list[str]], has_tabs: bool) -> bool:
    width = len(rows[0])
    prose_count = sum(1 for row in rows if " " in "".join(row).strip())
    if prose_count > len(rows) / 2:
        return False
    is_padded_csv = all(len(row[0]) > 1 and row[0].endswith((",", ";")) for row in rows)
    if not has_tabs and (width > MAX_SPACED_COLUMNS or is_padded_csv):
        return False

    def pairs_with(column: int) -> Pairs:
        return [(row[0], row[column]) for row in rows]

    # Tags in the wrong column count too, so that the reader can say what is wrong with the file.
    first_column = 0 if has_tabs else 1
    for column in range(first_column, min(width, MAX_SEARCHED_COLUMNS)):
        if _are_known_tags(pairs_with(column)):
            return True
    pairs = pairs_with(1)
    if has_tabs:
        return _are_unfamiliar_tags(pairs) or _are_few_labels(pairs)
    return _has_full_stop_tokens(pairs)


def _are_known_tags(pairs: Pairs) -> bool:
    """Return whether most tags are UPOS, Penn Treebank tags or features."""
    # Punctuation marks are tags too, but they prove nothing.
    tags = [tag for _, tag in pairs if tag[:1].isalpha()]
    known_count = sum(
        1 for tag in tags if tag in UPOS or tag in XPOS or re.fullmatch(FEATURES, tag)
    )
    return known_count > CLEAR_MAJORITY * len(tags) and len(tags) > len(pairs) / 3


def _are_unfamiliar_tags(pairs: Pairs) -> bool:
    """Return whether the words are tokenized text, or most tags are in capitals."""
    if len(pairs) <= 2:
        return False
    if _has_full_stop_tokens(pairs):
        return True
    looks_like_tag = [tag.isupper() or tag.upper() in UPOS for _, tag in pairs]
    # A first row without a tag is the header of some other table, such as "name, country".
    return looks_like_tag[0] and looks_like_tag.count(True) > CLEAR_MAJORITY * len(pairs)


def _are_few_labels(pairs: Pairs) -> bool:
    """Return whether a few values recur in many rows, the first row's among them."""
    label_counts = Counter(label for _, label in pairs)
    min_rows = MIN_LABELED_ROWS + MIN_ROWS_PER_LABEL * len(label_counts)
    _, first_label = pairs[0]
    return len(pairs) >= min_rows and label_counts[first_label] > 1


def _has_full_stop_tokens(pairs: Pairs) -> bool:
    """Return whether some words are full stops, which stand alone only in tokenized text."""
    full_stop_count = sum(1 for word, _ in pairs if word in FULL_STOPS)
    return len(pairs) > 2 and 0 < full_stop_count <= len(pairs) / 2
