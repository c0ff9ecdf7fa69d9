"""Tagging Arrow columns from buffers to buffers, for pandas, Polars, Parquet and Spark."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, get_type_hints

import pyarrow as pa

from hinshi import _native
from hinshi.arrow.conversion import as_arrow
from hinshi.arrow.source import holds_words, native_slices
from hinshi.errors import HinshiError
from hinshi.parallel import Job, check_threads, run_in_order
from hinshi.tagger_cache import TaggerOrName, as_tagger
from hinshi.tokens import Effort, Tagset, Token

NUMBER_TYPES = {float: pa.float32(), int: pa.int32()}
TOKEN = pa.struct(
    (name, NUMBER_TYPES.get(python_type, pa.string()))
    for name, python_type in {**get_type_hints(Token), "sentence": int}.items()
)
TOKENS = pa.list_(TOKEN)
TAGS = pa.list_(pa.string())
SENTENCES = pa.schema([("text", pa.string()), ("tokens", TOKENS)])


class LongRowError(HinshiError):
    """A row is over the limit. `row` counts from 0."""

    problem = f"longer than the limit of {_native.MAX_ARROW_ROW_BYTES // 10**6} MB; split it"

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row

    def __str__(self) -> str:
        return f"the row at index {self.row} is {self.problem}"


def tag_array(
    column: Any,
    model: TaggerOrName = None,
    *,
    tagset: Tagset | None = None,
    full: bool = False,
    sentence_per_line: bool = False,
    effort: Effort | None = None,
    threads: int = 1,
) -> Any:
    """For each text, its `TOKENS`; for each list of words, its `TAGS`, or `TOKENS` if `full`.

    `column` is an Arrow array, a pandas or Polars series, any other object with Arrow's PyCapsule
    interface, or a list. A null row or word gives a null. The result is a chunked array, so that
    its offsets cannot overflow. A Polars expression gives an expression.
    """
    check_threads(threads)
    tagger = as_tagger(model, effort)
    tagger.tags(tagset)  # Raises an error if the model lacks this tag set.
    polars = sys.modules.get("polars")
    if polars and isinstance(column, polars.Expr):

        def tag_series(series: Any) -> Any:
            tagged = tag_array(
                series,
                tagger,
                tagset=tagset,
                full=full,
                sentence_per_line=sentence_per_line,
                threads=threads,
            )
            return polars.Series(series.name, tagged)

        return column.map_batches(tag_series, is_elementwise=True)
    column = as_arrow(column)
    tag_column = _native.Column[(tagset or tagger.tagsets[0]).lower()]
    has_words = holds_words(column.type)
    if not has_words:
        tagger.pipeline.require_segmenter()
    result_type = TAGS if has_words and not full else TOKENS

    def tag(source: _native.ArrowRows, begin: int, end: int) -> pa.Array:
        if result_type is TAGS:
            return _array(result_type, *source.tags(tagger.engine, begin, end, tag_column))
        native = tagger.pipeline.native
        return _array(result_type, *source.tokens(native, begin, end, bool(sentence_per_line)))

    chunks: list[pa.Array] = []
    run_in_order(_jobs(column, tag), chunks.append, threads)
    return pa.chunked_array(chunks, result_type)


def sentence_table(converter: _native.Converter, block: bytes) -> pa.RecordBatch:
    """A row of `SENTENCES` for each sentence in a block of the converter's input."""
    texts, tokens = _native.sentence_columns(converter, block)
    return pa.record_batch([_array(pa.string(), *texts), _array(TOKENS, *tokens)], SENTENCES)


def _jobs(
    column: pa.ChunkedArray, tag: Callable[[_native.ArrowRows, int, int], pa.Array]
) -> Iterator[Job[pa.Array]]:
    rows_before = 0
    for source, row_count in native_slices(column):
        begin = 0
        while begin < row_count:
            end = source.find_split(begin)
            if end == begin:
                raise LongRowError(rows_before + begin)
            yield partial(tag, source, begin, end), end - begin
            begin = end
        rows_before += row_count


def _array(
    data_type: pa.DataType,
    length: int,
    buffers: tuple[bytes | None, ...],
    children: tuple[Any, ...],
) -> pa.Array:
    """Wraps the buffers that the native code has filled, without copying them."""
    arrow_buffers = [None if data is None else pa.py_buffer(data) for data in buffers]
    child_arrays = [
        _array(data_type.field(index).type, *child) for index, child in enumerate(children)
    ]
    return pa.Array.from_buffers(data_type, length, arrow_buffers, children=child_arrays)
