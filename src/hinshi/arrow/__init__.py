"""Tagging Arrow columns, for pandas, Polars, Parquet and Spark.

The native module reads and writes Arrow's buffers directly, with no Python object for a token.
"""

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
from hinshi.tagger import Tagger
from hinshi.tagger_cache import TaggerOrName, as_tagger
from hinshi.tokens import Effort, Tagset, Token

NUMBER_TYPES = {float: pa.float32(), int: pa.int32()}
TOKEN_FIELDS = get_type_hints(Token) | {"sentence": int}
TOKEN = pa.struct(
    (name, NUMBER_TYPES.get(python_type, pa.string())) for name, python_type in TOKEN_FIELDS.items()
)
TOKENS = pa.list_(TOKEN)
TAGS = pa.list_(pa.string())
SENTENCES = pa.schema([("text", pa.string()), ("tokens", TOKENS)])


class LongRowError(HinshiError):
    """A row is too long to tag. `row` is its index."""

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
    """Tag a column of texts, or of lists of words. This releases the GIL.

    Args:
        column: An Arrow array, a pandas or Polars series, a Polars expression, a list, or any
            object with Arrow's PyCapsule interface.
        model: A tagger, or a model's name or path. The default is English.
        tagset: "upos", "xpos" or "feats", for lists of tags. Tokens have all three.
        full: Return tokens instead of tags for lists of words.
        sentence_per_line: Treat each line of a text as exactly one sentence.
        effort: "accurate" or "fast". For a `Tagger`, set it in `hinshi.load` instead.
        threads: The number of threads to use. It does not affect the result.

    Returns:
        A `pyarrow.ChunkedArray` of type `TOKENS` for texts, and of type `TAGS` for lists of words.
        A null row or word gives a null. For a Polars expression, the result is an expression.
    """
    check_threads(threads)
    tagger = as_tagger(model, effort)
    tagger.tags(tagset)  # This raises an error if the model lacks the tag set.
    tag = partial(
        _tag_column,
        tagger=tagger,
        tagset=tagset or tagger.tagsets[0],
        full=full,
        sentence_per_line=bool(sentence_per_line),
        threads=threads,
    )
    polars = sys.modules.get("polars")  # A caller who passes an expression has imported Polars.
    if polars and isinstance(column, polars.Expr):
        return column.map_batches(
            lambda series: polars.Series(series.name, tag(series)), is_elementwise=True
        )
    return tag(column)


def sentence_table(converter: _native.Converter, block: bytes) -> pa.RecordBatch:
    """Tag a block of the converter's input, and return a row of `SENTENCES` for each sentence."""
    texts, tokens = _native.sentence_columns(converter, block)
    return pa.record_batch([_array(pa.string(), *texts), _array(TOKENS, *tokens)], SENTENCES)


def _tag_column(
    column: Any, tagger: Tagger, tagset: Tagset, full: bool, sentence_per_line: bool, threads: int
) -> pa.ChunkedArray:
    column = as_arrow(column)
    has_words = holds_words(column.type)
    if not has_words:
        tagger.pipeline.require_segmenter()
    result_type = TAGS if has_words and not full else TOKENS
    tag_column = _native.Column[tagset.lower()]

    def tag_rows(rows: _native.ArrowRows, begin: int, end: int) -> pa.Array:
        if result_type is TAGS:
            layout = rows.tags(tagger.engine, begin, end, tag_column)
        else:
            layout = rows.tokens(tagger.pipeline.native, begin, end, sentence_per_line)
        return _array(result_type, *layout)

    # The result has a chunk for each job, so that its 32-bit offsets cannot overflow.
    chunks: list[pa.Array] = []
    run_in_order(_jobs(column, tag_rows), chunks.append, threads)
    return pa.chunked_array(chunks, result_type)


def _jobs(
    column: pa.ChunkedArray, tag_rows: Callable[[_native.ArrowRows, int, int], pa.Array]
) -> Iterator[Job[pa.Array]]:
    """Divide the column into jobs, each with about the same amount of text."""
    rows_before = 0
    for rows, row_count in native_slices(column):
        begin = 0
        while begin < row_count:
            end = rows.find_split(begin)
            if end == begin:
                raise LongRowError(rows_before + begin)
            yield partial(tag_rows, rows, begin, end), end - begin
            begin = end
        rows_before += row_count


def _array(
    data_type: pa.DataType,
    length: int,
    buffers: tuple[bytes | None, ...],
    children: tuple[Any, ...],
) -> pa.Array:
    """Wrap the buffers that the native code has filled, without copying them."""
    arrow_buffers = [None if data is None else pa.py_buffer(data) for data in buffers]
    child_arrays = [
        _array(data_type.field(index).type, *child) for index, child in enumerate(children)
    ]
    return pa.Array.from_buffers(data_type, length, arrow_buffers, children=child_arrays)
