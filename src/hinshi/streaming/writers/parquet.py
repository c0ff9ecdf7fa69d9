"""Writing Parquet: a row for each record, with its tokens added, or else for each sentence."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import partial
from typing import cast

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi import _native
from hinshi.arrow import SENTENCES, TOKENS, LongRowError, sentence_table, tag_array
from hinshi.errors import InputError
from hinshi.formats.words import locating_errors
from hinshi.io.unique_names import unique_name
from hinshi.streaming.options import RECORD_FORMATS
from hinshi.streaming.parts import Part, Record, Records, Source, TextBlock
from hinshi.streaming.readers.parquet import ArrowRecords
from hinshi.streaming.writers.base import (
    TagJob,
    Write,
    Writer,
    WriteResult,
    late_field_error,
    records_to_scan,
)

ROW_GROUP_BYTES = 1 << 25
# Other programs trust these copies of the schema over the real one, and would miss the new column.
STALE_METADATA = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema")
ARROW_ERRORS = (pa.ArrowException, OverflowError, UnicodeError)


class ParquetWriter(Writer):
    """The output has the columns of all inputs. Where an input lacks one, its rows have null."""

    needs_scan = True

    def scan(self, sources: Iterable[Source]) -> None:
        self._storage_options: dict[str, object] = {}
        schema = None
        added_columns: dict[str, pa.Field] = {}
        for source in sources:
            schemas = self._scan_schemas(source)
            if schema is not None:
                schemas.insert(0, schema)
            if schemas:
                schema = _unify_schemas(schemas, source)
            tokens_column = self.options.into if source.format in RECORD_FORMATS else "tokens"
            if schema is not None and tokens_column in schema.names:
                message = f"the column {tokens_column!r} is taken; name another with --into"
                raise InputError(source.name, None, message)
            added_columns[tokens_column] = pa.field(tokens_column, TOKENS)
        if schema is None:
            schema = pa.schema([])

        self._file_column = unique_name("file", [*schema.names, *added_columns])
        if self.options.name_files:
            added_columns[self._file_column] = pa.field(self._file_column, pa.string())
        metadata = {
            key: value
            for key, value in (schema.metadata or {}).items()
            if key not in STALE_METADATA
        }
        self._schema = pa.schema([*schema, *added_columns.values()], metadata)

    def _scan_schemas(self, source: Source) -> list[pa.Schema]:
        """Return the schemas of a source's parts, without the column of tokens."""
        if source.format not in RECORD_FORMATS:
            return [SENTENCES.remove(SENTENCES.get_field_index("tokens"))]
        schemas = []
        for records in records_to_scan(source):
            if isinstance(records, ArrowRecords):
                schemas.append(records.table.schema)
                # The output is stored like the first Parquet input.
                self._storage_options = self._storage_options or {
                    "compression": records.table.compression.replace("UNCOMPRESSED", "NONE"),
                    "use_deprecated_int96_timestamps": records.table.has_int96,
                }
            elif len(records):
                schemas.append(_records_to_arrow(source, records).schema)
            else:
                schemas.append(pa.schema([]))
        return schemas

    def start(self, write: Write) -> None:
        super().start(write)
        self._encoder = _ParquetEncoder(self._schema, self._storage_options)

    def make_job(self, source: Source, part: Part) -> TagJob:
        if isinstance(part, TextBlock):
            return partial(self._tag_block, self.converter_for(source, "jsonl"), source, part)
        records = cast(Records, part)
        if not len(records):
            return _empty_job
        if isinstance(records, ArrowRecords):
            texts = records.batch[records.table.key]
            return partial(self._tag_rows, source, records.batch, texts, records.rows_before)
        batch = _records_to_arrow(source, records)
        late_fields = set(batch.schema.names) - set(self._schema.names)
        if late_fields:
            raise late_field_error(source, None, min(late_fields))
        texts = pa.array([record.value(source.name) for record in records])
        return partial(self._tag_rows, source, batch, texts, rows_before=0)

    def finish(self) -> None:
        self.write(self._encoder.finish())

    def _tag_block(
        self, converter: _native.Converter, source: Source, block: TextBlock
    ) -> WriteResult:
        with locating_errors(source.name, block.line):
            table = pa.Table.from_batches([sentence_table(converter, block.data)])
        return partial(self._write_table, self._fit_to_schema(source, table))

    def _tag_rows(
        self, source: Source, batch: pa.RecordBatch, texts: pa.Array, rows_before: int
    ) -> WriteResult:
        try:
            tokens = tag_array(
                texts, self.tagger, full=True, sentence_per_line=self.sentence_per_line
            )
        except LongRowError as error:
            message = f"row {rows_before + error.row + 1} is {error.problem}"
            raise InputError(source.name, None, message) from None
        table = pa.Table.from_batches([batch]).append_column(self.options.into, tokens)
        return partial(self._write_table, self._fit_to_schema(source, table))

    def _fit_to_schema(self, source: Source, table: pa.Table) -> pa.Table:
        """Give the table the output's columns, in their order and with their types."""
        if self.options.name_files:
            name = source.name.encode(errors="replace").decode()  # It may not be valid Unicode.
            table = table.append_column(self._file_column, pa.repeat(name, len(table)))
        for field in self._schema:
            if field.name not in table.column_names:
                table = table.append_column(field, pa.nulls(len(table), field.type))
        try:
            table = table.select(self._schema.names)
            return table if table.schema == self._schema else table.cast(self._schema)
        except (*ARROW_ERRORS, ValueError) as error:
            raise InputError(source.name, None, f"does not fit the other inputs: {error}") from None

    def _write_table(self, table: pa.Table) -> None:
        self.write(self._encoder.add(table))


