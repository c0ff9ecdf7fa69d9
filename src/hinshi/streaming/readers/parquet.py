"""Reading a Parquet file, or a folder of its parts, as Arrow batches or as records."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi.arrow.source import BYTES_IN_PART, holds_words, in_parts
from hinshi.errors import InputError
from hinshi.io.file_types import PARQUET_START, FileTypeError
from hinshi.io.files import InputFile, Progress
from hinshi.streaming.options import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.parquet_times import int96_unit, with_nanoseconds_as_text
from hinshi.streaming.readers.records import find_field, missing_field

MAX_ROWS_IN_BATCH = 1 << 12


def read_parquet(
    file: InputFile, parts: Sequence[Path], field: str, notes: Notes
) -> Iterator[ArrowRecords]:
    """The first part has no rows, so that even an empty table shows its columns."""
    with ExitStack() as stack:
        paths = list(parts) or [Path(file.path)]
        progress = file.progress
        if not parts and not (file.is_regular and _is_plain(paths[0])):
            # Parquet is read from its end, unlike a stream.
            paths = [Path(stack.enter_context(TemporaryDirectory()), "table")]
            with paths[0].open("wb") as copy:
                copy.writelines(filter(None, file.chunks()))
            progress = None
        table = ParquetTable(file.name, paths, Path(file.path) if parts else None, field, notes)
        no_rows = [pa.nulls(0, field.type) for field in table.schema]
        yield ArrowRecords(table, pa.RecordBatch.from_arrays(no_rows, schema=table.schema), 0)
        row_count = 0
        for batch in table.batches(progress):
            yield ArrowRecords(table, batch, row_count)
            row_count += len(batch)


class ArrowRecords(Records):
    """Rows that stay in Arrow's columns until someone asks for them one by one."""

    def __init__(self, table: ParquetTable, batch: pa.RecordBatch, rows_before: int) -> None:
        super().__init__((), 1 + batch.nbytes)
        self.table = table
        self.batch = batch
        self.rows_before = rows_before

    def __iter__(self) -> Iterator[Record]:
        """A record's line is the number of its row."""
        try:
            rows = with_nanoseconds_as_text(self.batch).to_pylist()
        except (ValueError, OverflowError, pa.ArrowException) as error:
            raise self.table.error(f"a value can only be kept by --to parquet: {error}") from None
        size = self.size // max(len(rows), 1)
        for line, row in enumerate(rows, self.rows_before + 1):
            yield Record(row, self.table.key, line, size)

    def __len__(self) -> int:
        return len(self.batch)

    def other_names(self) -> Iterable[str]:
        return [name for name in self.batch.schema.names if name != self.table.key]

    def first_values(self, count: int) -> list[object]:
        with suppress(UnicodeError):  # Tagging reports it.
            return list(self.batch[self.table.key][:count].to_pylist())
        return []


