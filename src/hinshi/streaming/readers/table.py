"""Reading the rows of CSV, TSV and workbooks as records."""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.io.files import InputFile
from hinshi.io.tables import Sheet, read_sheets
from hinshi.io.unique_names import unique_name
from hinshi.streaming.notes import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.records import batch_records, find_field, missing_field_error


def read_table_records(file: InputFile, format: str, field: str, notes: Notes) -> Iterator[Records]:
    """Yield the rows of every sheet that has the field."""
    sheets_without_field: list[Sheet] = []
    has_field = False
    for sheet in read_sheets(file, format, lambda row: find_field(row, field) is not None):
        if sheet.columns is not None:
            has_field = True
            yield from batch_records(_read_records(sheet, sheet.columns, field))
            for warning, count in sheet.warnings.items():
                notes.count(f"{file.name}: {warning}", count)
        elif any(sheet.likely_header):
            sheets_without_field.append(sheet)

    if sheets_without_field and not has_field:
        sheet = sheets_without_field[0]
        line = sheet.rejected_header_line
        advice = f"if line {line} is the header, put an empty line above it" if line else ""
        raise missing_field_error(file.name, None, "column", field, sheet.likely_header, advice)
    for sheet in sheets_without_field:
        reason = f"as it has no column {field!r}"
        notes.add(f"{file.name}: the sheet {sheet.name!r} is left out, {reason}")


def _read_records(sheet: Sheet, columns: list[str], field: str) -> Iterator[Record]:
    """Yield the rows that are not empty. If there are several sheets, each row names its own."""
    key = find_field(columns, field)
    sheet_field = {unique_name("sheet", columns): sheet.name} if sheet.name else {}
    for line, cells in sheet.rows:
        content = "".join(cells)
        if content.strip():
            fields = dict(zip(columns, cells, strict=True), **sheet_field)
            yield Record(fields, key, line, len(content))
