"""A table's header, and the rows under it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import NamedTuple

from hinshi.errors import InputError

Row = tuple[int, list[str]]  # The number of its first line, and its cells.
IsHeader = Callable[[list[str]], bool]

ROWS_TO_JUDGE_BY = 100


class Sheet(NamedTuple):
    name: str  # Empty, except in a workbook.
    columns: list[str] | None  # None if no row near the top is a header.
    first_row: list[str]  # The likeliest header, for a message about a missing column.
    rows: Iterator[Row]  # Each is as wide as the header. Empty ones are included.
    oddities: Counter[str]  # What was odd about the rows that have been read, and how often.


def sheet_of(rows: Iterator[Row], source: str, is_header: IsHeader, name: str = "") -> Sheet:
    head = list(islice(rows, ROWS_TO_JUDGE_BY))
    at = find_header([cells for _, cells in head], is_header)
    if at is None:
        widest = max(
            (cells for _, cells in head if any(cells)),
            key=lambda row: filled_cells(row[1:]),
            default=[],
        )
        return Sheet(name, None, widest, iter(()), Counter())
    header = [cell.strip() for cell in head[at][1]]
    # Spreadsheets save unused columns too. One that has values but no name is kept.
    below = [cells for _, cells in head[at:]]
    used = [i for i in range(len(header)) if any("".join(row[i : i + 1]).strip() for row in below)]
    columns = unique_names(header[i] or f"column {i + 1}" for i in used)
    oddities = Counter[str]()
    fitted = _fitted(chain(head[at + 1 :], rows), head[at][1], used, source, oddities)
    return Sheet(name, columns, header, fitted, oddities)


def find_header(rows: Sequence[list[str]], is_header: IsHeader) -> int | None:
    """Only titles and notes may stand above it, or a value could be taken for a column's name."""
    passing = [
        at
        for at, row in enumerate(rows)
        if filled_cells(row) and is_header([cell.strip() for cell in row])
    ]
    if not passing:
        return None
    at = passing[0]
    if filled_cells(rows[at]) == 1:  # A lone "Text" may be the title of a table with that column.
        at = next((each for each in passing[:2] if filled_cells(rows[each]) > 1), at)
    if _heads_numbers(rows[at], rows[at + 1 :]):
        return at
    above = list(takewhile(filled_cells, reversed(rows[:at])))
    is_value = any(map(filled_cells, rows[:at])) and rows[at][0].isdecimal()
    width = max(filled_cells(rows[at]), 2)
    return None if is_value or any(_width_as_header(row) >= width for row in above) else at


def _heads_numbers(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether the row has a name where the rows below have only numbers."""
    columns = zip(
        row, *(each for each in below if len(each) == len(row) and any(each)), strict=True
    )
    return any(
        name[:1].isalpha() and values and all(map(str.isdecimal, values))
        for name, *values in columns
    )


def _width_as_header(row: list[str]) -> int:
    """0 for a comment, or for prose that was cut at its commas. An index has no name."""
    is_prose = row[0].startswith("#") or all(cell.startswith(" ") for cell in row[1:] if cell)
    return 0 if is_prose else 1 + filled_cells(row[1:])


def filled_cells(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """A name that has been used gets a number: text, text_2."""
    uses, unique = dict.fromkeys(taken, 1), []
    for name in names:
        new = name
        while new in uses:
            uses[name] += 1
            new = f"{name}_{uses[name]}"
        uses[new] = 1
        unique.append(new)
    return unique


def _fitted(
    rows: Iterable[Row], header: list[str], used: list[int], source: str, oddities: Counter[str]
) -> Iterator[Row]:
    width = len(used)
    is_plain = used[-1] == width - 1
    for line, cells in rows:
        if cells == header and width > 1:  # Files were joined, each with its header.
            continue
        if len(cells) != width or not is_plain:
            kept = [cells[index] if index < len(cells) else "" for index in used]
            is_long = len(cells) > len(header)
            if filled_cells(kept) < filled_cells(cells) and not is_long:
                oddities["rows with a value in an unnamed column, which is left out"] += 1
            elif filled_cells(cells) > 0 and len(cells) <= used[-1]:
                oddities["rows with fewer cells than the header"] += 1
            elif filled_cells(kept) < filled_cells(cells):
                fault = f"this row has more cells than the header, which has {width}"
                advice = "quote a cell that holds the separator"
                raise InputError(source, line, f"{fault}; {advice}")
            cells = kept
        yield line, cells
