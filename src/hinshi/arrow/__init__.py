"""Tagging Arrow columns from buffers to buffers, for pandas, Polars, Parquet and Spark."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, get_type_hints

import pyarrow as pa

from hinshi import _native
from hinshi.arrow.source import holds_words, sources
from hinshi.errors import HinshiError
from hinshi.ordered import Job, run_in_order
from hinshi.tagger import Tagger, load
from hinshi.tokens import Token

NUMBER_TYPES = {float: pa.float32(), int: pa.int32()}
TOKEN = pa.struct(
    (name, NUMBER_TYPES.get(kind, pa.string()))
    for name, kind in {**get_type_hints(Token), "sentence": int}.items()
)
TOKENS = pa.list_(TOKEN)
TAGS = pa.list_(pa.string())
SENTENCES = pa.schema([("text", pa.string()), ("tokens", TOKENS)])

TaggerOrPath = Tagger | str | os.PathLike[str] | None


class LongRowError(HinshiError):
    """A row is over the limit. `row` counts from 0."""

    fault = f"longer than the limit of {_native.LONGEST_ARROW_ROW // 10**6} MB; split it"

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row

    def __str__(self) -> str:
        return f"the row at index {self.row} is {self.fault}"


def tag_array(
    column: Any,
    model: TaggerOrPath = None,
    *,
    tagset: str | None = None,
    full: bool = False,
    sentence_per_line: bool = False,
    threads: int = 1,
) -> pa.ChunkedArray:
    """For each text, its `TOKENS`; for each list of words, its `TAGS`, or `TOKENS` if `full`.

    `column` is an Arrow array, chunked or not, a pandas or Polars series, or a list. A null row or
    word gives a null. The result is chunked, so that no size can overflow its offsets.
    """
    if not hasattr(threads, "__index__") or threads < 1:
        raise HinshiError(f"threads must be a whole number from 1 up, not {threads!r}")
    column, tagger = _as_arrow(column), as_tagger(model)
    tagger.tags(tagset)  # Refuses a tag set that the model lacks.
    tag_column = _native.Column[(tagset or tagger.tagsets[0]).lower()]
    has_words = holds_words(column.type)
    if not has_words:
        tagger.pipeline.require_segmenter()
    kind = TAGS if has_words and not full else TOKENS

    def tag(source: _native.ArrowSource, begin: int, end: int) -> pa.Array:
        if kind is TAGS:
            return _array(kind, *source.tags(tagger.engine, begin, end, tag_column))
        native = tagger.pipeline.native
        return _array(kind, *source.tokens(native, begin, end, bool(sentence_per_line)))

    chunks: list[pa.Array] = []
    run_in_order(_jobs(column, tag), chunks.append, threads)
    return pa.chunked_array(chunks, kind)


def sentence_table(converter: _native.Converter, block: bytes) -> pa.RecordBatch:
    """A row of `SENTENCES` for each sentence in a block of the converter's input."""
    texts, tokens = _native.sentence_columns(converter, block)
    return pa.record_batch([_array(pa.string(), *texts), _array(TOKENS, *tokens)], SENTENCES)


def as_tagger(model: TaggerOrPath) -> Tagger:
    """The tagger itself, the one in a model file, or for None the bundled one, loaded once."""
    if model is None:
        return _bundled()
    if not isinstance(model, Tagger | str | os.PathLike):
        raise TypeError(f"model must be a Tagger or a path, not {type(model).__name__}")
    return model if isinstance(model, Tagger) else load(model)


@cache
def _bundled() -> Tagger:
    return load()


def _as_arrow(column: Any) -> pa.ChunkedArray:
    if isinstance(column, str | bytes) or hasattr(column, "columns"):
        raise TypeError(f"expected one column, such as frame['text'], not {type(column).__name__}")
    if not isinstance(column, pa.Array | pa.ChunkedArray):
        is_stream = hasattr(column, "__arrow_c_stream__")
        column = pa.chunked_array(column) if is_stream else pa.array(column, from_pandas=True)
    return pa.chunked_array([column]) if isinstance(column, pa.Array) else column


def _jobs(
    column: pa.ChunkedArray, tag: Callable[[_native.ArrowSource, int, int], pa.Array]
) -> Iterator[Job[pa.Array]]:
    rows_before = 0
    for source, rows in sources(column):
        begin = 0
        while begin < rows:
            if (end := source.cut(begin)) == begin:
                raise LongRowError(rows_before + begin)
            yield partial(tag, source, begin, end), end - begin
            begin = end
        rows_before += rows


def _array(
    kind: pa.DataType, length: int, buffers: tuple[bytes | None, ...], children: tuple[Any, ...]
) -> pa.Array:
    return pa.Array.from_buffers(
        kind,
        length,
        [None if data is None else pa.py_buffer(data) for data in buffers],
        children=[_array(kind.field(index).type, *child) for index, child in enumerate(children)],
    )
