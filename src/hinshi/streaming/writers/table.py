"""CSV and TSV: a row for each token, after the other fields of its record."""

from __future__ import annotations

import csv
from collections.abc import Iterable
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any

from hinshi import _native
from hinshi.io.tables.cells import guarded
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.parts import Part, Record, Source
from hinshi.streaming.writers.base import (
    Finish,
    Framed,
    NativeWriter,
    Write,
    late_field,
    surveyed_records,
)
from hinshi.streaming.writers.escaping import as_text
from hinshi.tokens import TOKEN_COLUMNS

SEPARATORS = {"csv": ",", "tsv": "\t"}
# Past this product of fields' and texts' lengths, the fields are repeated only while writing.
MAX_REPETITION = 32_000_000
BYTES_IN_WRITE = 1 << 20


class TableWriter(NativeWriter):
    needs_survey = True

    def survey(self, sources: Iterable[Source]) -> None:
        self._columns: dict[str, None] = {}
        for source in sources:
            for records in surveyed_records(source):
                self._columns |= dict.fromkeys(records.other_names())

    def start(self, write: Write) -> None:
        super().start(write)
        names = unique_names(self._columns, TOKEN_COLUMNS)
        if self.writing.names_files:
            names = unique_names(["file"], self._columns) + names
        write(self._cells([*names, *TOKEN_COLUMNS])[:-1] + b"\n")

    def prefix(self, source: Source) -> bytes:
        return self._cells([*self._file_cell(source), *self._columns.values()])

    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        cells = self._columns | record.other_fields()
        if len(cells) > len(self._columns):
            raise late_field(source, record.line, list(cells)[-1])
        return self._cells([*self._file_cell(source), *cells.values()]), b""

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[Framed]
    ) -> Finish:
        if sum(len(cells) * len(value or "") for cells, value, _ in framed) <= MAX_REPETITION:
            return super().convert_records(converter, source, part, framed)
        outputs = [
            (cells, *converter.convert_records([(b"", value, b"")])) for cells, value, _ in framed
        ]
        return partial(self._put_wide_rows, source, outputs)

    def _put_wide_rows(
        self, source: Source, outputs: list[tuple[bytes, _native.Output, int]]
    ) -> None:
        for cells, output, left_out in outputs:
            self.note_wordless(source, left_out)
            rows = self.numbered(output).splitlines(keepends=True)
            count = 1 + BYTES_IN_WRITE // (1 + len(cells))
            for start in range(0, len(rows), count):
                self.write(cells.join([b"", *rows[start : start + count]]))

    def _file_cell(self, source: Source) -> list[str]:
        return [source.name] if self.writing.names_files else []

    def _cells(self, values: Iterable[object]) -> bytes:
        """Each with the separator after it."""
        cells = ["" if value is None else guarded(as_text(value)) for value in values]
        if not cells:
            return b""
        row: str = self._csv.writerow([*cells, ""])
        return row.removesuffix("\r\n").encode(errors="replace")

    @cached_property
    def _csv(self) -> Any:
        """Its `writerow` returns the row, as that is what this file's `write` returns."""
        return csv.writer(SimpleNamespace(write=str), delimiter=SEPARATORS[self.writing.format])
