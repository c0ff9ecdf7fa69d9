"""Handing Arrow's many layouts of strings and lists to the native code, which reads two of each.

Those are read in place, with every offset checked there. Others are checked and converted by
PyArrow, a slice at a time.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import types

from hinshi import _native

ROWS_IN_SLICE = 1 << 14
BYTES_IN_PART = 1 << 20
BYTES_OF_STRINGS = {
    pa.string(): pa.binary(),
    pa.large_string(): pa.large_binary(),
    pa.string_view(): pa.binary_view(),
}
STRINGS = (*BYTES_OF_STRINGS, pa.null())
PLAIN_LISTS = (pa.ListType, pa.LargeListType)
LISTS = (*PLAIN_LISTS, pa.FixedSizeListType, pa.ListViewType, pa.LargeListViewType)


def holds_words(kind: pa.DataType) -> bool:
    """True for lists of words, and False for texts. Any other type is a `TypeError`."""
    is_list = isinstance(kind, LISTS)
    item = kind.value_type if is_list else kind
    if (item.value_type if types.is_dictionary(item) else item) not in STRINGS:
        raise TypeError(f"expected a column of strings, or of lists of strings, not of {kind}")
    return is_list


def sources(column: pa.ChunkedArray) -> Iterator[tuple[_native.ArrowRows, int]]:
    """The column in slices, each with its number of rows."""
    for chunk in column.chunks:
        chunk.validate()
        if isinstance(chunk.type, LISTS) and not isinstance(chunk.type, PLAIN_LISTS):
            chunk.validate(full=True)  # Once, since for each slice it would go over every word.
        for start in range(0, len(chunk), ROWS_IN_SLICE):
            rows = chunk.slice(start, ROWS_IN_SLICE)
            yield _source(rows), len(rows)


def in_parts(batch: pa.RecordBatch | pa.Array) -> Iterator[Any]:
    """Tokens take ten times the room of their text, so a large batch is tagged in parts."""
    step = 1 + len(batch) * BYTES_IN_PART // (1 + batch.nbytes)
    return (batch.slice(start, step) for start in range(0, len(batch), step))


def _source(rows: pa.Array) -> _native.ArrowRows:
    if not isinstance(rows.type, LISTS):
        return _native.ArrowRows(_layout(_plain_strings(rows)), (), 0)
    if not isinstance(rows.type, PLAIN_LISTS):
        rows = _plain_lists(rows)
    rows.validate()  # Its first and last offsets are now known to be within the words.
    first, last = rows.offsets[0].as_py(), rows.offsets[-1].as_py()
    words = _plain_strings(rows.values[first:last])
    return _native.ArrowRows(_layout(words), _layout(rows), first)


def _layout(array: pa.Array) -> tuple[Any, ...]:
    is_wide = types.is_large_string(array.type) or types.is_large_list(array.type)
    return array.offset, len(array), is_wide, *array.buffers()


def _plain_strings(array: pa.Array) -> pa.Array:
    if array.type in (pa.string(), pa.large_string()):
        return array
    if types.is_dictionary(array.type):
        return _converted(array.dictionary).take(array.indices)
    return _converted(array)


def _converted(strings: pa.Array) -> pa.Array:
    if types.is_null(strings.type):
        return pa.nulls(len(strings), pa.large_string())
    # As bytes, so that only the layout is checked: text that is not UTF-8 is tagged too.
    data = strings.view(BYTES_OF_STRINGS[strings.type])
    data.validate(full=True)
    return data.cast(pa.large_binary()).view(pa.large_string())


def _plain_lists(rows: pa.Array) -> pa.Array:
    import pyarrow.compute as pc

    lengths = pc.list_value_length(rows).fill_null(0).cast(pa.int64())
    offsets = pa.concat_arrays([pa.array([0], pa.int64()), pc.cumulative_sum(lengths)])
    return pa.LargeListArray.from_arrays(offsets, rows.flatten(), mask=rows.is_null())
