"""Finding the separator, titles and header of a list of words from its first lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hinshi.io.tables.delimited import NO_SEPARATOR, split_rows
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import NumberedRow, count_filled, find_header, strip_cells

SPACES = " "  # As a separator, this means any run of white space.
SEPARATORS = ("\t", ", ", "; ", "| ", SPACES)
TAG_COLUMNS = ("upos", "tag", "xpos")
MAX_TITLE_ROWS = 5
HEADER_SEARCH_ROWS = 20  # Comments and empty rows may come before the header too.
ENDS_LIKE_TAG = r"[a-z][ ,;|]+[A-Z]{2,}$"  # A row with a misspelled tag ends like this.


class WordTableLayout(NamedTuple):
    separator: str
    header: list[str] | None
    first_row: int  # The index of the first line after the titles and the header.


class WordTableSchema(NamedTuple):
    """The columns that one kind of table has. Their names are keys of `names.NAME_PATTERNS`."""

    wanted: Sequence[str]  # The columns to read. List one twice to read two that match its names.
    order: Sequence[str]  # The columns of a table without a header. The later ones may be absent.
    is_tag: Callable[[str], bool]  # A tag distinguishes a row of data from a title or a comment.

    def column_indices(self, header: Sequence[str] | None) -> list[int | None]:
        """Return the index of each wanted column, or None where the table lacks it."""
        names = header or self.order
        matches = {column: iter(columns_named(names, column)) for column in self.wanted}
        return [next(matches[column], None) for column in self.wanted]

    def tag_index(self, header: Sequence[str] | None) -> int | None:
        """Return the index of the main column of tags, if there is one."""
        for column in TAG_COLUMNS:
            indices = columns_named(header or self.order, column)
            if indices:
                return indices[0]
        return None

    def has_tag(self, cells: Sequence[str], index: int | None) -> bool:
        """Return whether the row has a tag in the cell at `index`."""
        return index is not None and index < len(cells) and self.is_tag(cells[index].strip())

    def is_header(self, cells: Sequence[str]) -> bool:
        """Return whether the cells name the words or the lemmas, and one more wanted column."""
        named = {column for column in self.wanted if columns_named(cells, column)}
        return len(named) > 1 and ("form" in named or "lemma" in named)


def split_word_rows(
    lines: Iterable[str], separator: str, source: str = ""
) -> Iterator[NumberedRow]:
    """Split each line into its cells."""
    if separator == SPACES:
        return enumerate(map(_split_at_spaces, lines), 1)
    return split_rows(lines, separator, source, single_line_rows=True)


def _split_at_spaces(line: str) -> list[str]:
    """Split at white space, but keep a quoted cell such as "New York" whole."""
    if '"' not in line:
        return line.split()
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"(?!\S)|(\S+)', line)]


def is_data_row(cells: Sequence[str]) -> bool:
    """Return whether a row is neither empty nor a comment."""
    return count_filled(cells) > 0 and not cells[0].startswith("#")


def find_layout(
    head: Sequence[str], schema: WordTableSchema, separators: Sequence[str] = SEPARATORS
) -> WordTableLayout:
    """Find the layout from the first lines.

    The separator is the one that the header uses, or else the one that most rows use.
    """
    rows_by_separator = {
        separator: [cells for _, cells in split_word_rows(head, separator)]
        for separator in separators
    }
    for separator, rows in rows_by_separator.items():
        index = _find_full_header(rows, schema)
        if index is not None:
            return WordTableLayout(separator, strip_cells(rows[index]), first_row=index + 1)

    separator = _most_used_separator(head, rows_by_separator, schema)
    rows = rows_by_separator.get(separator, [[line] for line in head])
    index = _find_partial_header(rows, separator, schema)
    if index is not None:
        return WordTableLayout(separator, strip_cells(rows[index]), first_row=index + 1)

    if separator == NO_SEPARATOR:
        first_row = 1 if _list_has_title(head) else 0
    else:
        first_row = _count_title_rows(rows, separator, schema)
    return WordTableLayout(separator, header=None, first_row=first_row)


def _find_full_header(rows: list[list[str]], schema: WordTableSchema) -> int | None:
    """Return the index of a header that names at least two wanted columns."""
    index = find_header(rows[:HEADER_SEARCH_ROWS], schema.is_header)
    if index is None:
        return None
    data_rows = [row for row in rows[index + 1 :] if is_data_row(row)]
    # A title such as "Word, tag" may come before rows that use another separator.
    if data_rows and all(len(row) == 1 for row in data_rows):
        return None
    return index


def _find_partial_header(
    rows: list[list[str]], separator: str, schema: WordTableSchema
) -> int | None:
    """Return the index of a header that is only "word", or whose one known name is "lemma"."""
    index = next((index for index, row in enumerate(rows) if is_data_row(row)), None)
    if index is None:
        return None
    names = strip_cells(rows[index])
    heads_word_list = separator == NO_SEPARATOR and bool(columns_named(names, "form"))
    # The row "lemma lemma" is the word "lemma" with its lemma.
    heads_lemmas = names[0].lower() == "lemma" and names.count(names[0]) == 1
    if (heads_word_list or heads_lemmas) and not schema.has_tag(names, schema.tag_index(None)):
        return index
    return None


def _most_used_separator(
    head: Sequence[str], rows_by_separator: dict[str, list[list[str]]], schema: WordTableSchema
) -> str:
    if any("\t" in line.strip() for line in head if not line.startswith("#")):
        return "\t"
    line_count = sum(1 for line in head if is_data_row([line.strip(",;| ")]))

    # The best evidence is a separator that puts tags in the tag column, in a third of the rows.
    tag_index = schema.tag_index(None)
    tagged_counts = {
        separator: sum(1 for row in rows if is_data_row(row) and schema.has_tag(row, tag_index))
        for separator, rows in rows_by_separator.items()
    }
    best = max(tagged_counts, key=lambda separator: tagged_counts[separator])
    if tagged_counts[best] >= max(line_count, 1) / 3:
        return best

    # Without tags to go by, a space is part of a word, as in "ice cream".
    for separator, rows in rows_by_separator.items():
        split_count = sum(1 for row in rows if is_data_row(row) and len(row) > 1)
        if separator != SPACES and split_count > line_count / 2:
            return separator
    return NO_SEPARATOR


def _count_title_rows(rows: Sequence[list[str]], separator: str, schema: WordTableSchema) -> int:
    """Return the number of rows at the top, through the last title, in a table with no header.

    A title is a single cell with no tag in it. If it is short enough to be a word, an empty row
    must follow it.
    """
    count = 0
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if not is_data_row(row):
            continue
        rows_below = rows[index + 1 :]
        if _looks_like_entry(row, separator, schema) or not any(map(is_data_row, rows_below)):
            break
        words = " ".join(row).split()
        has_gap_below = count_filled(rows_below[0]) == 0
        rest_have_columns = all(count_filled(cells) != 1 for cells in rows_below)
        # "Irregular verbs" is a title, but "New York" and "ice cream" may be entries.
        is_heading = len(words) == 2 and words[0].istitle() and words[1].islower()
        if len(words) > 2 or has_gap_below or (is_heading and rest_have_columns):
            count = index + 1
    return count


def _looks_like_entry(row: list[str], separator: str, schema: WordTableSchema) -> bool:
    """Return whether a row is an entry, even one with a missing cell or a misspelled tag."""
    words = " ".join(row).split()
    if separator == SPACES:
        has_columns = len(words) <= len(schema.order) and words[-1].isupper()
    else:
        has_columns = count_filled(row) > 1
    return (
        has_columns
        or any(word.isupper() and schema.is_tag(word) for word in words[1:])
        or schema.has_tag(row, schema.tag_index(None))
        or re.search(ENDS_LIKE_TAG, " ".join(words)) is not None
    )


def _list_has_title(head: Sequence[str]) -> bool:
    """Return whether several words and an empty line come before a list of single words."""
    if len(head) < 2:
        return False
    first, second, *rest = [len(line.split()) for line in head]
    return first > 1 and second == 0 and max(rest, default=0) == 1
