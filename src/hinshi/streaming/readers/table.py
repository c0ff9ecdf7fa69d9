"""The rows of CSV, TSV and workbooks, as records."""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.io.files import InputFile
from hinshi.io.tables import Sheet, read_sheets
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.options import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.records import find_field, in_parts, missing_field


def read_table(file: InputFile, format: str, field: str, notes: Notes) -> Iterator[Records]:
    """The rows of every sheet that has the field."""
    lacking: list[Sheet] = []
    is_found = False
    for sheet in read_sheets(file, format, lambda row: find_field(row, field) is not None):
        if sheet.columns is not None:
            is_found = True
            yield from in_parts(_records(sheet, sheet.columns, field))
            notes.update({f"{file.name}: {what}": count for what, count in sheet.oddities.items()})
        elif any(sheet.first_row):
            lacking.append(sheet)
    if lacking and not is_found:
        advice = ""
        if line := lacking[0].doubtful_header:
            advice = f"; if line {line} is the header, put an empty line above it"
        raise missing_field(file.name, None, "column", field, lacking[0].first_row, advice)
    for sheet in lacking:
        reason = f"as it has no column {field!r}"
        notes[f"{file.name}: the sheet {sheet.name!r} is left out, {reason}"] = 0


def _records(sheet: Sheet, columns: list[str], field: str) -> Iterator[Record]:
    """In a workbook of several sheets, each record names its own."""
    key = find_field(columns, field)
    extra = dict.fromkeys(unique_names(["sheet"], columns), sheet.name) if sheet.name else {}
    for line, cells in sheet.rows:
        whole = "".join(cells)
        if whole.strip():
            yield Record(dict(zip(columns, cells, strict=True), **extra), key, line, len(whole))
