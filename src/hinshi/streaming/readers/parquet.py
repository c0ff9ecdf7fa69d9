"""Reading a Parquet file, or a folder of its parts, as Arrow batches or as records."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hinshi.arrow.source import BYTES_IN_PART, holds_words, in_parts
from hinshi.errors import InputError
from hinshi.io.byte_stream import Progress
from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.streaming.notes import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.parquet_times import choose_int96_unit, nanoseconds_to_text
from hinshi.streaming.readers.records import find_field, missing_field_error

MAX_BATCH_ROWS = 1 << 12
MAGIC = b"PAR1"


def read_parquet(
    file: InputFile, parts: Sequence[Path], field: str, notes: Notes
) -> Iterator[ArrowRecords]:
    """Yield the rows of a file, or of the `parts` of a folder, in batches.

    The first batch has no rows, so that even an empty table shows its columns.
    """
    with ExitStack() as stack:
        progress = file.progress
        folder = Path(file.path) if parts else None
        if parts:
            paths = list(parts)
        elif _is_uncompressed_file(file):
            paths = [Path(file.path)]
        else:
            # Parquet is read from its end, so a pipe or a compressed file is copied first.
            paths = [Path(stack.enter_context(TemporaryDirectory()), "table")]
            with paths[0].open("wb") as copy:
                file.copy_to(copy)
            progress = None  # Copying has reported it.

        table = ParquetTable(file.name, paths, folder, field, notes)
        empty_columns = [pa.nulls(0, column.type) for column in table.schema]
        empty_batch = pa.RecordBatch.from_arrays(empty_columns, schema=table.schema)
        yield ArrowRecords(table, empty_batch, rows_before=0)
        row_count = 0
        for batch in table.batches(progress):
            yield ArrowRecords(table, batch, rows_before=row_count)
            row_count += len(batch)


def _is_uncompressed_file(file: InputFile) -> bool:
    if not file.is_regular:
        return False
    with Path(file.path).open("rb") as raw:
        return raw.read(len(MAGIC)) == MAGIC


class ArrowRecords(Records):
    """A batch of rows that stay in Arrow's columns unless a writer iterates over them."""

    def __init__(self, table: ParquetTable, batch: pa.RecordBatch, rows_before: int) -> None:
        super().__init__(records=(), size=1 + batch.nbytes)  # A size of 0 would mean a pause.
        self.table = table
        self.batch = batch
        self.rows_before = rows_before

    def __iter__(self) -> Iterator[Record]:
        try:
            rows = nanoseconds_to_text(self.batch).to_pylist()
        except (ValueError, OverflowError, pa.ArrowException) as error:
            raise self.table.error(f"a value can only be kept by --to parquet: {error}") from None
        row_size = self.size // max(len(rows), 1)
        for row_number, row in enumerate(rows, self.rows_before + 1):
            yield Record(row, self.table.key, row_number, row_size)

    def __len__(self) -> int:
        return len(self.batch)

    def other_field_names(self) -> Iterable[str]:
        return [name for name in self.batch.schema.names if name != self.table.key]

    def first_values(self, count: int) -> list[object]:
        try:
            return list(self.batch[self.table.key][:count].to_pylist())
        except UnicodeError:  # Tagging reports this.
            return []


