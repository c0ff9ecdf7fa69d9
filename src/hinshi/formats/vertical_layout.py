"""The rows and sentences of a vertical file, by the rules of native/formats/vertical.cpp."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import share
from hinshi.formats.lines import BLANKS, ITEM, element_name, is_markup, items_of
from hinshi.formats.roles import Row, columns_named, is_header
from hinshi.formats.sentence_ends import (
    BLOCK_ELEMENTS,
    SENTENCE_ELEMENTS,
    full_stops_of,
    is_double_spaced,
)

ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
MOST_TITLES = 5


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
        lines = [line for line in head if line.strip(BLANKS) and not is_markup(line)]
        lines = [
            line for line in lines if "\t" in line or not line.startswith(("# ", "-DOCSTART-"))
        ]
        at = _header_place(lines)
        titles = lines[: at if at >= 0 else _count_titles(lines, head)]
        layout = _columns(lines[len(titles) :], has_markup=any(map(_is_bare_markup, head)))
        layout = layout._replace(titles=frozenset(line.strip(BLANKS) for line in titles))
        if at >= 0:
            layout = layout._replace(header=lines[at].strip(BLANKS))
            if column := columns_named(_raw_cells(lines[at]), "form")[0]:
                fault = f"the words are in column {column + 1}, and a vertical file has them first"
                raise InputError(source, head.index(lines[at]) + 1, fault)

        rows = list(layout.rows_of(head, source))
        words = [(line, cells[0]) for line, cells in rows if cells]
        if layout.width > 1 and share(word.isdecimal() for _, word in words) > 0.9:
            fault = "column 1 holds numbers; expected the word there, or CoNLL-U's 10 columns"
            raise InputError(source, words[0][0], fault)
        for mark in ",;|" if layout.width == 1 and len(words) > 2 else "":
            # Numbers and entities hold these marks too.
            if share(bool(re.match(rf"[^&]+[{mark}]\D", word)) for _, word in words) > 0.8:
                fault = f"the columns are separated by {mark!r}; save the file with tabs instead"
                raise InputError(source, words[0][0], fault)
        if any(element_name(line) in SENTENCE_ELEMENTS for line in head):
            return layout._replace(elements=BLOCK_ELEMENTS - {"u"})  # It may be an underline.
        forms = [
            cells[0] if cells else None for line, cells in rows if not is_markup(head[line - 1])
        ]
        return layout._replace(
            full_stops=full_stops_of(forms), blank_lines_end=not is_double_spaced(forms)
        )

    def names(self) -> list[str]:
        """Those in the header, if there is one."""
        return _raw_cells(self.header)

    def rows_of(self, lines: Iterable[str], source: str) -> Iterator[Row]:
        """The cells of each word's line, and no cells where a sentence ends."""
        for number, line in enumerate(lines, 1):
            if not (row := line.strip(BLANKS)):
                ends = self.blank_lines_end
            elif row == self.header or row in self.titles:
                ends = True
            elif row[0] == "<" and (name := element_name(row)) is not None:
                ends = name in self.elements
            elif row.startswith("# ") and "\t" not in row and not self._is_tag(items_of(row)[1]):
                ends = False  # A comment.
            else:
                cells = self._cells(line if self.tabbed else row)
                if cells is None:
                    fault = "too many columns (if words hold spaces, separate the columns by tabs)"
                    raise InputError(source, number, fault)
                if cells[0].startswith("-DOCSTART-"):
                    ends = True
                elif cells[0]:
                    yield number, cells
                    ends = cells[0] in self.full_stops
                elif row.strip('" \t'):
                    fault = "the word in column 1 is empty; are the columns shifted?"
                    raise InputError(source, number, fault)
                else:
                    ends = self.blank_lines_end
            if ends:
                yield number, ()

    def _is_tag(self, item: str) -> bool:
        return item in self.tags or (self.spaced and not re.search("[a-z]", item))

    def _cells(self, line: str) -> list[str] | None:
        if not self.spaced and "\t" in line:
            cells: list[str] | None = line.split("\t")
        else:
            cells = self._between_spaces(line.strip(BLANKS))
        if cells is None:
            return None
        cells[0] = cells[0].strip(BLANKS)
        return list(map(self._text, cells)) if '"' in line or "&" in line else cells

    def _between_spaces(self, row: str) -> list[str] | None:
        """A word that holds spaces ends before a tag."""
        items = items_of(row)
        if len(items) <= (self.width if self.spaced else 1):
            return items
        at = next((at for at in range(1, len(items)) if items[at] in self.tags), 0)
        if not at and not self.spaced:
            return [row]
        if not at and not self._is_tag(items[at := len(items) - self.width + 1]):
            return None
        return [row[: next(islice(ITEM.finditer(row), at, None)).start()], *items[at:]]

    def _text(self, cell: str) -> str:
        is_quoted = self.quotes_some and _is_wrapped(cell)
        if is_quoted and (self.quotes_all or _needs_quotes(cell[1:-1])):
            cell = cell[1:-1].strip(BLANKS).replace('""', '"')
        return re.sub("|".join(ENTITIES), lambda entity: ENTITIES[entity[0]], cell)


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


def _raw_cells(line: str) -> list[str]:
    return line.split("\t") if "\t" in line else items_of(line)


def _header_place(lines: Sequence[str]) -> int:
    """-1 if there is none. Only with a name for the tags or lemmas may it follow a title."""
    for at, line in enumerate(lines[: MOST_TITLES + 1]):
        cells = _raw_cells(line)
        if not columns_named(cells[:1], "form"):
            if "\t" in line and is_header(cells):  # With spaces it is a title: "POS of words".
                return at
        elif is_header(cells) or columns_named(cells, "lemma"):
            return at
        elif at == 0 and "\t" in line.strip(BLANKS):
            # As in "word, frequency". A tag is short or in capitals, or comes again.
            name = cells[1]
            is_name = len(name) > 3 and name[1:].islower() and name.lower() != cells[0].lower()
            if is_name and not any(_raw_cells(row)[1:2] == [name] for row in lines[1:]):
                return at
    return -1


def _count_titles(lines: Sequence[str], head: Sequence[str]) -> int:
    """In a file with no header: how many of the first lines are unlike all the rows under them."""
    found = 0
    for count in range(1, min(MOST_TITLES, len(lines) - 2) + 1):
        line = lines[count - 1]
        items, stands_apart = items_of(line), not head[head.index(line) + 1].strip(BLANKS)
        if "\t" in line.strip(BLANKS) or (len(items) == 1 and not stands_apart):
            break
        rows = [row.strip(BLANKS) for row in lines[count:]]
        layout, widths = _columns(rows, has_markup=False), {len(items_of(row)) for row in rows}
        if not layout.tags.isdisjoint(items[1:]):
            break
        if layout.tabbed:  # A row may have spaces for its tabs, and a tag that comes only once.
            is_row = len(items) == layout.width and not re.search("[a-z]", items[1])
            is_title = not is_row and all("\t" in row for row in rows)
        elif layout.spaced:
            has_capital_tags = not re.search("[a-z]", "".join(layout.tags))
            is_row = any(not re.search("[a-z0-9]", item) or item.isupper() for item in items[1:])
            is_title = not is_row and has_capital_tags and 1 not in widths
        else:  # A word such as "New York" has no blank line after it.
            is_title = stands_apart and len(items) > 1 and widths == {1}
        found = count if is_title else found
    return found


def _is_bare_markup(line: str) -> bool:
    return is_markup(line) and not line.endswith("\t")


def _is_wrapped(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def _needs_quotes(text: str) -> bool:
    return any(mark in text for mark in '",;')
