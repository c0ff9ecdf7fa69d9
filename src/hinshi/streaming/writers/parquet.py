"""Parquet output: a row for each record, with its tokens added, or else for each sentence."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi import _native
from hinshi.arrow import SENTENCES, TOKENS, LongRowError, sentence_table, tag_array
from hinshi.errors import InputError
from hinshi.formats.words import errors_located
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.options import RECORD_FORMATS
from hinshi.streaming.parts import Block, Part, Record, Records, Source
from hinshi.streaming.readers.parquet import ArrowRecords
from hinshi.streaming.writers.base import Finish, Write, Writer, late_field, surveyed_records

BYTES_IN_ROW_GROUP = 1 << 25
# Readers trust these over the file's own schema, and would not see the new column.
STALE_METADATA = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema")
ARROW_ERRORS = (pa.ArrowException, OverflowError, UnicodeError)


class ParquetWriter(Writer):
    """A column that an input lacks is null in its rows."""

    needs_survey = True

    def survey(self, sources: Iterable[Source]) -> None:
        """Finds the columns of all inputs, and how the first Parquet file among them is stored."""
        self._storage: dict[str, object] = {}
        schemas: list[pa.Schema] = []
        added: dict[str, pa.Field] = {}
        for source in sources:
            has_records = source.format in RECORD_FORMATS
            if has_records:
                schemas += (self._schema_of(source, each) for each in surveyed_records(source))
            else:
                schemas.append(SENTENCES.remove(1))
            schemas = [_unified(schemas, source)] if schemas else []
            name = self.writing.into if has_records else "tokens"
            if schemas and name in schemas[0].names:
                message = f"the column {name!r} is taken; name another with --into"
                raise InputError(source.name, None, message)
            added[name] = pa.field(name, TOKENS)
        schema = schemas[0] if schemas else pa.schema([])
        [self._file_column] = unique_names(["file"], [*schema.names, *added])
        if self.writing.names_files:
            added[self._file_column] = pa.field(self._file_column, pa.string())
        metadata = (schema.metadata or {}).items()
        kept = {key: value for key, value in metadata if key not in STALE_METADATA}
        self._schema = pa.schema([*schema, *added.values()], kept)

    def start(self, write: Write) -> None:
        super().start(write)
        self._file = _File(self._schema, self._storage)

    def job(self, source: Source, part: Part) -> Callable[[], Finish]:
        if isinstance(part, Block):
            return partial(self._tag_block, self.converter(source, "jsonl"), source, part)
        records = cast(Records, part)
        if not len(records):
            return lambda: lambda: None
        if isinstance(records, ArrowRecords):
            texts = records.batch[records.table.key]
            return partial(self._tag_rows, source, records.batch, texts, records.rows_before)
        batch = _as_arrow(source, records)
        if late := set(batch.schema.names) - set(self._schema.names):
            raise late_field(source, None, min(late))
        texts = pa.array([record.value(source.name) for record in records])
        return partial(self._tag_rows, source, batch, texts, 0)

    def finish(self) -> None:
        self.write(self._file.finish())

    def _schema_of(self, source: Source, records: Records) -> pa.Schema:
        if not isinstance(records, ArrowRecords):
            return _as_arrow(source, records).schema if len(records) else pa.schema([])
        self._storage = self._storage or {
            "compression": records.table.compression.replace("UNCOMPRESSED", "NONE"),
            "use_deprecated_int96_timestamps": records.table.has_int96,
        }
        return records.table.schema

    def _tag_block(self, converter: _native.Converter, source: Source, block: Block) -> Finish:
        with errors_located(source.name, block.line):
            table = pa.Table.from_batches([sentence_table(converter, block.data)])
        return partial(self._put, self._completed(source, table))

    def _tag_rows(
        self, source: Source, batch: pa.RecordBatch, texts: pa.Array, rows_before: int
    ) -> Finish:
        by_line = self.reading.sentence_per_line
        try:
            tokens = tag_array(texts, self.tagger, full=True, sentence_per_line=by_line)
        except LongRowError as error:
            message = f"row {rows_before + error.row + 1} is {error.problem}"
            raise InputError(source.name, None, message) from None
        table = pa.Table.from_batches([batch]).append_column(self.writing.into, tokens)
        return partial(self._put, self._completed(source, table))

    def _completed(self, source: Source, table: pa.Table) -> pa.Table:
        if self.writing.names_files:
            name = source.name.encode(errors="replace").decode()
            table = table.append_column(self._file_column, pa.repeat(name, len(table)))
        for field in self._schema:
            if field.name not in table.column_names:
                table = table.append_column(field, pa.nulls(len(table), field.type))
        try:
            table = table.select(self._schema.names)
            return table if table.schema == self._schema else table.cast(self._schema)
        except (*ARROW_ERRORS, ValueError) as error:
            raise InputError(source.name, None, f"does not fit the other inputs: {error}") from None

    def _put(self, table: pa.Table) -> None:
        self.write(self._file.add(table))


def _unified(schemas: list[pa.Schema], source: Source) -> pa.Schema:
    try:
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        pq.ParquetWriter(io.BytesIO(), schema).close()  # Some types, such as an empty struct, fail.
    except ARROW_ERRORS as error:
        raise InputError(source.name, None, f"its columns fit no Parquet table: {error}") from None
    return schema


def _as_arrow(source: Source, records: Iterable[Record]) -> pa.RecordBatch:
    try:
        return pa.RecordBatch.from_struct_array(pa.array([record.fields for record in records]))
    except ARROW_ERRORS as error:
        message = f"its fields do not fit Parquet's columns ({error}); use --to jsonl"
        raise InputError(source.name, None, message) from None


def _encodings(schema: pa.Schema) -> dict[str, object]:
    """Statistics of tokens, and dictionaries of their numbers, would take a third of the time."""
    empty = io.BytesIO()
    pq.ParquetWriter(empty, schema).close()
    prefixes = tuple(f"{field.name}.list." for field in schema if field.type == TOKENS)
    kinds = {column.path: column.physical_type for column in pq.read_metadata(empty).schema}
    others = [path for path in kinds if not path.startswith(prefixes)]
    return {
        "write_statistics": others,
        "use_dictionary": [path for path in kinds if path in others or kinds[path] == "BYTE_ARRAY"],
    }


class _File:
    """Gives a file's bytes in pieces. Only `finish` ends it, so a failed run never looks whole."""

    def __init__(self, schema: pa.Schema, storage: dict[str, object]) -> None:
        self._sink = io.BytesIO()
        self._writer = pq.ParquetWriter(self._sink, schema, **storage, **_encodings(schema))
        self._waiting: list[pa.Table] = []
        self._waiting_bytes = 0

    def add(self, table: pa.Table) -> bytes:
        self._waiting.append(table)
        self._waiting_bytes += table.nbytes
        return self._row_group() if self._waiting_bytes >= BYTES_IN_ROW_GROUP else b""

    def finish(self) -> bytes:
        last = self._row_group() if self._waiting else b""
        self._writer.close()
        return last + self._drain()

    def _row_group(self) -> bytes:
        self._writer.write_table(pa.concat_tables(self._waiting))
        self._waiting = []
        self._waiting_bytes = 0
        return self._drain()

    def _drain(self) -> bytes:
        data = self._sink.getvalue()
        self._sink.seek(0)  # PyArrow keeps its own count of the bytes written.
        self._sink.truncate()
        return data
