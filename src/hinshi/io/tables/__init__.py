"""The rows of CSV, TSV and Excel files, as people save them."""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.io.file_types import format_of
from hinshi.io.files import FilePath, read_bytes, read_lines, source_name
from hinshi.io.tables.cells import guarded, unguarded
from hinshi.io.tables.delimited import read_delimited
from hinshi.io.tables.sheet import IsHeader, Sheet

__all__ = ["Sheet", "guarded", "read_sheets", "unguarded"]


def read_sheets(
    path: FilePath, is_header: IsHeader, encoding: str | None = None
) -> Iterator[Sheet]:
    """The one sheet of a CSV or TSV file, or those of a workbook. Read each before the next."""
    if format_of(path) == "excel":
        from hinshi.io.tables.workbook import read_workbook

        yield from read_workbook(read_bytes(path), source_name(path), is_header)
    else:
        yield read_delimited(read_lines(path, encoding), source_name(path), is_header)
