"""What separates a vertical file's columns, which lines head it, and what ends its sentences."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import UPOS, share
from hinshi.formats.lines import BLANKS, element_name, is_markup, items_of
from hinshi.formats.sentence_ends import (
    BLOCK_ELEMENTS,
    SENTENCE_ELEMENTS,
    full_stops_of,
    is_double_spaced,
)
from hinshi.formats.words import WordReader, Words
from hinshi.glossary import XPOS
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import HEAD_ROWS
from hinshi.io.tables.word_table import MAX_TITLES, SPACES, TableKind

NAMED_COLUMNS = ("form", "upos", "xpos", "tag", "feats", "lemma", "count")
FIXED_ORDER = ("form", "tag", "lemma")


class VerticalLayout(NamedTuple):
    """native/formats/layout.hpp says what the fields mean."""

    tabbed: bool
    spaced: bool
    width: int = 1
    tags: frozenset[str] = frozenset()
    quotes_some: bool = False
    quotes_all: bool = False
    header: str = ""
    titles: frozenset[str] = frozenset()
    full_stops: frozenset[str] = frozenset()
    elements: frozenset[str] = BLOCK_ELEMENTS
    blank_lines_end: bool = True

    @staticmethod
    def of(head: Sequence[str], source: str) -> VerticalLayout:
        lines = [line for line in head if _is_row_or_blank(line)]
        first_row, has_header = _table_start(lines)
        above = [line.strip(BLANKS) for line in lines[:first_row] if line.strip(BLANKS)]
        header = above.pop() if has_header else ""
        rows = [line for line in lines[first_row - has_header :] if line.strip(BLANKS)]
        layout = _columns(rows, has_markup=any(map(_is_bare_markup, head)))
        layout = layout._replace(header=header, titles=frozenset(above))
        if header and (column := next(iter(columns_named(layout.names(), "form")), -1)):
            where = f"are in column {column + 1}" if column > 0 else "have no column"
            message = f"the words {where}, and a vertical file has them first"
            raise InputError(source, head.index(lines[first_row - 1]) + 1, message)

        words = WordReader("vertical", layout, source).read("\n".join(head).encode())
        layout._check_first_column(words, source)
        if any(element_name(line) in SENTENCE_ELEMENTS for line in head):
            return layout._replace(elements=BLOCK_ELEMENTS - {"u"})  # It may be an underline.
        form_at = dict(zip(words.lines, words.forms, strict=True))
        forms = [form_at.get(n) for n, line in enumerate(head, 1) if _is_row_or_blank(line)]
        return layout._replace(
            full_stops=full_stops_of(forms), blank_lines_end=not is_double_spaced(forms)
        )

    def names(self) -> list[str]:
        """Those in the header, if there is one."""
        return self.header.split("\t") if "\t" in self.header else items_of(self.header)

    def _check_first_column(self, words: Words, source: str) -> None:
        if self.width > 1 and share(map(str.isdecimal, words.forms)) > 0.9:
            message = "column 1 holds numbers; expected the word there, or CoNLL-U's 10 columns"
            raise InputError(source, words.lines[0], message)
        if self.width > 1 or len(words.forms) <= 2:
            return
        for mark in ",;|":
            # Numbers and entities hold these marks too.
            if share(bool(re.match(rf"[^&]+[{mark}]\D", word)) for word in words.forms) > 0.8:
                message = f"the columns are separated by {mark!r}; save the file with tabs instead"
                raise InputError(source, words.lines[0], message)


def _is_row_or_blank(line: str) -> bool:
    is_comment = line.startswith("# ") and "\t" not in line
    return not (is_comment or is_markup(line) or line.startswith("-DOCSTART-"))


def _table_start(lines: Sequence[str]) -> tuple[int, bool]:
    """The index of the first line after any titles and header, and whether there is a header."""
    rows = [line for line in lines if line.strip(BLANKS)]
    below_titles = _columns(rows[min(MAX_TITLES, len(rows) // 3) :], has_markup=False)
    # Between spaces, a tag in lower case cannot be told from a title's second word.
    any_is_tag = below_titles.spaced and bool(re.search("[a-z]", "".join(below_titles.tags)))

    def is_tag(cell: str) -> bool:
        return any_is_tag or cell in below_titles.tags or cell in UPOS or cell in XPOS

    kind = TableKind(NAMED_COLUMNS, FIXED_ORDER, is_tag)
    start = kind.start(lines[:HEAD_ROWS], separators=("\t", SPACES))
    if start.header and kind.is_header(start.header):
        return start.first_row, True
    first_row = 0 if start.header else start.first_row  # A lone "Words" is a word here.
    first, _, rest = "".join(lines[first_row : first_row + 1]).partition("\t")
    second = rest.partition("\t")[0].strip()
    if first.lower() in ("word", "form", "token") and second.isalpha():
        # The other columns may have any names, as in "word, gloss".
        tags = {row.split("\t")[1].strip() for row in lines[first_row + 1 :] if "\t" in row}
        if not (second in tags or second.isupper() or second.upper() in UPOS):
            return first_row + 1, True
    return first_row, False


def _columns(lines: Sequence[str], has_markup: bool) -> VerticalLayout:
    tabs = sum("\t" in line.strip(BLANKS) for line in lines)
    several = [items for items in map(items_of, lines) if len(items) > 1]
    tabbed = tabs > 0 and 2 * tabs >= len(several)
    # Spaces may also lie inside the words of a file with one column, as in "New York".
    seconds = Counter(items[1] for items in several)
    are_tags = share(
        items[1].isupper() or items[-1].isupper() or seconds[items[1]] > 2 + len(several) / 20
        for items in several
    )
    spaced = not tabbed and (len(several) > 0.9 * len(lines) or are_tags > 0.5)
    rows = several if spaced else [line.split("\t") for line in lines if tabbed and "\t" in line]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    tags = frozenset(row[1].strip(BLANKS) for row in rows if len(row) == width)
    # A spreadsheet leaves neither a quotation mark nor an XML tag as it is.
    words = [items_of(line)[0] if spaced else line.strip(BLANKS).split("\t")[0] for line in lines]
    quotes_some = not has_markup and '"' not in words
    quotes_all = quotes_some and share(word.startswith('"') for word in words) > 0.9
    return VerticalLayout(tabbed, spaced, width, tags, quotes_some, quotes_all)


def _is_bare_markup(line: str) -> bool:
    return is_markup(line) and not line.endswith("\t")
