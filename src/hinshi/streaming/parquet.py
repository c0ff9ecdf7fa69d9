"""Parquet: one column is tagged, and the others go with it to the output.

To and from the other formats, rows travel as the records of JSON Lines.
"""

from __future__ import annotations

import io
import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi.arrow import TOKENS, LongRowError, tag_array
from hinshi.arrow.source import BYTES_IN_PART, holds_words, in_parts
from hinshi.corpus.names import format_of
from hinshi.errors import InputError
from hinshi.files import COMPRESSED_START, STANDARD_STREAM, FilePath, read_bytes, source_name
from hinshi.ordered import Job, run_in_order
from hinshi.streaming.conversion import Options, tag_files
from hinshi.streaming.parquet_writer import Write, Writer, writing_sentences
from hinshi.tagger import Tagger

Advance = Callable[[int], object] | None

MOST_ROWS_IN_BATCH = 1 << 12
# Readers trust these over the file's own schema, and would not see the new column.
STALE_METADATA = (b"org.apache.spark.sql.parquet.row.metadata", b"parquet.avro.schema")


def tag_to_parquet(
    tagger: Tagger, paths: Sequence[FilePath], write: Write, options: Options, advance: Advance
) -> list[str]:
    """As `tag_files`, for Parquet output."""
    if all((options.source_format or format_of(path)) == "parquet" for path in paths):
        _tag_tables(tagger, paths, write, options, advance)
        return []
    with writing_sentences(write) as write_lines:
        return tag_files(tagger.pipeline, paths, write_lines, options, advance)


def _tag_tables(
    tagger: Tagger, paths: Sequence[FilePath], write: Write, options: Options, advance: Advance
) -> None:
    writer: Writer | None = None

    def tag(table: _Table, batch: pa.RecordBatch, rows_before: int) -> pa.Table:
        column, one_line = batch[options.field], options.sentence_per_line
        try:
            tokens = tag_array(column, tagger, full=True, sentence_per_line=one_line)
        except LongRowError as error:
            raise table.error(f"row {rows_before + error.row + 1} is {error.fault}") from None
        return pa.Table.from_batches([batch]).append_column(options.into, tokens)

    def jobs() -> Iterator[Job[pa.Table]]:
        nonlocal writer
        for path in paths:
            with _opened(path, options.field) as table:
                schema = table.schema_with(options.into)
                writer = writer or Writer(schema, write, table.has_old_timestamps())
                if schema != writer.schema:
                    raise table.error(f"its columns differ from those of {source_name(paths[0])}")
                rows = 0
                for batch in table.batches(advance):
                    yield partial(tag, table, batch, rows), 1 + batch.nbytes
                    rows += len(batch)

    run_in_order(jobs(), lambda table: cast(Writer, writer).add(table), options.threads)
    cast(Writer, writer).finish()


def json_lines(path: FilePath, field: str, advance: Advance) -> Iterator[str]:
    """A line for each row. Values that JSON lacks, such as dates, become strings."""
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_string).encode
    with _opened(path, field) as table:
        for batch in table.batches(advance):
            try:
                lines = [f"{encode(_finite(row))}\n" for row in batch.to_pylist()]
            except (ValueError, OverflowError) as error:
                raise table.error(f"a value can only be kept by --to parquet: {error}") from None
            yield "".join(lines)


def _as_string(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


class _Table:
    def __init__(self, file: pq.ParquetFile, source: str, size: int, field: str) -> None:
        self.file, self.source, self.size = file, source, size
        names = file.schema_arrow.names
        if field not in names:
            found = ", ".join(map(repr, names))[:200] or "none"
            raise self.error(
                f"no column is called {field!r}; choose one with --field (found: {found})"
            )
        if len(set(names)) < len(names):
            raise self.error(f"two columns are called {max(names, key=names.count)!r}")
        try:
            holds_words(file.schema_arrow.field(field).type)
        except TypeError as error:
            raise self.error(f"{field!r} cannot be tagged: {error}") from None

    def error(self, fault: str) -> InputError:
        return InputError(self.source, None, fault)

    def schema_with(self, name: str) -> pa.Schema:
        schema = self.file.schema_arrow
        if name in schema.names:
            raise self.error(f"the column {name!r} is taken; name another with --into")
        kept = {k: v for k, v in (schema.metadata or {}).items() if k not in STALE_METADATA}
        return schema.append(pa.field(name, TOKENS)).with_metadata(kept)

    def has_old_timestamps(self) -> bool:
        """Spark and Hive write them as INT96, and read any other kind as another type."""
        columns = list(self.file.schema)
        has_new = any(column.logical_type.type == "TIMESTAMP" for column in columns)
        return not has_new and any(column.physical_type == "INT96" for column in columns)

    def batches(self, advance: Advance) -> Iterator[pa.RecordBatch]:
        metadata = self.file.metadata
        for index in range(metadata.num_row_groups):
            group = metadata.row_group(index)
            fitting = 1 + group.num_rows * BYTES_IN_PART // (1 + group.total_byte_size)
            rows = min(fitting, MOST_ROWS_IN_BATCH)
            for batch in self.file.iter_batches(rows, [index], use_threads=False):
                yield from in_parts(batch)
                if advance:
                    advance(self.size * len(batch) // metadata.num_rows)


@contextmanager
def _opened(path: FilePath, field: str) -> Iterator[_Table]:
    source = source_name(path)
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer
        if path != STANDARD_STREAM:
            raw = stack.enter_context(Path(path).open("rb"))
        try:
            if path == STANDARD_STREAM or not raw.seekable() or COMPRESSED_START.match(raw.peek()):
                # Parquet is read from its end.
                raw = stack.enter_context(TemporaryFile())
                raw.writelines(filter(None, read_bytes(path)))
            size = raw.seek(0, io.SEEK_END)
            # In nanoseconds, the default, a date such as 9999-12-31 would overflow in silence.
            file = pq.ParquetFile(
                raw, buffer_size=BYTES_IN_PART, pre_buffer=False, coerce_int96_timestamp_unit="us"
            )
            yield _Table(file, source, size, field)
        except (pa.ArrowException, OSError, EOFError) as error:
            fault = " ".join(str(error).split())
            raise InputError(source, None, f"cannot be read as Parquet: {fault}") from None