class ParquetTable:
    """A table in one or more Parquet files.

    Its `schema` includes the columns that the files do not store: the partitions of a folder, and
    a named pandas index. `key` is the column to tag.
    """

    def __init__(
        self, name: str, paths: Sequence[Path], folder: Path | None, field: str, notes: Notes
    ) -> None:
        self.name = name
        # How the files are stored, so that the output can be stored in the same way.
        self.compression = "SNAPPY"
        self.has_int96 = False
        self._paths = paths
        with self._reporting_errors():
            self._int96_unit = choose_int96_unit(paths, name, notes)
            self._partition_values, partition_columns = _read_partitions(folder, paths)
            schema = self._read_schema()
        for column in partition_columns:
            if column.name not in schema.names:
                schema = schema.append(column)
        self.schema = _add_range_index(schema)
        self.key = self._find_key(field)

    def error(self, message: str) -> InputError:
        return InputError(self.name, None, message)

    def batches(self, progress: Progress) -> Iterator[pa.RecordBatch]:
        """Yield the rows of all the files, with every column of `schema`."""
        for path in self._paths:
            with self._reporting_errors(), self._open(path) as file:
                file_size = path.stat().st_size
                unstored = self._partition_values.get(path, {}) | _range_index(file.schema_arrow)
                first_row = 0
                for batch in _read_batches(file):
                    yield self._add_unstored_columns(batch, unstored, first_row)
                    first_row += len(batch)
                    if progress:
                        progress(file_size * len(batch) // file.metadata.num_rows)

    def _open(self, path: Path) -> pq.ParquetFile:
        return pq.ParquetFile(
            path,
            coerce_int96_timestamp_unit=self._int96_unit,
            buffer_size=BYTES_IN_PART,
            pre_buffer=False,
        )

    def _read_schema(self) -> pa.Schema:
        schemas = []
        for path in self._paths:
            with self._open(path) as file:
                schemas.append(file.schema_arrow)
                self._read_storage_options(file)
        names = schemas[0].names
        if len(set(names)) < len(names):
            raise self.error(f"two columns are called {max(names, key=names.count)!r}")
        return pa.unify_schemas(schemas, promote_options="permissive")

    def _read_storage_options(self, file: pq.ParquetFile) -> None:
        # Spark and Hive write timestamps as INT96, and read any other kind as a different type.
        columns = list(file.schema)
        has_int96 = any(column.physical_type == "INT96" for column in columns)
        has_other_timestamps = any(column.logical_type.type == "TIMESTAMP" for column in columns)
        self.has_int96 = has_int96 and not has_other_timestamps
        if file.metadata.num_row_groups and columns:
            self.compression = file.metadata.row_group(0).column(0).compression

    def _find_key(self, field: str) -> str:
        key = find_field(self.schema.names, field)
        if key is None:
            raise missing_field_error(self.name, None, "column", field, self.schema.names)
        try:
            holds_words(self.schema.field(key).type)  # This raises an error for other types.
        except TypeError as error:
            raise self.error(f"{key!r} cannot be tagged: {error}") from None
        return key

    def _add_unstored_columns(
        self, batch: pa.RecordBatch, unstored: dict[str, Any], first_row: int
    ) -> pa.RecordBatch:
        """Fill in the columns that the file lacks, from a range, a constant, or else with nulls."""
        stored_names = set(batch.schema.names)
        columns = []
        for field in self.schema:
            value = unstored.get(field.name)
            if field.name in stored_names:
                columns.append(batch[field.name])
            elif isinstance(value, range):
                columns.append(pa.array(value[first_row : first_row + len(batch)]))
            else:
                columns.append(pa.repeat(pa.scalar(value, field.type), len(batch)))
        return pa.RecordBatch.from_arrays(columns, schema=self.schema)

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, EOFError) as error:
            one_line = " ".join(str(error).split())
            raise FileTypeError(self.name, None, f"cannot be read as Parquet: {one_line}") from None


def _read_batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Yield batches of about `BYTES_IN_PART`, so that long rows do not fill the memory."""
    for index in range(file.metadata.num_row_groups):
        group = file.metadata.row_group(index)
        rows_that_fit = 1 + group.num_rows * BYTES_IN_PART // (1 + group.total_byte_size)
        batch_size = min(rows_that_fit, MAX_BATCH_ROWS)
        for batch in file.iter_batches(batch_size, row_groups=[index], use_threads=False):
            yield from in_parts(batch)


def _read_partitions(
    folder: Path | None, paths: Sequence[Path]
) -> tuple[dict[Path, dict[str, Any]], Iterable[pa.Field]]:
    """Return the values that folders such as year=2024 give to each file, and their columns."""
    if folder is None or all(path.parent == folder for path in paths):
        return {}, ()
    import pyarrow.dataset as ds

    dataset = ds.dataset(list(map(str, paths)), partitioning="hive", partition_base_dir=str(folder))
    values = {
        path: ds.get_partition_keys(fragment.partition_expression)
        for path, fragment in zip(paths, dataset.get_fragments(), strict=True)
    }
    return values, dataset.partitioning.schema


def _range_index(schema: pa.Schema) -> dict[str, range]:
    """Return a named `RangeIndex` by its name. pandas stores one only in the metadata."""
    return {
        index["name"]: range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and isinstance(index["name"], str)
    }


def _add_range_index(schema: pa.Schema) -> pa.Schema:
    """Add a named `RangeIndex` as a real column, which pandas still reads as the index."""
    for name in _range_index(schema):
        if name in schema.names:
            continue
        pandas_metadata = schema.pandas_metadata | {"index_columns": [name]}
        pandas_metadata["columns"].append(
            {
                "name": name,
                "field_name": name,
                "pandas_type": "int64",
                "numpy_type": "int64",
                "metadata": None,
            }
        )
        metadata = schema.metadata | {b"pandas": json.dumps(pandas_metadata)}
        schema = schema.append(pa.field(name, pa.int64())).with_metadata(metadata)
    return schema
