"""Run as a script, with a workbook and a cap on memory: see `workbook.py`.

Writes pickles of (sheet, rows), and last a string that names the fault, or is empty.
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

from python_calamine import CalamineWorkbook, MergedCellsNotSupported

ROWS_IN_PART = 256
ODS_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "

Range = tuple[tuple[int, int], tuple[int, int]]  # The row and column of two corners, from 0.


def text_of(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))  # A workbook has no other kind of number.
    return str(cell)


def parts(path: str) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    with Path(path).open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    names = workbook.sheet_names
    for name in names:
        rows = enumerate(rows_of(workbook, name, path), 1)
        while part := list(islice(rows, ROWS_IN_PART)):
            yield name if len(names) > 1 else "", part


@cache
def merged_in_ods(path: str) -> dict[str, list[Range]]:
    """The cells of each sheet that span several rows. The library finds none in OpenDocument."""
    import zipfile
    from pyexpat import ParserCreate

    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    ranges: dict[str, list[Range]] = {}
    sheet = ""
    row = next_row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, next_row, column
        name = tag.removeprefix(ODS_TABLE)
        if name == "table":
            sheet = attributes.get(f"{ODS_TABLE}name", "")
            next_row = 0
        elif name == "table-row":
            row = next_row
            next_row += int(attributes.get(f"{ODS_TABLE}number-rows-repeated", 1))
            column = 0
        elif name in ("table-cell", "covered-table-cell"):
            height = int(attributes.get(f"{ODS_TABLE}number-rows-spanned", 1))
            if height > 1:
                ranges.setdefault(sheet, []).append(((row, column), (row + height - 1, column)))
            column += int(attributes.get(f"{ODS_TABLE}number-columns-repeated", 1))

    if re.search(rb"number-rows-spanned=.(?!1\D)", content):
        parser = ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = start
        parser.Parse(content, True)
    return ranges


def rows_of(workbook: CalamineWorkbook, name: str, path: str) -> Iterator[list[str]]:
    """A cell that is merged with those below it gives its value to each of their rows."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        ranges = merged_in_ods(path).get(name, [])
    if not sheet.start:
        return
    first_column = sheet.start[1]  # Rows leave out the empty columns before it.
    merged_from: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in ranges:
        merged_from.setdefault(top, []).append((left - first_column, bottom))
    carried: dict[int, tuple[int, str]] = {}  # For a column: the last row, and the value.
    for index, row in enumerate(sheet.iter_rows()):
        cells = list(map(text_of, row))
        if carried and any(cells):
            for column, (bottom, value) in carried.items():
                if index <= bottom:
                    cells[column] = value
        for column, bottom in merged_from.get(index, ()):
            if 0 <= column < len(cells):
                carried[column] = bottom, cells[column]
        yield cells


def main(path: str, limit: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(limit), int(limit)))
    fault = ""
    try:
        for part in parts(path):
            pickle.dump(part, sys.stdout.buffer)
    except MemoryError:
        raise
    except BaseException as error:  # A panic in the library is no Exception.
        fault = f"cannot be read as a workbook: {error}"
    pickle.dump(fault, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
