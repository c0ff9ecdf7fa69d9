"""Reading CSV and TSV: finding the separator, and splitting lines into rows of cells.

A separator is one character, followed by a space if the file pads its cells, as in "a, b".
"""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.io.tables.sheet import (
    HEAD_ROWS,
    IsHeader,
    NumberedRow,
    Sheet,
    count_filled,
    find_header,
    make_sheet,
)

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\uffff"  # This never occurs in text, so it leaves each line as a single cell.
ROWS_TO_COMPARE = 10  # Without a header, separators are compared on this many rows.


def read_delimited(lines: Iterable[str], source: str, is_header: IsHeader) -> Sheet:
    """Read a table from lines that include their line ends, which quoted cells keep as saved."""
    lines = iter(lines)
    head = list(islice(lines, HEAD_ROWS))
    separator = _choose_separator(head, is_header)
    rows = split_rows(chain(head, lines), separator, source)
    return make_sheet(rows, source, is_header)


class _SeparatorTrial(NamedTuple):
    """The result of splitting the first lines at one separator."""

    separator: str
    has_header: bool
    cells: list[str]  # The header, or else the widest row.


def _choose_separator(head: Sequence[str], is_header: IsHeader) -> str:
    """Return the separator that gives the widest header."""
    trials = [_try_separator(separator, head, is_header) for separator in SEPARATORS]
    best = max(trials, key=lambda trial: (trial.has_header, count_filled(trial.cells)))
    if best.has_header and len(best.cells) == 1:
        return NO_SEPARATOR  # In a table with one column, people do not quote their commas.
    if all(cell.startswith(" ") for cell in best.cells[1:]):
        return best.separator + " "
    return best.separator


def _try_separator(separator: str, head: Sequence[str], is_header: IsHeader) -> _SeparatorTrial:
    rows: list[list[str]] = []
    with suppress(InputError):  # The head may end inside a quoted cell.
        for _, cells in split_rows(head, separator, source=""):
            rows.append(cells)
    index = find_header(rows, is_header)
    if index is None:
        widest = max(rows[:ROWS_TO_COMPARE], key=count_filled, default=[])
        return _SeparatorTrial(separator, has_header=False, cells=widest)
    return _SeparatorTrial(separator, has_header=True, cells=rows[index])


def split_rows(
    lines: Iterable[str], separator: str, source: str, single_line_rows: bool = False
) -> Iterator[NumberedRow]:
    """Split lines into rows, and remove the quoting of their cells.

    TSV files are often written without quoting, so there a cell such as `"Hi," she said` is kept
    as it is. With `single_line_rows`, no cell contains a line break, so an unclosed quotation mark
    is ordinary text.
    """
    delimiter = separator[0]
    if single_line_rows and delimiter in "\t|":
        return _split_simple_rows(lines, delimiter)
    return _RowReader(lines, separator, source, single_line_rows).rows()


def _split_simple_rows(lines: Iterable[str], delimiter: str) -> Iterator[NumberedRow]:
    """Split at every delimiter. No cell contains one, so a lone `"` needs no quoting."""
    for line_number, line in enumerate(lines, 1):
        cells = line.split(delimiter)
        if '"' in line:
            cells = [_unquote(cell) for cell in cells]
        yield line_number, cells


def _unquote(cell: str) -> str:
    text = cell.strip()
    if len(text) > 2 and text.startswith('"') and text.endswith('"'):
        return text[1:-1].replace('""', '"')
    return cell


class _RowReader:
    """Parses rows with `csv`, and recovers from the quoting mistakes that real files have."""

    def __init__(
        self, lines: Iterable[str], separator: str, source: str, single_line_rows: bool
    ) -> None:
        self._lines = iter(lines)
        self._source = source
        self._single_line_rows = single_line_rows
        self._delimiter = separator[0]
        self._is_padded = len(separator) > 1
        self._dialect = csv.reader(
            (), delimiter=self._delimiter, skipinitialspace=self._is_padded, strict=True
        ).dialect
        self._lines_to_reread: deque[str] = deque()

    def rows(self) -> Iterator[NumberedRow]:
        delimiter = self._delimiter
        is_padded = self._is_padded
        line_number = 1
        for line in self._all_lines():
            if '"' not in line and not is_padded and len(line) <= MAX_RECORD_SIZE:
                yield line_number, line.rstrip("\r\n").split(delimiter)
                line_number += 1
                continue
            try:
                cells = next(csv.reader((line,), self._dialect))
                line_count = 1
            except csv.Error:
                cells, line_count = self._read_irregular_row(line, line_number)
            yield line_number, cells
            line_number += line_count

    def _all_lines(self) -> Iterator[str]:
        if self._single_line_rows:  # No line is ever reread, and an empty one is not the end.
            return self._lines
        return iter(self._next_line, "")

    def _next_line(self) -> str:
        if self._lines_to_reread:
            return self._lines_to_reread.popleft()
        return next(self._lines, "")

    def _read_irregular_row(self, first_line: str, line_number: int) -> tuple[list[str], int]:
        """Read a row with a line break, a long cell or odd quoting.

        Return its cells, and the number of lines that it takes up.
        """
        may_be_unquoted = self._single_line_rows or self._delimiter in ("\t", "|", NO_SEPARATOR)
        row_lines = [first_line]
        old_limit = csv.field_size_limit(MAX_RECORD_SIZE)
        try:
            cells = next(csv.reader(self._collect_lines(row_lines), self._dialect))
            if not (may_be_unquoted and _are_separate_rows(row_lines, self._delimiter, len(cells))):
                return cells, len(row_lines)
        except csv.Error as error:
            if not may_be_unquoted or len(first_line) > MAX_RECORD_SIZE:
                return self._parse_with_backslashes(row_lines, line_number, error), len(row_lines)
        finally:
            csv.field_size_limit(old_limit)  # The limit is shared by the whole process.
        # The quotation marks are ordinary text, so the row is only its first line.
        self._lines_to_reread.extendleft(reversed(row_lines[1:]))
        return first_line.rstrip("\r\n").split(self._delimiter), 1

    def _collect_lines(self, row_lines: list[str]) -> Iterator[str]:
        """Yield the row's first line, and any more that `csv` asks for, which join the list."""
        length = len(row_lines[0])
        while length <= MAX_RECORD_SIZE:
            yield row_lines[-1]
            if self._single_line_rows:
                return
            line = self._next_line()
            if not line:
                return
            row_lines.append(line)
            length += len(line)
        raise csv.Error(f"a row is longer than the limit of {MAX_RECORD_SIZE:,} characters")

    def _parse_with_backslashes(
        self, row_lines: list[str], line_number: int, error: csv.Error
    ) -> list[str]:
        r"""Parse a row as Spark and MySQL write it, with \" for a quotation mark inside a cell.

        This also accepts spaces after the row's last quotation mark.
        """
        row = "".join(row_lines).rstrip()
        if len(row) <= MAX_RECORD_SIZE:
            with suppress(csv.Error):
                return next(csv.reader([row], self._dialect, escapechar="\\"))
        advice = 'a quoted cell must be closed, and a " inside it must be doubled'
        raise InputError(self._source, line_number, f"{error}; {advice}") from None


def _are_separate_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Return whether each line is a whole row, so that only stray quotation marks joined them."""
    delimiter_counts = {line.count(delimiter) for line in lines if line.strip("\r\n")}
    return len(lines) > 1 and width > 1 and delimiter_counts == {width - 1}
