"""The columns of pandas and Polars, and Python's lists, as Arrow columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from hinshi.arrow.source import LISTS


def as_arrow(column: Any) -> pa.ChunkedArray:
    if isinstance(column, str | bytes) or hasattr(column, "columns"):
        raise TypeError(f"expected one column, such as frame['text'], not {type(column).__name__}")
    is_arrow = isinstance(column, pa.Array | pa.ChunkedArray)
    column = column if is_arrow else _converted(column)
    column = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    # A column with nothing in it has whatever type its library guessed: float64 in pandas.
    is_guessed = (len(column) or not is_arrow) and not isinstance(column.type, LISTS)
    return pa.chunked_array([pa.nulls(len(column))]) if is_guessed and _is_blank(column) else column


def _is_blank(column: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(column.type):
        return not any(chunk.is_null(nan_is_null=True).false_count for chunk in column.chunks)
    return bool(column.null_count == len(column))


def _converted(column: Any) -> pa.Array | pa.ChunkedArray:
    column = column if hasattr(column, "__len__") else list(column)
    try:
        if hasattr(column, "__arrow_c_stream__"):
            return pa.chunked_array(column)
        return pa.array(column, from_pandas=True)
    except UnicodeError:
        return pa.array(_without_surrogates(column), from_pandas=True)


def _without_surrogates(value: Any) -> Any:
    """UTF-8 cannot hold them. One character takes the place of each, so offsets stay right."""
    if isinstance(value, str):
        return re.sub("[\ud800-\udfff]", "\ufffd", value)
    return list(map(_without_surrogates, value)) if isinstance(value, Iterable) else value