def _empty_job() -> WriteResult:
    return lambda: None


def _unify_schemas(schemas: list[pa.Schema], source: Source) -> pa.Schema:
    try:
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        _empty_file(schema)  # Parquet cannot store some types, such as a struct with no fields.
    except ARROW_ERRORS as error:
        raise InputError(source.name, None, f"its columns fit no Parquet table: {error}") from None
    return schema


def _records_to_arrow(source: Source, records: Iterable[Record]) -> pa.RecordBatch:
    try:
        return pa.RecordBatch.from_struct_array(pa.array([record.fields for record in records]))
    except ARROW_ERRORS as error:
        message = f"its fields do not fit Parquet's columns ({error}); use --to jsonl"
        raise InputError(source.name, None, message) from None


def _empty_file(schema: pa.Schema) -> io.BytesIO:
    file = io.BytesIO()
    pq.ParquetWriter(file, schema).close()
    return file


def _encoding_options(schema: pa.Schema) -> dict[str, object]:
    """Turn off statistics for tokens, and dictionaries for their numbers.

    Those would take a third of the time, and are of no use.
    """
    token_prefixes = tuple(f"{field.name}.list." for field in schema if field.type == TOKENS)
    with_statistics = []
    with_dictionary = []
    for column in pq.read_metadata(_empty_file(schema)).schema:
        is_token_field = column.path.startswith(token_prefixes)
        if not is_token_field:
            with_statistics.append(column.path)
        if not is_token_field or column.physical_type == "BYTE_ARRAY":
            with_dictionary.append(column.path)
    return {"write_statistics": with_statistics, "use_dictionary": with_dictionary}


class _ParquetEncoder:
    """Returns the bytes of a Parquet file piece by piece.

    Only `finish` returns the footer, so the output of a failed run never looks complete.
    """

    def __init__(self, schema: pa.Schema, storage_options: dict[str, object]) -> None:
        self._sink = io.BytesIO()
        options = storage_options | _encoding_options(schema)
        self._writer = pq.ParquetWriter(self._sink, schema, **options)
        self._pending: list[pa.Table] = []
        self._pending_bytes = 0

    def add(self, table: pa.Table) -> bytes:
        self._pending.append(table)
        self._pending_bytes += table.nbytes
        if self._pending_bytes < ROW_GROUP_BYTES:
            return b""
        self._write_row_group()
        return self._take_bytes()

    def finish(self) -> bytes:
        if self._pending:
            self._write_row_group()
        self._writer.close()
        return self._take_bytes()

    def _write_row_group(self) -> None:
        self._writer.write_table(pa.concat_tables(self._pending))
        self._pending = []
        self._pending_bytes = 0

    def _take_bytes(self) -> bytes:
        data = self._sink.getvalue()
        self._sink.seek(0)  # This is safe, as PyArrow keeps its own count of the bytes written.
        self._sink.truncate()
        return data
