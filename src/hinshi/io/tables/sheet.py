"""Finding a table's header, and fitting the rows below it to its columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.io.unique_names import unique_names

# The number of a row's first line, and its cells. One is made for each row, so it is a plain tuple.
NumberedRow = tuple[int, list[str]]
IsHeader = Callable[[list[str]], bool]

HEAD_ROWS = 100  # The header must be among this many rows at the top.


class Sheet(NamedTuple):
    """A table below its header. If no header was found, `columns` is None and `rows` is empty."""

    name: str  # This is empty, except in a workbook with several sheets.
    columns: list[str] | None
    likely_header: list[str]  # What to show in a message about a missing column.
    rows: Iterator[NumberedRow]  # Each has a cell for each column. Empty rows are included.
    warnings: Counter[str]  # Irregularities in the rows that have been read so far.
    # The line of a row that has the right names, but was not accepted because of the rows above it.
    rejected_header_line: int | None = None


def sheet_source(file_name: str, sheet_name: str) -> str:
    """Return what messages call a sheet, such as "book.xlsx[2024]"."""
    return f"{file_name}[{sheet_name}]" if sheet_name else file_name


def make_sheet(
    rows: Iterator[NumberedRow], source: str, is_header: IsHeader, name: str = ""
) -> Sheet:
    """Find the header among the first rows, and return the sheet below it."""
    head = list(islice(rows, HEAD_ROWS))
    head_cells = [cells for _, cells in head]
    header_index = find_header(head_cells, is_header)
    if header_index is None:
        return _sheet_without_header(head, is_header, name)

    header = strip_cells(head_cells[header_index])
    # Spreadsheets save unused columns too. A column that has values but no name is kept.
    filled_columns: set[int] = set()
    for cells in head_cells[header_index:]:
        filled_columns.update(index for index, cell in enumerate(cells) if cell.strip())
    used_columns = sorted(index for index in filled_columns if index < len(header))
    columns = unique_names(header[index] or f"column {index + 1}" for index in used_columns)

    warnings = Counter[str]()
    body = chain(head[header_index + 1 :], rows)
    fitted_rows = _fit_rows(body, head_cells[header_index], used_columns, source, warnings)
    return Sheet(name, columns, likely_header=header, rows=fitted_rows, warnings=warnings)


def _sheet_without_header(head: list[NumberedRow], is_header: IsHeader, name: str) -> Sheet:
    filled_rows = [cells for _, cells in head if any(cells)]
    # The first cell is not counted, because an index column has no name.
    widest = max(filled_rows, key=lambda cells: count_filled(cells[1:]), default=[])
    rejected_lines = (line for line, cells in head if is_header(strip_cells(cells)))
    return Sheet(
        name,
        columns=None,
        likely_header=widest,
        rows=iter(()),
        warnings=Counter(),
        rejected_header_line=next(rejected_lines, None),
    )


def find_header(rows: Sequence[list[str]], is_header: IsHeader) -> int | None:
    """Return the index of the header row, or None if there is none.

    Only titles and notes may come before the header. Otherwise a cell of data that happens to be
    "text" could be mistaken for the name of a column.
    """
    candidates = (
        index for index, row in enumerate(rows) if count_filled(row) and is_header(strip_cells(row))
    )
    index = next(candidates, None)
    if index is None:
        return None
    # A lone "Text" may be the title of a table that has a column of that name.
    if count_filled(rows[index]) == 1:
        second = next(candidates, None)
        if second is not None and count_filled(rows[second]) > 1:
            index = second

    header = rows[index]
    rows_above = rows[:index]
    if _names_a_numeric_column(header, rows[index + 1 :]):
        return index
    if any(map(count_filled, rows_above)) and header[0].isdecimal():
        return None  # This is a numbered row of data.
    min_width = max(count_filled(header), 2)
    rows_since_blank = takewhile(count_filled, reversed(rows_above))
    if any(_could_be_header(row, min_width) for row in rows_since_blank):
        return None
    return index


def _names_a_numeric_column(row: list[str], rows_below: Sequence[list[str]]) -> bool:
    """Return whether the row has a word in a column where the rows below have only numbers."""
    whole_rows = (cells for cells in rows_below if len(cells) == len(row) and any(cells))
    for name, *values in zip(row, *whole_rows, strict=True):
        is_numeric = bool(values) and all(map(str.isdecimal, values))
        if is_numeric and name[:1].isalpha():
            return True
    return False


def _could_be_header(row: list[str], min_width: int) -> bool:
    """Return whether a row is wide enough to be a header, and is not a comment or a note."""
    first = row[0].strip()
    others = [cell for cell in row[1:] if cell]
    if first.startswith("#") or first.endswith((":", "：")):  # As in "Exported:,May".
        return False
    # In prose that was split at its commas, the later cells start with a space.
    if not any(cell[0].isalpha() for cell in others):
        return False
    return 1 + len(others) >= min_width  # The first column may be an index, which has no name.


def count_filled(cells: Sequence[str]) -> int:
    """Return the number of cells that are not blank."""
    return sum(1 for cell in cells if cell.strip())


def strip_cells(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def too_many_cells_error(source: str, line: int, width: int) -> InputError:
    message = f"this row has more cells than the header, which has {width}"
    return InputError(source, line, f"{message}; quote any cell that contains the separator")


def _fit_rows(
    rows: Iterable[NumberedRow],
    header: list[str],
    used_columns: list[int],
    source: str,
    warnings: Counter[str],
) -> Iterator[NumberedRow]:
    """Yield each row with exactly the cells of the used columns."""
    width = len(used_columns)
    last_column = used_columns[-1]
    skips_columns = last_column >= width
    for line, cells in rows:
        if cells == header and width > 1:  # Several files were joined, each with its header.
            continue
        if len(cells) != width or skips_columns:
            kept = [cells[index] if index < len(cells) else "" for index in used_columns]
            loses_values = count_filled(kept) < count_filled(cells)
            if loses_values and len(cells) > len(header):
                raise too_many_cells_error(source, line, width)
            if loses_values:
                warnings["rows with a value in an unnamed column, which is left out"] += 1
            elif count_filled(cells) and len(cells) <= last_column:
                warnings["rows with fewer cells than the header"] += 1
            cells = kept
        yield line, cells
