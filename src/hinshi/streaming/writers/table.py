"""Writing CSV and TSV: a row for each token, which starts with the other fields of its record."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from hinshi import _native
from hinshi.io.tables.csv_rows import ROW_END, row_formatter
from hinshi.io.tables.formulas import escape_formula
from hinshi.io.unique_names import unique_name, unique_names
from hinshi.streaming.parts import Part, Record, Source
from hinshi.streaming.writers.base import (
    FramedRecord,
    NativeWriter,
    Write,
    WriteResult,
    late_field_error,
    records_to_scan,
)
from hinshi.streaming.writers.escaping import to_text
from hinshi.tokens import TOKEN_COLUMNS

SEPARATORS = {"csv": ",", "tsv": "\t"}
# A record's fields are repeated for each token. If a batch could grow past this many bytes that
# way, the fields are only added while writing, a few rows at a time.
MAX_REPEATED_BYTES = 32_000_000
WRITE_BYTES = 1 << 20


class _WideRecord(NamedTuple):
    """A tagged record whose fields have not been added to its rows yet."""

    prefix: bytes
    output: _native.Output
    skipped_count: int


class TableWriter(NativeWriter):
    needs_scan = True

    def scan(self, sources: Iterable[Source]) -> None:
        # Maps each column that comes from records to None, its value in a record that lacks it.
        self._empty_fields: dict[str, None] = {}
        for source in sources:
            for records in records_to_scan(source):
                self._empty_fields |= dict.fromkeys(records.other_field_names())

    def start(self, write: Write) -> None:
        super().start(write)
        self._format_row = row_formatter(SEPARATORS[self.options.format])
        names = unique_names(self._empty_fields, taken=TOKEN_COLUMNS)
        if self.options.name_files:
            names.insert(0, unique_name("file", self._empty_fields))
        header = self._format_cells([*names, *TOKEN_COLUMNS])
        write(header[:-1] + b"\n")  # The last separator becomes the line end.

    def row_prefix(self, source: Source) -> bytes:
        return self._format_prefix(source, self._empty_fields.values())

    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        fields = self._empty_fields | record.other_fields()
        if len(fields) > len(self._empty_fields):
            raise late_field_error(source, record.line, list(fields)[-1])
        return self._format_prefix(source, fields.values()), b""

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[FramedRecord]
    ) -> WriteResult:
        # A text has at most one token for each character.
        max_repeated_bytes = sum(len(prefix) * len(value or "") for prefix, value, _ in framed)
        if max_repeated_bytes <= MAX_REPEATED_BYTES:
            return super().convert_records(converter, source, part, framed)
        records = []
        for prefix, value, _ in framed:
            output, skipped_count = converter.convert_records([(b"", value, b"")])
            records.append(_WideRecord(prefix, output, skipped_count))
        return partial(self._write_wide_records, source, records)

    def _write_wide_records(self, source: Source, records: list[_WideRecord]) -> None:
        for record in records:
            self.note_skipped_records(source, record.skipped_count)
            rows = self.number_sentences(record.output).splitlines(keepends=True)
            rows_per_write = 1 + WRITE_BYTES // (1 + len(record.prefix))
            for start in range(0, len(rows), rows_per_write):
                batch = rows[start : start + rows_per_write]
                self.write(b"".join(record.prefix + row for row in batch))

    def _format_prefix(self, source: Source, values: Iterable[object]) -> bytes:
        if self.options.name_files:
            values = [source.name, *values]
        return self._format_cells(values)

    def _format_cells(self, values: Iterable[object]) -> bytes:
        """Return the cells, each followed by the separator."""
        cells = ["" if value is None else escape_formula(to_text(value)) for value in values]
        if not cells:
            return b""
        row = self._format_row([*cells, ""])
        return row.removesuffix(ROW_END).encode(errors="replace")
