"""Lists of words, such as lexicons and dictionaries, which may do without a header."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple, cast

from hinshi.errors import InputError
from hinshi.io.files import FilePath, InputFile
from hinshi.io.tables.delimited import NO_SEPARATOR, split_rows
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import HEAD_ROWS, Row, filled_cells, find_header, too_many_cells

SPACES = " "
SEPARATORS = ("\t", ", ", "; ", "| ", SPACES)
TAG_COLUMNS = ("upos", "tag", "xpos")
MAX_TITLES = 5
ENDS_LIKE_TAG = r"[a-z][ ,;|]+[A-Z]{2,}$"  # As a row with a misspelt tag does.
BATCH_ROWS = 250


class Start(NamedTuple):
    """What the first lines of a table show."""

    separator: str
    header: list[str] | None
    first_row: int  # The index of the first line after the titles and the header.


class TableKind(NamedTuple):
    """Columns are keys of `names.NAMES`."""

    wanted: Sequence[str]  # The columns to read. One may be listed twice, for a second such name.
    order: Sequence[str]  # The columns of a table without a header. The later ones may be absent.
    is_tag: Callable[[str], bool]  # Tells a row from a title or a comment.

    def indices(self, header: Sequence[str] | None) -> list[int | None]:
        """Where each wanted column is."""
        found = {
            column: iter(columns_named(header or self.order, column)) for column in self.wanted
        }
        return [next(found[column], None) for column in self.wanted]

    def tag_index(self, header: Sequence[str] | None) -> int | None:
        found = (columns_named(header or self.order, column) for column in TAG_COLUMNS)
        return next(chain.from_iterable(found), None)

    def has_tag(self, cells: Sequence[str], index: int | None) -> bool:
        return index is not None and index < len(cells) and self.is_tag(cells[index].strip())

    def is_header(self, cells: Sequence[str]) -> bool:
        named = {column for column in self.wanted if columns_named(cells, column)}
        return len(named) > 1 and not named.isdisjoint(("form", "lemma"))

    def split(self, lines: Iterable[str], separator: str, source: str = "") -> Iterator[Row]:
        if separator == SPACES:
            return enumerate(map(_between_spaces, lines), 1)
        return split_rows(lines, separator, source, one_line_each=True)

    def start(self, head: Sequence[str], separators: Sequence[str] = SEPARATORS) -> Start:
        """The separator is the one that the header uses, or else the one that most rows use."""
        tables = {each: [cells for _, cells in self.split(head, each)] for each in separators}
        for separator, rows in tables.items():
            index = self._header_index(rows)
            if index is not None:
                return Start(separator, [cell.strip() for cell in rows[index]], index + 1)
        separator = self._commonest_separator(head, tables)
        rows = tables.get(separator, [[line] for line in head])
        index = next((index for index, row in enumerate(rows) if _is_data(row)), None)
        if index is not None:
            names = [cell.strip() for cell in rows[index]]
            is_lone_name = separator == NO_SEPARATOR and columns_named(names, "form")
            heads_lemmas = names[0].lower() == "lemma" and names.count(names[0]) == 1
            if (is_lone_name or heads_lemmas) and not self.has_tag(names, self.tag_index(None)):
                return Start(separator, names, index + 1)
        if separator == NO_SEPARATOR:
            return Start(separator, None, _count_list_titles(head))
        return Start(separator, None, self._count_titles(rows, separator))

    def _header_index(self, rows: list[list[str]]) -> int | None:
        index = find_header(rows[: 4 * MAX_TITLES], self.is_header)
        if index is None:
            return None
        below = list(filter(_is_data, rows[index + 1 :]))
        # A title such as "Word, tag" may stand above rows that have another separator.
        return index if not below or any(len(row) > 1 for row in below) else None

    def _commonest_separator(self, head: Sequence[str], tables: dict[str, list[list[str]]]) -> str:
        if any("\t" in line.strip() for line in head if not line.startswith("#")):
            return "\t"
        index = self.tag_index(None)
        tagged = {
            separator: sum(self.has_tag(row, index) for row in rows if _is_data(row))
            for separator, rows in tables.items()
        }
        best = max(tagged, key=tagged.__getitem__)
        line_count = sum(_is_data([line.strip(",;| ")]) for line in head)
        if 3 * tagged[best] >= max(line_count, 1):
            return best
        for separator, rows in tables.items():
            # Without tags to go by, a space is part of a word, as in "ice cream".
            split_count = sum(len(row) > 1 for row in rows if _is_data(row))
            if separator != SPACES and 2 * split_count > line_count:
                return separator
        return NO_SEPARATOR

    def _count_titles(self, rows: Sequence[list[str]], separator: str) -> int:
        """A title is one cell with no tag in it. One that could be a word needs an empty row."""
        count = 0
        tag_index = self.tag_index(None)
        for index, row in enumerate(rows[:MAX_TITLES]):
            if not _is_data(row):
                continue
            words = " ".join(row).split()
            if separator == SPACES:  # The row may lack a cell, or have a misspelt tag.
                is_row = len(words) <= len(self.order) and words[-1].isupper()
            else:
                is_row = filled_cells(row) > 1
            has_tag = any(word.isupper() and self.is_tag(word) for word in words[1:])
            if is_row or has_tag or self.has_tag(row, tag_index):
                break
            if re.search(ENDS_LIKE_TAG, " ".join(words)):
                break
            if not any(map(_is_data, rows[index + 1 :])):
                break
            stands_apart = not filled_cells(rows[index + 1])
            rest_are_whole = all(filled_cells(each) != 1 for each in rows[index + 1 :])
            # "Irregular verbs" is a title, but "New York" and "ice cream" may be entries.
            is_heading = len(words) == 2 and words[0].istitle() and words[1].islower()
            if len(words) > 2 or stands_apart or (is_heading and rest_are_whole):
                count = index + 1
        return count


def _count_list_titles(head: Sequence[str]) -> int:
    """Above a list of single words, several words with an empty line after them are a title."""
    widths = [len(line.split()) for line in head]
    return 1 if widths[1:2] == [0] and widths[0] > 1 and set(widths[2:]) - {0} == {1} else 0


def _between_spaces(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"(?!\S)|(\S+)', line)]


def _is_data(row: Sequence[str]) -> bool:
    return bool(filled_cells(row)) and not row[0].startswith("#")


class WordTable:
    """Iterating gives a tuple for each row: its line's number, and a cell for each wanted column.

    Cells are stripped, and empty where the table lacks them. Empty rows are skipped, and so are
    comments, which start with # and have no tag.
    """

    def __init__(self, file: InputFile, kind: TableKind) -> None:
        self.source = file.name
        self._kind = kind
        lines = file.lines()
        head = list(islice(lines, HEAD_ROWS))
        if re.match(r'\s*([{[][ \n]*["{[]|<\?xml)', "".join(head[:3])):
            raise InputError(
                self.source, 1, "this is JSON or XML, and not a table or a list of words"
            )
        self.separator, self.header, first_row = kind.start(head)
        self._first_line = next(
            (at for at, line in enumerate(head, 1) if at > first_row and _is_data([line])), None
        )
        self._indices = kind.indices(self.header)
        self._tag_index = kind.tag_index(self.header)
        # The wanted columns that the header names, or else those of the fixed order.
        self.columns = {
            column
            for column, index in zip(kind.wanted, self._indices, strict=True)
            if index is not None
        }
        if self.header is None:
            self._check_separator(head, first_row)
        rows = kind.split(chain(head, lines), self.separator, self.source)
        if self.separator == SPACES and self.header is None and self._tag_index is not None:
            rows = map(self._with_tags_joined, rows)
        self._rows = islice(rows, first_row, None)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        batches = iter(lambda: list(islice(self._rows, BATCH_ROWS)), [])
        return chain.from_iterable(map(self._wanted_cells, batches))

    def error(self, line: int | None, message: str) -> InputError:
        """For a row that does not fit. Without a header, the message asks for one."""
        if self.header is None:
            order = ", ".join(self._kind.order)
            example = ", ".join(dict.fromkeys(self._kind.wanted))
            message += (
                f". Without a header the columns are {order}; "
                f"for others, add a header that names them ({example})"
            )
            if line == self._first_line:
                message += "; if this line is a title, start it with #"
        return InputError(self.source, line, message)

    def _check_separator(self, head: Sequence[str], first_row: int) -> None:
        """Rows such as "went go" could be two columns, or a word with a space in it."""
        rows = [row for row in self._kind.split(head, self.separator) if _is_data(row[1])]
        rows = [row for row in rows if row[0] > first_row]
        if self.separator == "\t" or any(self._has_tag(cells) for _, cells in rows):
            return
        if rows and sum(" " in cells[0].strip() for _, cells in rows) > 0.9 * len(rows):
            message = "cannot tell whether the spaces separate columns or are part of the words"
            raise self.error(rows[0][0], message)

    def _with_tags_joined(self, row: Row) -> Row:
        """Between spaces, the tags of "build NOUN VERB" are one cell."""
        line, cells = row
        first = cast(int, self._tag_index)
        stop = first + 1
        while self._kind.has_tag(cells, stop) and cells[stop].isupper():
            stop += 1
        return line, [*cells[:first], " ".join(cells[first:stop]), *cells[stop:]]

    def _has_tag(self, cells: Sequence[str]) -> bool:
        return self._kind.has_tag(cells, self._tag_index)

    def _wanted_cells(self, batch: list[Row]) -> Iterator[tuple[Any, ...]]:
        """Works a column at a time, which is several times as fast as a row at a time."""
        # Empty rows and comments sort before "$", and most batches have none.
        if min(map(itemgetter(1), batch)) < ["$"]:
            batch = [row for row in batch if row[1] > ["$"] or self._is_kept(row[1])]
        if not batch:
            return iter(())
        numbers, rows = zip(*batch, strict=True)
        columns = list(zip_longest(*rows, fillvalue=""))
        width = len(self.header or self._kind.order)
        if "".join(chain.from_iterable(columns[width:])).strip():
            line = next(number for number, cells in batch if filled_cells(cells[width:]))
            if self.header:
                raise too_many_cells(self.source, line, width)
            raise self.error(line, f"this row has more than {width} cells")
        wanted = [
            repeat("") if index is None or index >= len(columns) else map(str.strip, columns[index])
            for index in self._indices
        ]
        return zip(numbers, *wanted, strict=False)

    def _is_kept(self, cells: list[str]) -> bool:
        if not filled_cells(cells):
            return False
        return not cells[0].lstrip().startswith("#") or self._has_tag(cells)


def read_table(
    path: FilePath,
    wanted: Sequence[str],
    order: Sequence[str],
    is_tag: Callable[[str], bool],
    encoding: str | None = None,
) -> WordTable:
    """Opens a list of words. `TableKind` describes the arguments."""
    return WordTable(InputFile(path, encoding), TableKind(wanted, order, is_tag))
