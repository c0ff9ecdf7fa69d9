"""Converting other libraries' columns, and Python's lists, to PyArrow's."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from hinshi.arrow.source import LIST_TYPES


def as_arrow(column: Any) -> pa.ChunkedArray:
    """Return the column as a chunked array, without a copy where its library allows."""
    if isinstance(column, str | bytes) or hasattr(column, "columns"):
        raise TypeError(f"expected one column, such as frame['text'], not {type(column).__name__}")
    is_arrow = isinstance(column, pa.Array | pa.ChunkedArray)
    if not is_arrow:
        column = _convert(column)
    if isinstance(column, pa.Array):
        column = pa.chunked_array([column])

    # A column with no values has whatever type its library guessed, such as float64 in pandas.
    # It is treated as a column of missing texts.
    has_declared_type = isinstance(column.type, LIST_TYPES) or (is_arrow and len(column) == 0)
    if not has_declared_type and _is_all_missing(column):
        return pa.chunked_array([pa.nulls(len(column))])
    return column


def _is_all_missing(column: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(column.type):
        return not any(chunk.is_null(nan_is_null=True).false_count for chunk in column.chunks)
    return bool(column.null_count == len(column))


def _convert(column: Any) -> pa.Array | pa.ChunkedArray:
    try:
        if hasattr(column, "__arrow_c_stream__"):
            return pa.chunked_array(column)
        if hasattr(column, "__arrow_c_array__"):
            return pa.array(column)
        if not hasattr(column, "__len__"):
            column = list(column)  # After a UnicodeError, it is read a second time.
        return pa.array(column, from_pandas=True)
    except UnicodeError:
        return pa.array(_without_surrogates(column), from_pandas=True)


def _without_surrogates(value: Any) -> Any:
    """Replace each surrogate, which UTF-8 cannot hold, with U+FFFD. That keeps the offsets."""
    if isinstance(value, str):
        return re.sub("[\ud800-\udfff]", "\ufffd", value)
    if isinstance(value, Iterable):
        return [_without_surrogates(item) for item in value]
    return value
