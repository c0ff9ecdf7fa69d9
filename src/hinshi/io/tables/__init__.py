"""Reading tables: records, lexicons, dictionaries and tagged words.

A header names the columns, and title rows may come before it. `read_sheets` reads tables that must
have a header. `read_table` reads lists of words, whose columns have a fixed order without one.
"""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.io.files import InputFile
from hinshi.io.tables.delimited import read_delimited
from hinshi.io.tables.sheet import IsHeader, Sheet
from hinshi.io.tables.word_table import WordTable, read_table

__all__ = ["Sheet", "WordTable", "read_sheets", "read_table"]


def read_sheets(file: InputFile, format: str, is_header: IsHeader) -> Iterator[Sheet]:
    """Yield the sheets of a workbook, or the single sheet of a CSV or TSV file.

    `is_header` says whether a row could be the header. Read each sheet before asking for the next.
    """
    if format == "excel":
        from hinshi.io.tables.workbook import read_workbook

        yield from read_workbook(file, is_header)
    else:
        yield read_delimited(file.lines(keep_line_ends=True), file.name, is_header)
