"""Telling lines of tagged words from prose. A mistake loses text, so the proof must be plain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from hinshi.glossary import UPOS, XPOS

MAX_LINES = 200
MAX_ITEMS = 300
STOPS = frozenset(".!?。！？।")
FEATURES = r"[A-Z][\w\[\]]*=[A-Z0-9][\w,=|\[\]]*"

Pair = tuple[str, str]  # A word, and what may be its tag.


def word_lines(head: str) -> list[str]:
    """The first lines, stripped, without comments and XML tags."""
    lines = (line[:2000].strip() for line in head.split("\n", MAX_LINES)[:MAX_LINES])
    return [
        line
        for line in lines
        if line
        and not line.startswith(("# ", "*x*", "===="))
        and not (line[0] == "<" and line[-1] == ">" and "\t" not in line)
    ]


def looks_inline(lines: Sequence[str]) -> bool:
    items = [item for item in " ".join(lines).split(None, MAX_ITEMS) if item not in ("[", "]")]
    items = items[:MAX_ITEMS]
    sample = " ".join(items)
    for separator in "/_|":
        if 2 * sample.count(separator) < max(len(items), 1):
            continue
        pairs = [item.rpartition(separator)[::2] for item in items]
        pairs = [(word, tag) for word, tag in pairs if word and tag]
        if 2 * len(pairs) >= len(items) and _are_known_tags(pairs):
            return True
        if len(pairs) >= 0.8 * len(items) and _are_other_tags(pairs):
            return True
    return False


def looks_vertical(lines: Sequence[str], head: str) -> bool:
    if head.startswith("-DOCSTART-"):
        return True
    has_tabs = 2 * sum("\t" in line for line in lines) > len(lines)
    rows = [line.split("\t") if has_tabs else line.split(None, 8) for line in lines]
    widths = Counter(map(len, rows))
    has_sentences = "\n<s>\n" in f"\n{head}" or "\n<s " in f"\n{head}"
    if has_sentences and 2 * widths[1] > len(rows) > 1:
        return not any("<" in line for line in lines)
    width = max(widths.keys() - {1}, key=widths.__getitem__, default=0)
    if widths[width] < 2 or widths[width] + widths[1] <= 0.6 * len(rows):
        return False
    rows = [[cell.strip('"') or cell for cell in row] for row in rows if len(row) == width]
    has_prose = 2 * sum(" " in "".join(row).strip() for row in rows) > len(rows)
    has_commas = all(len(row[0]) > 1 and row[0][-1] in ",;" for row in rows)
    if has_prose or (not has_tabs and (width > 8 or has_commas)):
        return False
    # The tags may be in a later column, so that the reader gets to say what is wrong.
    columns = [[(row[0], row[index]) for row in rows] for index in range(min(width, 4))]
    if any(map(_are_known_tags, columns[1:] if not has_tabs else columns)):
        return True
    if has_tabs:
        return _are_other_tags(columns[1]) or _are_few_labels(columns[1])
    return _has_stop(columns[1])


def _are_known_tags(pairs: Sequence[Pair]) -> bool:
    """Marks such as the full stop are tags too, but prove nothing."""
    tags = [tag for _, tag in pairs if tag[:1].isalpha()]
    known = sum(tag in UPOS or tag in XPOS or bool(re.fullmatch(FEATURES, tag)) for tag in tags)
    return known > 0.6 * len(tags) and 3 * len(tags) > len(pairs)


def _are_other_tags(pairs: Sequence[Pair]) -> bool:
    capitals = [tag.isupper() or tag.upper() in UPOS for _, tag in pairs]
    # A first row without one is the header of some other table.
    return _has_stop(pairs) or (len(pairs) > 2 and capitals[0] and sum(capitals) > 0.6 * len(pairs))


def _are_few_labels(pairs: Sequence[Pair]) -> bool:
    uses = Counter(tag for _, tag in pairs)
    return len(pairs) >= 4 * len(uses) + 20 and uses[pairs[0][1]] > 1


def _has_stop(pairs: Sequence[Pair]) -> bool:
    """Only in tokenised text is a full stop a word of its own."""
    return len(pairs) > 2 and 0 < sum(word in STOPS for word, _ in pairs) <= len(pairs) / 2
