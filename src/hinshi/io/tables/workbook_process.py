"""The script that `workbook.py` runs to read a workbook: `workbook_process.py PATH MAX_BYTES`.

It writes pickles to standard output: a tuple of a sheet's name and some of its numbered rows for
each batch, and then a string, which is an error message or is empty. To start quickly, it imports
nothing from hinshi.
"""

from __future__ import annotations

import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineWorkbook, MergedCellsNotSupported

BATCH_ROWS = 256
MAX_EXACT_INTEGER = 1e16  # A larger float does not have all its digits.
ODS_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


class MergedCell(NamedTuple):
    """A cell that may span several rows. Rows and columns are counted from 0."""

    first_row: int
    last_row: int
    column: int


def main(path: str, max_bytes: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has these limits.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))
    error_message = ""
    try:
        for batch in read_batches(path):
            pickle.dump(batch, sys.stdout.buffer)
    except MemoryError:
        raise
    except BaseException as error:  # A panic in the Rust library is not an Exception.
        error_message = f"cannot be read as a workbook: {error}"
    pickle.dump(error_message, sys.stdout.buffer)


def read_batches(path: str) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    with Path(path).open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    for name in workbook.sheet_names:
        shown_name = name if len(workbook.sheet_names) > 1 else ""
        rows = enumerate(read_rows(workbook, name, path), 1)
        while batch := list(islice(rows, BATCH_ROWS)):
            yield shown_name, batch


def read_rows(workbook: CalamineWorkbook, name: str, path: str) -> Iterator[list[str]]:
    """Yield the rows of a sheet. A cell that spans several rows gives its value to each of them."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged_cells = [
            MergedCell(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges
        ]
    except MergedCellsNotSupported:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        merged_cells = find_merged_cells_in_ods(path).get(name, [])
    if not sheet.start:
        return
    _, first_column = sheet.start  # The library leaves out the empty columns before this one.

    merged_by_first_row: dict[int, list[MergedCell]] = {}
    for merged in merged_cells:
        merged_by_first_row.setdefault(merged.first_row, []).append(merged)
    carried: dict[int, tuple[int, str]] = {}  # For each column: a merged cell's last row and value.
    for row_index, row in enumerate(sheet.iter_rows()):
        cells = list(map(cell_text, row))
        if carried and any(cells):
            for column, (last_row, value) in carried.items():
                if row_index <= last_row:
                    cells[column] = value
        for merged in merged_by_first_row.get(row_index, ()):
            column = merged.column - first_column
            if 0 <= column < len(cells):
                carried[column] = (merged.last_row, cells[column])
        yield cells


def cell_text(cell: object) -> str:
    # A workbook stores every number as a float, but 7 should not become "7.0".
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < MAX_EXACT_INTEGER:
        return str(int(cell))
    return str(cell)


@cache
def find_merged_cells_in_ods(path: str) -> dict[str, list[MergedCell]]:
    """Return each sheet's merged cells, which the library does not report for OpenDocument."""
    import zipfile
    from pyexpat import ParserCreate

    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    finder = _OdsMergeFinder()
    if re.search(rb"number-rows-spanned=.(?!1\D)", content):  # Most files need no parsing.
        parser = ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = finder.start_element
        parser.Parse(content, True)
    return finder.merged_cells


class _OdsMergeFinder:
    """Follows the start tags of an OpenDocument spreadsheet, and notes the cells that span rows."""

    def __init__(self) -> None:
        self.merged_cells: dict[str, list[MergedCell]] = {}
        self._sheet_name = ""
        self._row = 0
        self._next_row = 0
        self._column = 0

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.removeprefix(ODS_TABLE)
        if name == "table":
            self._sheet_name = attributes.get(f"{ODS_TABLE}name", "")
            self._next_row = 0
        elif name == "table-row":
            self._row = self._next_row
            self._next_row += int(attributes.get(f"{ODS_TABLE}number-rows-repeated", 1))
            self._column = 0
        elif name in ("table-cell", "covered-table-cell"):
            height = int(attributes.get(f"{ODS_TABLE}number-rows-spanned", 1))
            if height > 1:
                merged = MergedCell(self._row, self._row + height - 1, self._column)
                self.merged_cells.setdefault(self._sheet_name, []).append(merged)
            self._column += int(attributes.get(f"{ODS_TABLE}number-columns-repeated", 1))


if __name__ == "__main__":
    main(sys.argv[1], max_bytes=int(sys.argv[2]))
