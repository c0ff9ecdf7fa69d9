"""Writing Parquet as a stream, a row group at a time."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi.arrow import TOKENS

Write = Callable[[bytes], object]

BYTES_IN_ROW_GROUP = 1 << 25
SENTENCES = pa.schema([("text", pa.string()), ("tokens", TOKENS)])


class Writer:
    """Nothing ends the file but `finish`, so the output of a failed run never looks whole."""

    def __init__(self, schema: pa.Schema, write: Write, old_timestamps: bool = False) -> None:
        self.schema, self._write = schema, write
        self._sink = io.BytesIO()
        self._writer = pq.ParquetWriter(
            self._sink, schema, use_deprecated_int96_timestamps=old_timestamps
        )
        self._waiting: list[pa.Table] = []
        self._waiting_bytes = 0

    def add(self, table: pa.Table) -> None:
        self._waiting.append(table)
        self._waiting_bytes += table.nbytes
        if self._waiting_bytes >= BYTES_IN_ROW_GROUP:
            self._write_row_group()

    def finish(self) -> None:
        if self._waiting:
            self._write_row_group()
        self._writer.close()
        self._drain()

    def _write_row_group(self) -> None:
        self._writer.write_table(pa.concat_tables(self._waiting))
        self._waiting, self._waiting_bytes = [], 0
        self._drain()

    def _drain(self) -> None:
        self._write(self._sink.getvalue())
        self._sink.seek(0)  # PyArrow keeps its own count of the bytes written.
        self._sink.truncate()


@contextmanager
def writing_sentences(write: Write) -> Iterator[Write]:
    """A function that takes whole lines of jsonl output, and writes a row for each sentence."""
    from pyarrow import json

    writer = Writer(SENTENCES, write)

    def add(lines: bytes) -> None:
        if lines:
            reading = json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
            parsing = json.ParseOptions(SENTENCES)
            writer.add(json.read_json(pa.BufferReader(lines), reading, parsing))

    yield add
    writer.finish()