class ParquetTable:
    """`schema` has the partitions of a folder as columns, and so has a named pandas index."""

    def __init__(
        self, name: str, paths: Sequence[Path], folder: Path | None, field: str, notes: Notes
    ) -> None:
        self.name = name
        self.compression = "SNAPPY"
        self.has_int96 = False
        self._paths = paths
        with self._errors_named():
            self._unit = int96_unit(self._paths, self.name, notes)
            self._partitions, partition_schema = _partitions(folder, paths)
            schemas = []
            for path in self._paths:
                with self._opened(path) as file:
                    schemas.append(file.schema_arrow)
                    self._learn_storage(file)
            if len(set(names := schemas[0].names)) < len(names):
                raise self.error(f"two columns are called {max(names, key=names.count)!r}")
            self.schema = pa.unify_schemas(schemas, promote_options="permissive")
        for column in partition_schema:
            if column.name not in self.schema.names:
                self.schema = self.schema.append(column)
        self.schema = _with_range_index(self.schema)
        if (key := find_field(self.schema.names, field)) is None:
            raise missing_field(self.name, None, "column", field, self.schema.names)
        self.key = key
        try:
            holds_words(self.schema.field(key).type)
        except TypeError as error:
            raise self.error(f"{key!r} cannot be tagged: {error}") from None

    def error(self, message: str) -> InputError:
        return InputError(self.name, None, message)

    def batches(self, progress: Progress) -> Iterator[pa.RecordBatch]:
        for path in self._paths:
            with self._errors_named(), self._opened(path) as file:
                rows_before, size = 0, path.stat().st_size
                absent = self._partitions.get(path, {}) | _range_index(file.schema_arrow)
                for batch in _batches(file):
                    yield self._completed(batch, absent, rows_before)
                    rows_before += len(batch)
                    if progress:
                        progress(size * len(batch) // file.metadata.num_rows)

    def _opened(self, path: Path) -> pq.ParquetFile:
        buffering = {"buffer_size": BYTES_IN_PART, "pre_buffer": False}
        return pq.ParquetFile(path, coerce_int96_timestamp_unit=self._unit, **buffering)

    def _learn_storage(self, file: pq.ParquetFile) -> None:
        # Spark and Hive write timestamps as INT96, and read any other kind as another type.
        columns = list(file.schema)
        has_new = any(column.logical_type.type == "TIMESTAMP" for column in columns)
        self.has_int96 = not has_new and any(each.physical_type == "INT96" for each in columns)
        if file.metadata.num_row_groups and columns:
            self.compression = file.metadata.row_group(0).column(0).compression

    def _completed(self, batch: pa.RecordBatch, absent: dict[str, Any], first: int) -> Any:
        """With the columns that the file does not store. `first` is the number of its first row."""
        columns, stored = [], set(batch.schema.names)
        for field in self.schema:
            if field.name in stored:
                columns.append(batch[field.name])
            elif isinstance(value := absent.get(field.name), range):
                columns.append(pa.array(value[first : first + len(batch)]))
            else:
                columns.append(pa.repeat(pa.scalar(value, field.type), len(batch)))
        return pa.RecordBatch.from_arrays(columns, schema=self.schema)

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, EOFError) as error:
            message = f"cannot be read as Parquet: {' '.join(str(error).split())}"
            raise FileTypeError(self.name, None, message) from None


def _is_plain(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == PARQUET_START[:4]


def _batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    for index in range(file.metadata.num_row_groups):
        group = file.metadata.row_group(index)
        fitting = 1 + group.num_rows * BYTES_IN_PART // (1 + group.total_byte_size)
        for batch in file.iter_batches(min(fitting, MAX_ROWS_IN_BATCH), [index], use_threads=False):
            yield from in_parts(batch)


def _partitions(
    folder: Path | None, paths: Sequence[Path]
) -> tuple[dict[Path, dict[str, Any]], Iterable[pa.Field]]:
    """The values that folders such as year=2024 give to each part, and their columns."""
    if folder is None or all(path.parent == folder for path in paths):
        return {}, ()
    import pyarrow.dataset as ds

    parts = list(map(str, paths))
    dataset = ds.dataset(parts, partitioning="hive", partition_base_dir=str(folder))
    expressions = (fragment.partition_expression for fragment in dataset.get_fragments())
    values = dict(zip(paths, map(ds.get_partition_keys, expressions), strict=True))
    return values, dataset.partitioning.schema


def _range_index(schema: pa.Schema) -> dict[str, range]:
    """pandas keeps an index of evenly spaced numbers only in the metadata. This is a named one."""
    return {
        index["name"]: range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and isinstance(index["name"], str)
    }


def _with_range_index(schema: pa.Schema) -> pa.Schema:
    for name in _range_index(schema).keys() - set(schema.names):
        pandas = schema.pandas_metadata | {"index_columns": [name]}
        kinds = {"pandas_type": "int64", "numpy_type": "int64", "metadata": None}
        pandas["columns"].append({"name": name, "field_name": name, **kinds})
        metadata = schema.metadata | {b"pandas": json.dumps(pandas)}
        schema = schema.append(pa.field(name, pa.int64())).with_metadata(metadata)
    return schema
