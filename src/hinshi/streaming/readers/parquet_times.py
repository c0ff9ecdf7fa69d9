"""Keeping the nanoseconds of Parquet's times, which Python's own types cannot hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

from hinshi.streaming.notes import Notes

NANOSECONDS_PER_MICROSECOND = 1000
# Beyond this, a time in nanoseconds overflows 64 bits. That is outside the years 1677 to 2262.
MAX_MICROSECONDS = 2**63 // NANOSECONDS_PER_MICROSECOND


def choose_int96_unit(paths: Sequence[Path], source: str, notes: Notes) -> str:
    """Return the unit in which to read these files' INT96 timestamps, "ns" or "us".

    Microseconds lose precision, but nanoseconds overflow at a date such as 9999-12-31. PyArrow
    reports neither, so the timestamps are read in both units and compared.
    """
    has_nanoseconds = False
    has_far_dates = False
    for path in paths:
        for micro, nano in zip(_read_int96(path, "us"), _read_int96(path, "ns"), strict=True):
            import pyarrow.compute as pc  # This is slow to import, and most files never need it.

            is_in_range = pc.less(pc.abs(micro), MAX_MICROSECONDS)
            differs = pc.not_equal(pc.multiply(micro, NANOSECONDS_PER_MICROSECOND), nano)
            if pc.any(pc.invert(is_in_range)).as_py():
                has_far_dates = True
            if pc.any(pc.and_(is_in_range, differs)).as_py():
                has_nanoseconds = True
    if not has_nanoseconds:
        return "us"
    if has_far_dates:
        reason = "as some lie outside the years 1677 to 2262"
        notes.add(f"{source}: INT96 timestamps are truncated to microseconds, {reason}")
        return "us"
    return "ns"


def _read_int96(path: Path, unit: str) -> Iterator[pa.Array]:
    """Yield a file's INT96 timestamps as arrays of integers."""
    # ParquetFile leaves a file open if it rejects it, and Windows could then not delete a copy.
    with pa.OSFile(str(path)) as source:
        file = pq.ParquetFile(source, coerce_int96_timestamp_unit=unit, pre_buffer=False)
        columns = [column.path for column in file.schema if column.physical_type == "INT96"]
        if not columns:
            return
        for batch in file.iter_batches(columns=columns, use_threads=False):
            for column in batch.columns:
                yield from _flatten_timestamps(column)


def _flatten_timestamps(array: pa.Array) -> Iterator[pa.Array]:
    if types.is_timestamp(array.type):
        yield array.cast(pa.int64())
    elif types.is_struct(array.type):
        for child in array.flatten():
            yield from _flatten_timestamps(child)
    elif types.is_nested(array.type):
        yield from _flatten_timestamps(array.values)


def nanoseconds_to_text(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Convert all times in nanoseconds to strings, also inside lists, maps and structs."""
    schema = pa.schema(map(_field_as_text, batch.schema))
    return batch if schema == batch.schema else batch.cast(schema)


def _field_as_text(field: pa.Field) -> pa.Field:
    data_type = field.type
    if getattr(data_type, "unit", None) == "ns":
        return field.with_type(pa.string())
    if types.is_struct(data_type):
        return field.with_type(pa.struct(map(_field_as_text, data_type)))
    if types.is_map(data_type):
        key = _field_as_text(data_type.key_field)
        item = _field_as_text(data_type.item_field)
        return field.with_type(pa.map_(key, item))
    if hasattr(data_type, "value_field"):  # It is some kind of list.
        item = _field_as_text(data_type.value_field)
        if item != data_type.value_field:
            return field.with_type(pa.large_list(item))
    return field
