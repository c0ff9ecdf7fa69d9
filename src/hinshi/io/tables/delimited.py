"""CSV and TSV: finding the separator, and reading rows with `csv`."""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from hinshi.errors import InputError
from hinshi.io.tables.sheet import (
    ROWS_TO_JUDGE_BY,
    IsHeader,
    Row,
    Sheet,
    filled_cells,
    find_header,
    sheet_of,
)

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\uffff"  # No text holds it.
LONGEST_ROW = 32_000_000  # characters


def read_delimited(lines: Iterable[str], source: str, is_header: IsHeader) -> Sheet:
    """The separator is the one that gives the widest header."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    lines = iter(lines)
    head = list(islice(lines, ROWS_TO_JUDGE_BY))

    def header_with(separator: str) -> tuple[bool, list[str]]:
        rows: list[list[str]] = []
        with suppress(InputError):  # The head may end inside a cell.
            for _, cells in _rows(iter(head), separator, source):
                rows.append(cells)
        at = find_header(rows, is_header)
        return (False, next(filter(any, rows), [])) if at is None else (True, rows[at])

    headers = {separator: header_with(separator) for separator in SEPARATORS}
    separator = max(headers, key=lambda each: (headers[each][0], filled_cells(headers[each][1])))
    found, header = headers[separator]
    if found and len(header) == 1:
        separator = NO_SEPARATOR  # With one column, people do not quote their commas.
    elif all(cell.startswith(" ") for cell in header[1:]):
        separator += " "
    return sheet_of(_rows(chain(head, lines), separator, source), source, is_header)


def _rows(lines: Iterator[str], separator: str, source: str) -> Iterator[Row]:
    """Quoting is undone, except where a file that needs none plainly has none: "Hi," she said."""
    taken: list[str] = []  # The lines of the row being read.
    returned: deque[str] = deque()

    def feed() -> Iterator[str]:
        size = 0
        while (line := returned.popleft() if returned else next(lines, None)) is not None:
            size = len(line) + (size if taken else 0)
            taken.append(line)
            if size > LONGEST_ROW:
                fault = f"a row is longer than the limit of {LONGEST_ROW:,} characters"
                raise InputError(source, number, f"{fault} (is a closing quote missing?)")
            yield line + "\n"

    delimiter = separator[0]
    dialect: dict[str, Any] = {"delimiter": delimiter, "skipinitialspace": len(separator) > 1}
    may_be_unquoted = delimiter in ("\t", "|", NO_SEPARATOR)
    number, reader = 1, csv.reader(feed(), strict=True, **dialect)
    while True:
        taken.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if may_be_unquoted and len(taken) > 1 and _are_whole_rows(taken, delimiter, len(cells)):
                raise csv.Error
        except csv.Error as error:
            cells = None if may_be_unquoted else _with_backslashes(taken, dialect)
            if may_be_unquoted:
                returned.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = taken[0].split(delimiter)
            elif cells is None:
                advice = 'a quoted cell must be closed, and a " inside it must be doubled'
                raise InputError(source, number, f"{error}; {advice}") from None
            reader = csv.reader(feed(), strict=True, **dialect)
        yield number, cells
        number += len(taken)


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether stray quotation marks have joined these lines, rather than a line break in a cell."""
    return width > 1 and all(line.count(separator) == width - 1 for line in lines if line)


def _with_backslashes(lines: list[str], dialect: dict[str, Any]) -> list[str] | None:
    r"""Spark and MySQL write a quotation mark inside a cell as \". Blanks may follow the last."""
    with suppress(csv.Error):
        return next(
            csv.reader(["\n".join(lines).rstrip()], strict=True, escapechar="\\", **dialect)
        )
    return None
