"""Keeping the nanoseconds of Parquet's times, which Python's own types cannot hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

from hinshi.streaming.options import Notes


def int96_unit(paths: Sequence[Path], source: str, notes: Notes) -> str:
    """ "ns" if these files' INT96 timestamps need it. It overflows at a date such as 9999-12-31."""
    has_nanoseconds = has_far_dates = False
    for path in paths:
        for micro, nano in zip(_int96(path, "us"), _int96(path, "ns"), strict=True):
            import pyarrow.compute as pc

            is_near = pc.less(pc.abs(micro), 2**63 // 1000)
            differs = pc.not_equal(pc.multiply(micro, 1000), nano)
            has_far_dates |= pc.all(is_near).as_py() is False
            has_nanoseconds |= pc.any(pc.and_(is_near, differs)).as_py() is True
    if has_nanoseconds and has_far_dates:
        why = "as some lie outside the years 1677 to 2262"
        notes[f"{source}: INT96 timestamps are cut to microseconds, {why}"] = 0
    return "ns" if has_nanoseconds and not has_far_dates else "us"


def _int96(path: Path, unit: str) -> Iterator[pa.Array]:
    # ParquetFile leaves a file open if it refuses it, and Windows could then not delete a copy.
    with pa.OSFile(str(path)) as source:
        file = pq.ParquetFile(source, coerce_int96_timestamp_unit=unit, pre_buffer=False)
        columns = [column.path for column in file.schema if column.physical_type == "INT96"]
        for batch in file.iter_batches(columns=columns, use_threads=False) if columns else ():
            for column in batch.columns:
                yield from _timestamps(column)


def _timestamps(array: pa.Array) -> Iterator[pa.Array]:
    if types.is_timestamp(array.type):
        yield array.cast(pa.int64())
    elif types.is_nested(array.type):
        for child in array.flatten() if types.is_struct(array.type) else [array.values]:
            yield from _timestamps(child)


def with_nanoseconds_as_text(batch: pa.RecordBatch) -> pa.RecordBatch:
    schema = pa.schema(map(_as_text, batch.schema))
    return batch if schema == batch.schema else batch.cast(schema)


def _as_text(field: pa.Field) -> pa.Field:
    kind = field.type
    if getattr(kind, "unit", None) == "ns":
        return field.with_type(pa.string())
    if types.is_struct(kind):
        return field.with_type(pa.struct(map(_as_text, kind)))
    if types.is_map(kind):
        return field.with_type(pa.map_(_as_text(kind.key_field), _as_text(kind.item_field)))
    if hasattr(kind, "value_field") and (item := _as_text(kind.value_field)) != kind.value_field:
        return field.with_type(pa.large_list(item))
    return field
