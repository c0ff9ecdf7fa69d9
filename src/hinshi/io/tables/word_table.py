"""Reading lists of words, such as lexicons and dictionaries, in which a header is optional."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat, zip_longest
from operator import itemgetter
from typing import Any, cast

from hinshi.errors import InputError
from hinshi.io.files import FilePath, InputFile
from hinshi.io.tables.sheet import HEAD_ROWS, NumberedRow, count_filled, too_many_cells_error
from hinshi.io.tables.word_layout import (
    SPACES,
    WordTableSchema,
    find_layout,
    is_data_row,
    split_word_rows,
)

BATCH_ROWS = 250
JSON_OR_XML_START = r'\s*([{[][ \n]*["{[]|<\?xml)'
# If more of the words than this contain a space, the space is probably a separator.
MAX_SPACED_FRACTION = 0.9


def read_table(
    path: FilePath,
    wanted: Sequence[str],
    order: Sequence[str],
    is_tag: Callable[[str], bool],
    encoding: str | None = None,
) -> WordTable:
    """Open a list of words. `WordTableSchema` describes `wanted`, `order` and `is_tag`."""
    return WordTable(InputFile(path, encoding), WordTableSchema(wanted, order, is_tag))


class WordTable:
    """A list of words. Iterating yields a tuple for each row: its line, then each wanted cell.

    Cells are stripped, and are empty where the table lacks them. Empty rows are skipped, and so are
    comments, which start with # and have no tag.
    """

    def __init__(self, file: InputFile, schema: WordTableSchema) -> None:
        self.source = file.name
        lines = file.lines()
        head = list(islice(lines, HEAD_ROWS))
        if re.match(JSON_OR_XML_START, "".join(head[:3])):
            raise InputError(self.source, 1, "this is JSON or XML, not a table or a list of words")

        layout = find_layout(head, schema)
        self.separator = layout.separator
        self.header = layout.header
        self._schema = schema
        self._indices = schema.column_indices(self.header)
        self._tag_index = schema.tag_index(self.header)
        self._first_data_line = _first_data_line(head, layout.first_row)
        if self.header is None:
            self._check_separator(head, layout.first_row)

        rows = split_word_rows(chain(head, lines), self.separator, self.source)
        if self.separator == SPACES and self.header is None and self._tag_index is not None:
            rows = map(self._join_tags, rows)
        self._rows = islice(rows, layout.first_row, None)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return chain.from_iterable(map(self._select_cells, self._batches()))

    def error(self, line: int | None, message: str) -> InputError:
        """Return the error for a bad row. If the table has no header, it suggests adding one."""
        if self.header is None:
            order = ", ".join(self._schema.order)
            example = ", ".join(dict.fromkeys(self._schema.wanted))
            message += (
                f". Without a header the columns are {order}; "
                f"for others, add a header that names them ({example})"
            )
            if line == self._first_data_line:
                message += "; if this line is a title, start it with #"
        return InputError(self.source, line, message)

    def _check_separator(self, head: Sequence[str], first_row: int) -> None:
        """Reject a table of rows like "went go", which could be two columns or one word."""
        if self.separator == "\t":
            return
        body = islice(split_word_rows(head, self.separator), first_row, None)
        rows = [(line, cells) for line, cells in body if is_data_row(cells)]
        if any(self._has_tag(cells) for _, cells in rows):
            return
        spaced_count = sum(1 for _, cells in rows if " " in cells[0].strip())
        if spaced_count > MAX_SPACED_FRACTION * len(rows):
            first_line, _ = rows[0]
            message = "cannot tell whether the spaces separate columns or are part of the words"
            raise self.error(first_line, message)

    def _join_tags(self, row: NumberedRow) -> NumberedRow:
        """Make one cell of the tags in a row that was split at spaces, like "build NOUN VERB"."""
        line, cells = row
        start = cast(int, self._tag_index)
        stop = start + 1
        while self._schema.has_tag(cells, stop) and cells[stop].isupper():
            stop += 1
        return line, [*cells[:start], " ".join(cells[start:stop]), *cells[stop:]]

    def _has_tag(self, cells: Sequence[str]) -> bool:
        return self._schema.has_tag(cells, self._tag_index)

    def _batches(self) -> Iterator[list[NumberedRow]]:
        """Yield the rows in batches, without empty rows and comments."""
        # Those rows sort before this one, as white space and "#" come before "$". So one quick
        # comparison clears most batches.
        first_ordinary_row = ["$"]
        while batch := list(islice(self._rows, BATCH_ROWS)):
            if min(map(itemgetter(1), batch)) < first_ordinary_row:
                batch = [
                    (line, cells)
                    for line, cells in batch
                    if cells > first_ordinary_row or self._is_entry(cells)
                ]
            if batch:
                yield batch

    def _is_entry(self, cells: list[str]) -> bool:
        if not count_filled(cells):
            return False
        return not cells[0].lstrip().startswith("#") or self._has_tag(cells)

    def _select_cells(self, batch: list[NumberedRow]) -> Iterator[tuple[Any, ...]]:
        """Pick the wanted cells by column, which is several times as fast as by row."""
        lines, rows = zip(*batch, strict=True)
        columns = list(zip_longest(*rows, fillvalue=""))
        width = len(self.header or self._schema.order)
        surplus_text = "".join(chain.from_iterable(columns[width:]))
        if surplus_text.strip():
            line = next(line for line, cells in batch if count_filled(cells[width:]))
            if self.header:
                raise too_many_cells_error(self.source, line, width)
            raise self.error(line, f"this row has more than {width} cells")

        wanted_columns: list[Iterator[str]] = []
        for index in self._indices:
            if index is None or index >= len(columns):
                wanted_columns.append(repeat(""))
            else:
                wanted_columns.append(map(str.strip, columns[index]))
        return zip(lines, *wanted_columns, strict=False)


def _first_data_line(head: Sequence[str], first_row: int) -> int | None:
    for index in range(first_row, len(head)):
        if is_data_row([head[index]]):
            return index + 1
    return None
