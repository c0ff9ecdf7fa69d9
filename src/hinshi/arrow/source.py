"""Passing Arrow columns of strings, or of lists of strings, to the native code.

It reads `string`, `list` and their large variants in place, and checks every offset. PyArrow
validates the other layouts and converts them to those, a slice at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import types

from hinshi import _native

ROWS_IN_SLICE = 1 << 14
BYTES_IN_PART = 1 << 20
BINARY_TYPE_OF = {
    pa.string(): pa.binary(),
    pa.large_string(): pa.large_binary(),
    pa.string_view(): pa.binary_view(),
}
STRING_TYPES = (*BINARY_TYPE_OF, pa.null())
PLAIN_LIST_TYPES = (pa.ListType, pa.LargeListType)
LIST_TYPES = (*PLAIN_LIST_TYPES, pa.FixedSizeListType, pa.ListViewType, pa.LargeListViewType)


def holds_words(data_type: pa.DataType) -> bool:
    """Return True for lists of words and False for texts. Any other type raises `TypeError`."""
    is_list = isinstance(data_type, LIST_TYPES)
    item_type = data_type.value_type if is_list else data_type
    if types.is_dictionary(item_type):
        item_type = item_type.value_type
    if item_type not in STRING_TYPES:
        raise TypeError(f"expected a column of strings, or of lists of strings, not of {data_type}")
    return is_list


def native_slices(column: pa.ChunkedArray) -> Iterator[tuple[_native.ArrowRows, int]]:
    """Yield the column in slices, each with its number of rows."""
    for chunk in column.chunks:
        chunk.validate()
        if isinstance(chunk.type, LIST_TYPES) and not isinstance(chunk.type, PLAIN_LIST_TYPES):
            # This is done once for the chunk, since for each slice it would read all the words.
            chunk.validate(full=True)
        for start in range(0, len(chunk), ROWS_IN_SLICE):
            rows = chunk.slice(start, ROWS_IN_SLICE)
            yield _native_rows(rows), len(rows)


def in_parts(batch: pa.RecordBatch | pa.Array) -> Iterator[Any]:
    """Yield slices of about `BYTES_IN_PART`, since tokens take ten times the memory of text."""
    rows_in_part = 1 + len(batch) * BYTES_IN_PART // (1 + batch.nbytes)
    for start in range(0, len(batch), rows_in_part):
        yield batch.slice(start, rows_in_part)


def _native_rows(rows: pa.Array) -> _native.ArrowRows:
    if not isinstance(rows.type, LIST_TYPES):
        no_lists = ()
        return _native.ArrowRows(_layout(_plain_strings(rows)), no_lists, 0)
    if not isinstance(rows.type, PLAIN_LIST_TYPES):
        rows = _plain_lists(rows)
    rows.validate()  # Its first and last offsets are now known to be within the words.
    first = rows.offsets[0].as_py()
    last = rows.offsets[-1].as_py()
    words = _plain_strings(rows.values[first:last])
    return _native.ArrowRows(_layout(words), _layout(rows), first)


def _layout(array: pa.Array) -> tuple[Any, ...]:
    """Describe an array for the native code: offset, length, offsets' width and buffers."""
    is_wide = types.is_large_string(array.type) or types.is_large_list(array.type)
    return array.offset, len(array), is_wide, *array.buffers()


def _plain_strings(array: pa.Array) -> pa.Array:
    """Convert any layout of strings to one that the native code reads."""
    if array.type in (pa.string(), pa.large_string()):
        return array
    if types.is_dictionary(array.type):
        return _as_large_string(array.dictionary).take(array.indices)
    return _as_large_string(array)


def _as_large_string(strings: pa.Array) -> pa.Array:
    if types.is_null(strings.type):
        return pa.nulls(len(strings), pa.large_string())
    # Validate the strings as bytes, because text that is not valid UTF-8 is tagged too.
    data = strings.view(BINARY_TYPE_OF[strings.type])
    data.validate(full=True)
    return data.cast(pa.large_binary()).view(pa.large_string())


def _plain_lists(rows: pa.Array) -> pa.Array:
    """Convert list views, or lists of a fixed size, to large lists."""
    import pyarrow.compute as pc

    lengths = pc.list_value_length(rows).fill_null(0).cast(pa.int64())
    offsets = pa.concat_arrays([pa.array([0], pa.int64()), pc.cumulative_sum(lengths)])
    return pa.LargeListArray.from_arrays(offsets, rows.flatten(), mask=rows.is_null())
