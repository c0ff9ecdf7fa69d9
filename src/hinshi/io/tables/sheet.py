"""A table's header, and the rows under it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from hinshi.errors import InputError

Row = tuple[int, list[str]]  # The number of its first line, and its cells.
IsHeader = Callable[[list[str]], bool]

HEAD_ROWS = 100  # A header must be among these.


class Sheet(NamedTuple):
    name: str  # Empty, except in a workbook.
    columns: list[str] | None  # None if no row near the top is a header.
    first_row: list[str]  # The likeliest header, for a message about a missing column.
    rows: Iterator[Row]  # Each is as wide as the header. Empty ones are included.
    oddities: Counter[str]  # What was odd about the rows that have been read, and how often.
    doubtful_header: int = 0  # The line of a row that would be one, but for the rows above it.


def sheet_of(rows: Iterator[Row], source: str, is_header: IsHeader, name: str = "") -> Sheet:
    head = list(islice(rows, HEAD_ROWS))
    head_cells = [cells for _, cells in head]
    index = find_header(head_cells, is_header)
    if index is None:
        widest = max(filter(any, head_cells), key=lambda row: filled_cells(row[1:]), default=[])
        doubtful = (line for line, cells in head if is_header([cell.strip() for cell in cells]))
        return Sheet(name, None, widest, iter(()), Counter(), next(doubtful, 0))
    header = [cell.strip() for cell in head_cells[index]]
    # Spreadsheets save unused columns too. One that has values but no name is kept.
    filled = {at for row in head_cells[index:] for at, cell in enumerate(row) if cell.strip()}
    used = sorted(at for at in filled if at < len(header))
    columns = unique_names(header[at] or f"column {at + 1}" for at in used)
    oddities = Counter[str]()
    fitted = _fitted(chain(head[index + 1 :], rows), head_cells[index], used, source, oddities)
    return Sheet(name, columns, header, fitted, oddities)


def find_header(rows: Sequence[list[str]], is_header: IsHeader) -> int | None:
    """Only titles and notes may stand above it, or a value could be taken for a column's name."""
    passing = (
        index
        for index, row in enumerate(rows)
        if filled_cells(row) and is_header([cell.strip() for cell in row])
    )
    index = next(passing, None)
    if index is None:
        return None
    # A lone "Text" may be the title of a table with that column.
    if filled_cells(rows[index]) == 1:
        second = next(passing, None)
        if second is not None and filled_cells(rows[second]) > 1:
            index = second
    header = rows[index]
    if _heads_numbers(header, rows[index + 1 :]):
        return index
    if any(map(filled_cells, rows[:index])) and header[0].isdecimal():
        return None
    directly_above = takewhile(filled_cells, reversed(rows[:index]))
    width = max(filled_cells(header), 2)
    return None if any(_could_be_header(row, width) for row in directly_above) else index


def _heads_numbers(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether the row has a name where the rows below have only numbers."""
    whole_rows = (each for each in below if len(each) == len(row) and any(each))
    return any(
        name[:1].isalpha() and values and all(map(str.isdecimal, values))
        for name, *values in zip(row, *whole_rows, strict=True)
    )


def _could_be_header(row: list[str], width: int) -> bool:
    """A comment cannot, nor a note such as "Exported:, May", nor prose that was cut at commas."""
    first = row[0].strip()
    others = [cell for cell in row[1:] if cell]
    if first.startswith("#") or first.endswith((":", "：")):
        return False
    if not any(cell[0].isalpha() for cell in others):
        return False
    return 1 + len(others) >= width  # The first column may be an index, which has no name.


def filled_cells(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


class UniqueNames:
    """A name that has been used gets a number: text, text_2."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def add(self, name: str) -> str:
        new = name
        while new in self._uses:
            self._uses[name] += 1
            new = f"{name}_{self._uses[name]}"
        self._uses[new] = 1
        return new


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    return list(map(UniqueNames(taken).add, names))


def too_many_cells(source: str, line: int, width: int) -> InputError:
    message = f"this row has more cells than the header, which has {width}"
    return InputError(source, line, f"{message}; quote a cell that holds the separator")


def _fitted(
    rows: Iterable[Row], header: list[str], used: list[int], source: str, oddities: Counter[str]
) -> Iterator[Row]:
    width = len(used)
    has_gaps = used[-1] >= width
    for line, cells in rows:
        if cells == header and width > 1:  # Files were joined, each with its header.
            continue
        if len(cells) != width or has_gaps:
            kept = [cells[index] if index < len(cells) else "" for index in used]
            loses_values = filled_cells(kept) < filled_cells(cells)
            if loses_values and len(cells) > len(header):
                raise too_many_cells(source, line, width)
            if loses_values:
                oddities["rows with a value in an unnamed column, which is left out"] += 1
            elif filled_cells(cells) and len(cells) <= used[-1]:
                oddities["rows with fewer cells than the header"] += 1
            cells = kept
        yield line, cells
