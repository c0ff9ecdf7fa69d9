"""Finding a vertical file's column separator, titles and header, and what ends its sentences."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import UPOS, fraction
from hinshi.formats.lines import BLANKS, element_name, is_markup, split_items
from hinshi.formats.sentence_ends import (
    BLOCK_ELEMENTS,
    SENTENCE_ELEMENTS,
    find_full_stops,
    is_double_spaced,
)
from hinshi.formats.words import BlockReader, ParsedBlock
from hinshi.glossary import XPOS
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import HEAD_ROWS
from hinshi.io.tables.word_layout import MAX_TITLE_ROWS, SPACES, WordTableSchema, find_layout

NAMED_COLUMNS = ("form", "upos", "xpos", "tag", "feats", "lemma", "count")
DEFAULT_ORDER = ("form", "tag", "lemma")
NEARLY_ALL = 0.9
MIN_DELIMITED_FRACTION = 0.8  # With more rows like "Go,VB", the file is really CSV.


class VerticalLayout(NamedTuple):
    """The native reader copies these fields by name; see native/formats/layout.hpp."""

    # Whether tabs or spaces separate the columns. With only one column, neither does.
    tabbed: bool
    spaced: bool
    width: int = 1
    tags: frozenset[str] = frozenset()  # The second column's values. One ends a word with spaces.
    # Whether cells are quoted as a spreadsheet does it: where needed, or always.
    quotes_some: bool = False
    quotes_all: bool = False
    header: str = ""
    titles: frozenset[str] = frozenset()  # The lines before the header or the first row.
    # The words, XML elements and blank lines that end a sentence.
    full_stops: frozenset[str] = frozenset()
    elements: frozenset[str] = BLOCK_ELEMENTS
    blank_lines_end: bool = True

    def column_names(self) -> list[str]:
        """Return the names in the header, if there is one."""
        if "\t" in self.header:
            return self.header.split("\t")
        return split_items(self.header)


def find_vertical_layout(head: Sequence[str], source: str) -> VerticalLayout:
    """Find the layout from the first lines of a file."""
    lines = [line for line in head if _is_row_or_blank(line)]
    title_count, has_header = _find_table_start(lines)
    titles = frozenset(line.strip(BLANKS) for line in _without_blanks(lines[:title_count]))
    has_markup = any(map(_is_bare_markup, head))
    layout = _find_columns(_without_blanks(lines[title_count:]), has_markup)
    layout = layout._replace(titles=titles)
    if has_header:
        header = lines[title_count]
        layout = layout._replace(header=header.strip(BLANKS))
        _check_header(layout.column_names(), source, line=head.index(header) + 1)

    block = BlockReader("vertical", layout, source).parse("\n".join(head).encode())
    _check_first_column(block, layout.width, source)

    if any(element_name(line) in SENTENCE_ELEMENTS for line in head):
        # With sentences marked, <u> is more likely an underline than an utterance.
        return layout._replace(elements=BLOCK_ELEMENTS - {"u"})
    form_on_line = dict(zip(block.line_numbers, block.forms, strict=True))
    words = [
        form_on_line.get(line_number)
        for line_number, line in enumerate(head, 1)
        if _is_row_or_blank(line)
    ]
    return layout._replace(
        full_stops=find_full_stops(words), blank_lines_end=not is_double_spaced(words)
    )


def _is_row_or_blank(line: str) -> bool:
    is_comment = line.startswith("# ") and "\t" not in line
    return not (is_comment or is_markup(line) or line.startswith("-DOCSTART-"))


def _is_bare_markup(line: str) -> bool:
    """Return whether the line is an XML tag that a spreadsheet has not padded with tabs."""
    return is_markup(line) and not line.endswith("\t")


def _without_blanks(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.strip(BLANKS)]


def _find_table_start(lines: Sequence[str]) -> tuple[int, bool]:
    """Return the index of the first line after the titles, and whether that line is a header."""
    rows = _without_blanks(lines)
    possible_titles = min(MAX_TITLE_ROWS, len(rows) // 3)
    body = _find_columns(rows[possible_titles:], has_markup=False)
    # Between spaces, a tag in lower case cannot be told from the second word of a title.
    anything_is_tag = body.spaced and bool(re.search("[a-z]", "".join(body.tags)))

    def is_tag(cell: str) -> bool:
        return anything_is_tag or cell in body.tags or cell in UPOS or cell in XPOS

    schema = WordTableSchema(NAMED_COLUMNS, DEFAULT_ORDER, is_tag)
    table = find_layout(lines[:HEAD_ROWS], schema, separators=("\t", SPACES))
    if table.header and schema.is_header(table.header):
        return table.first_row - 1, True
    # A lexicon may have a header that is only "Words". Here, that is the first word.
    start = 0 if table.header else table.first_row
    return start, _starts_with_custom_header(lines[start:])


def _starts_with_custom_header(lines: Sequence[str]) -> bool:
    """Return whether the first line names the words and then an unfamiliar column, like "gloss"."""
    if not lines or "\t" not in lines[0]:
        return False
    first, second, *_ = lines[0].split("\t")
    second = second.strip()
    if first.lower() not in ("word", "form", "token") or not second.isalpha():
        return False
    tags = {line.split("\t")[1].strip() for line in lines[1:] if "\t" in line}
    is_tag = second in tags or second.isupper() or second.upper() in UPOS
    return not is_tag


def _find_columns(lines: Sequence[str], has_markup: bool) -> VerticalLayout:
    """Find the separator, width and quoting of these rows."""
    tabbed_count = sum(1 for line in lines if "\t" in line.strip(BLANKS))
    multi_item_rows = [items for items in map(split_items, lines) if len(items) > 1]
    tabbed = tabbed_count > 0 and tabbed_count >= len(multi_item_rows) / 2
    spaced = not tabbed and _are_spaced_columns(multi_item_rows, len(lines))
    if tabbed:
        rows = [line.split("\t") for line in lines if "\t" in line]
    elif spaced:
        rows = multi_item_rows
    else:
        rows = []
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: widths[width], default=1)
    tags = frozenset(row[1].strip(BLANKS) for row in rows if len(row) == width)

    if spaced:
        words = [split_items(line)[0] for line in lines]
    else:
        words = [line.strip(BLANKS).split("\t")[0] for line in lines]
    # A spreadsheet would have changed both a lone quotation mark and an XML tag.
    quotes_some = not has_markup and '"' not in words
    quotes_all = quotes_some and fraction(word.startswith('"') for word in words) > NEARLY_ALL
    return VerticalLayout(
        tabbed=tabbed,
        spaced=spaced,
        width=width,
        tags=tags,
        quotes_some=quotes_some,
        quotes_all=quotes_all,
    )


def _are_spaced_columns(multi_item_rows: Sequence[list[str]], line_count: int) -> bool:
    """Return whether spaces separate columns, and are not just inside words like "New York"."""
    if len(multi_item_rows) > NEARLY_ALL * line_count:
        return True
    # Otherwise the later items must look like tags: in capitals, or repeated often.
    second_counts = Counter(items[1] for items in multi_item_rows)
    often = 2 + len(multi_item_rows) / 20
    tagged = (
        items[1].isupper() or items[-1].isupper() or second_counts[items[1]] > often
        for items in multi_item_rows
    )
    return fraction(tagged) > 0.5


def _check_header(names: Sequence[str], source: str, line: int) -> None:
    form_columns = columns_named(names, "form")
    if not form_columns:
        problem = "the words have no column"
    elif form_columns[0] > 0:
        problem = f"the words are in column {form_columns[0] + 1}"
    else:
        return
    raise InputError(source, line, f"{problem}, and a vertical file has them first")


def _check_first_column(block: ParsedBlock, width: int, source: str) -> None:
    """Reject a file whose first column holds numbers, or whole rows of CSV."""
    if width > 1:
        if fraction(form.isdecimal() for form in block.forms) > NEARLY_ALL:
            message = "column 1 holds numbers; expected the word there, or CoNLL-U's 10 columns"
            raise InputError(source, block.line_numbers[0], message)
    elif len(block.forms) > 2:
        for separator in ",;|":
            # Numbers such as 1,000 and entities such as &amp; contain these characters too.
            delimited = (re.match(rf"[^&]+[{separator}]\D", form) for form in block.forms)
            if fraction(delimited) > MIN_DELIMITED_FRACTION:
                problem = f"the columns are separated by {separator!r}"
                message = f"{problem}; save the file with tabs instead"
                raise InputError(source, block.line_numbers[0], message)
