"""The one reader of tables: records, lexicons, dictionaries and tagged words.

A header names the columns, and titles may stand above it. `read_sheets` is for tables that must
have one. `read_table` is for lists of words, whose columns otherwise have a fixed order.
"""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.io.files import InputFile
from hinshi.io.tables.cells import guarded, unguarded
from hinshi.io.tables.delimited import read_delimited
from hinshi.io.tables.sheet import IsHeader, Sheet
from hinshi.io.tables.word_table import WordTable, read_table

__all__ = ["Sheet", "WordTable", "guarded", "read_sheets", "read_table", "unguarded"]


def read_sheets(file: InputFile, format: str, is_header: IsHeader) -> Iterator[Sheet]:
    """The one sheet of a CSV or TSV file, or those of a workbook. Read each before the next."""
    if format == "excel":
        from hinshi.io.tables.workbook import read_workbook

        yield from read_workbook(file.chunks(), file.name, is_header)
    else:
        yield read_delimited(file.lines(keep_line_ends=True), file.name, is_header)
