"""Parquet output: a row for each record, with its tokens added, or else for each sentence."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi.arrow import SENTENCES, TOKENS, LongRowError, sentence_table, tag_array
from hinshi.errors import InputError
from hinshi.io.tables.sheet import unique_names
from hinshi.ordered import Job, run_in_order
from hinshi.streaming.blocks import Block
from hinshi.streaming.converters import converter_for, faults_in
from hinshi.streaming.options import Writing
from hinshi.streaming.records import Record, batches_of
from hinshi.streaming.sources import Source, Sources

if TYPE_CHECKING:
    from hinshi import _native
    from hinshi.tagger import Tagger

BYTES_IN_ROW_GROUP = 1 << 25
# Readers trust these over the file's own schema, and would not see the new column.
STALE_METADATA = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema")
ARROW_ERRORS = (pa.ArrowException, OverflowError, UnicodeError)


def write_parquet(
    tagger: Tagger,
    sources: Sources,
    writing: Writing,
    is_named: bool,
    write: Callable[[bytes], object],
) -> None:
    """A column that an input lacks is null in its rows."""
    schema, storage = _survey(sources, writing.into)
    [file] = unique_names(["file"], schema.names)
    writer = _Writer(schema.append(pa.field(file, pa.string())) if is_named else schema, storage)
    by_line = sources.reading.sentence_per_line

    def completed(source: Source, table: pa.Table) -> pa.Table:
        if is_named:
            table = table.append_column(
                file, pa.repeat(source.name.encode(errors="replace").decode(), len(table))
            )
        for field in writer.schema:
            if field.name not in table.column_names:
                table = table.append_column(field, pa.nulls(len(table), field.type))
        try:
            table = table.select(writer.schema.names)
            return table if table.schema == writer.schema else table.cast(writer.schema)
        except (*ARROW_ERRORS, ValueError) as error:
            raise InputError(source.name, None, f"does not fit the other inputs: {error}") from None

    def tag_rows(source: Source, batch: pa.RecordBatch, texts: pa.Array, first: int) -> pa.Table:
        try:
            tokens = tag_array(texts, tagger, full=True, sentence_per_line=by_line)
        except LongRowError as error:
            fault = f"row {first + error.row + 1} is {error.fault}"
            raise InputError(source.name, None, fault) from None
        return completed(source, pa.Table.from_batches([batch]).append_column(writing.into, tokens))

    def tag_block(source: Source, converter: _native.Converter, block: Block) -> pa.Table:
        with faults_in(source, block):
            return completed(source, pa.Table.from_batches([sentence_table(converter, block.data)]))

    def jobs() -> Iterator[Job[pa.Table]]:
        for source in sources:
            if source.records:
                rows = 0
                for batch, texts in _batches(source, schema):
                    yield partial(tag_rows, source, batch, texts, rows), 1 + batch.nbytes
                    rows += len(batch)
            else:
                converter = converter_for(tagger, source, writing._replace(format="jsonl"), by_line)
                for block in source.blocks(converter.cut):
                    yield partial(tag_block, source, converter, block), len(block.data)

    run_in_order(jobs(), lambda table: write(writer.add(table)), sources.reading.threads)
    write(writer.finish())


def _survey(sources: Sources, into: str) -> tuple[pa.Schema, dict[str, object]]:
    """The columns of all inputs, and how the first Parquet file among them is stored."""
    schemas, storage, added = [], dict[str, object](), pa.schema([])
    for source, records in sources.survey():
        if table := source.parquet:
            schemas.append(table.schema)
            storage = storage or {
                "compression": table.compression.replace("UNCOMPRESSED", "NONE"),
                "use_deprecated_int96_timestamps": table.has_int96,
            }
        elif not source.records:
            schemas.append(SENTENCES.remove(1))
        for batch in batches_of(records):
            schemas.append(_as_arrow(source, batch).schema)
        try:
            schemas = [pa.unify_schemas(schemas, promote_options="permissive")] if schemas else []
            for schema in schemas:  # Some types, such as an empty struct, cannot be written.
                pq.ParquetWriter(io.BytesIO(), schema).close()
        except ARROW_ERRORS as error:
            raise InputError(
                source.name, None, f"its columns fit no Parquet table: {error}"
            ) from None
        name = into if source.records else "tokens"
        if schemas and name in schemas[0].names:
            fault = f"the column {name!r} is taken; name another with --into"
            raise InputError(source.name, None, fault)
        if name not in added.names:
            added = added.append(pa.field(name, TOKENS))
    schema = schemas[0] if schemas else pa.schema([])
    kept = {k: v for k, v in (schema.metadata or {}).items() if k not in STALE_METADATA}
    return pa.schema([*schema, *added], kept), storage


def _batches(source: Source, schema: pa.Schema) -> Iterator[tuple[pa.RecordBatch, pa.Array]]:
    """Rows, each time with the column to tag."""
    if source.parquet:
        for batch in source.parquet.batches():
            yield batch, batch[source.parquet.key]
        return
    for records in filter(None, batches_of(source.records or iter(()))):
        batch = _as_arrow(source, records)
        if late := set(batch.schema.names) - set(schema.names):
            fault = f"the field {min(late)!r} comes too late for the table's header"
            raise InputError(source.name, None, f"{fault}; pass a file, not a pipe")
        yield batch, pa.array([record.value(source.name) for record in records])


def _as_arrow(source: Source, records: Iterable[Record]) -> pa.RecordBatch:
    try:
        return pa.RecordBatch.from_struct_array(pa.array([record.fields for record in records]))
    except ARROW_ERRORS as error:
        fault = f"its fields do not fit Parquet's columns ({error}); use --to jsonl"
        raise InputError(source.name, None, fault) from None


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


class _Writer:
    """Gives a file's bytes in pieces. Only `finish` ends it, so a failed run never looks whole."""

    def __init__(self, schema: pa.Schema, storage: dict[str, object]) -> None:
        self.schema, self._sink = schema, io.BytesIO()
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
        self._waiting, self._waiting_bytes = [], 0
        return self._drain()

    def _drain(self) -> bytes:
        data = self._sink.getvalue()
        self._sink.seek(0)  # PyArrow keeps its own count of the bytes written.
        self._sink.truncate()
        return data
