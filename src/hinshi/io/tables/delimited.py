"""CSV and TSV: finding the separator, and reading rows with `csv`."""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.io.tables.sheet import (
    HEAD_ROWS,
    IsHeader,
    Row,
    Sheet,
    filled_cells,
    find_header,
    sheet_of,
)

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\uffff"  # No text holds it.


def read_delimited(lines: Iterable[str], source: str, is_header: IsHeader) -> Sheet:
    """The lines have their ends, so a cell keeps the line breaks that it was saved with."""
    lines = iter(lines)
    head = list(islice(lines, HEAD_ROWS))
    separator = _separator(head, is_header)
    return sheet_of(split_rows(chain(head, lines), separator, source), source, is_header)


def _separator(head: Sequence[str], is_header: IsHeader) -> str:
    """The one that gives the widest header. A space after it says that cells start with one."""

    def header_with(separator: str) -> tuple[bool, list[str]]:
        rows: list[list[str]] = []
        with suppress(InputError):  # The head may end inside a cell.
            for _, cells in split_rows(head, separator, ""):
                rows.append(cells)
        index = find_header(rows, is_header)
        if index is None:
            return False, max(rows[:10], key=filled_cells, default=[])
        return True, rows[index]

    headers = {separator: header_with(separator) for separator in SEPARATORS}
    separator = max(headers, key=lambda each: (headers[each][0], filled_cells(headers[each][1])))
    is_found, header = headers[separator]
    if is_found and len(header) == 1:
        return NO_SEPARATOR  # With one column, people do not quote their commas.
    if all(cell.startswith(" ") for cell in header[1:]):
        return separator + " "
    return separator


def split_rows(
    lines: Iterable[str], separator: str, source: str, one_line_each: bool = False
) -> Iterator[Row]:
    """Quoting is undone, except where a file that needs none plainly has none: "Hi," she said.

    With `one_line_each`, no cell holds a line break, so a quotation mark that stays open is text.
    """
    if one_line_each and separator[0] in "\t|":
        return _plain_rows(lines, separator[0])
    return _RowReader(lines, separator, source, one_line_each).rows()


def _plain_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """No cell holds the delimiter, so the word " needs no quoting."""
    for number, line in enumerate(lines, 1):
        cells = line.split(delimiter)
        yield number, list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    text = cell.strip()
    is_quoted = len(text) > 2 and text[0] == text[-1] == '"'
    return text[1:-1].replace('""', '"') if is_quoted else cell


class _RowReader:
    def __init__(
        self, lines: Iterable[str], separator: str, source: str, one_line_each: bool
    ) -> None:
        self._lines = iter(lines)
        self._source = source
        self._one_line_each = one_line_each
        self._delimiter = separator[0]
        self._is_padded = len(separator) > 1
        options: dict[str, Any] = {"delimiter": separator[0], "skipinitialspace": self._is_padded}
        self._dialect = csv.reader((), strict=True, **options).dialect
        self._put_back: deque[str] = deque()

    def rows(self) -> Iterator[Row]:
        delimiter = self._delimiter
        is_padded = self._is_padded
        number = 1
        for line in self._all_lines():
            if '"' not in line and not is_padded and len(line) <= MAX_RECORD_SIZE:
                yield number, line.rstrip("\r\n").split(delimiter)
                number += 1
                continue
            try:
                cells = next(csv.reader((line,), self._dialect))
                line_count = 1
            except csv.Error:
                cells, line_count = self._hard_row(line, number)
            yield number, cells
            number += line_count

    def _all_lines(self) -> Iterator[str]:
        if self._one_line_each:  # Then no line is ever put back.
            return self._lines
        return iter(self._next_line, "")

    def _next_line(self) -> str:
        return self._put_back.popleft() if self._put_back else next(self._lines, "")

    def _hard_row(self, first: str, number: int) -> tuple[list[str], int]:
        """A row with a line break, a long cell or odd quoting, and the number of its lines."""
        may_be_unquoted = self._one_line_each or self._delimiter in ("\t", "|", NO_SEPARATOR)
        taken = [first]
        usual_limit = csv.field_size_limit(MAX_RECORD_SIZE)
        try:
            cells = next(csv.reader(self._continued(taken), self._dialect))
            if not (may_be_unquoted and _are_whole_rows(taken, self._delimiter, len(cells))):
                return cells, len(taken)
        except csv.Error as error:
            if not may_be_unquoted or len(first) > MAX_RECORD_SIZE:
                return self._with_backslashes(taken, number, error), len(taken)
        finally:
            csv.field_size_limit(usual_limit)  # It belongs to the whole process.
        self._put_back.extendleft(reversed(taken[1:]))
        return first.rstrip("\r\n").split(self._delimiter), 1

    def _continued(self, taken: list[str]) -> Iterator[str]:
        """The row's first line, and as many more as `csv` asks for, which join `taken`."""
        length = len(taken[0])
        while length <= MAX_RECORD_SIZE:
            yield taken[-1]
            if self._one_line_each or not (line := self._next_line()):
                return
            taken.append(line)
            length += len(line)
        raise csv.Error(f"a row is longer than the limit of {MAX_RECORD_SIZE:,} characters")

    def _with_backslashes(self, lines: list[str], number: int, error: csv.Error) -> list[str]:
        r"""Spark and MySQL write a quotation mark in a cell as \". Blanks may follow the last."""
        row = "".join(lines).rstrip()
        if len(row) <= MAX_RECORD_SIZE:
            with suppress(csv.Error):
                return next(csv.reader([row], self._dialect, escapechar="\\"))
        advice = 'a quoted cell must be closed, and a " inside it must be doubled'
        raise InputError(self._source, number, f"{error}; {advice}") from None


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether stray quotation marks have joined these lines, rather than a line break in a cell."""
    counts = {line.count(separator) for line in lines if line.strip("\r\n")}
    return len(lines) > 1 and width > 1 and counts == {width - 1}
