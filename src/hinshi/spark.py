"""Tagging a column of a Spark DataFrame. Each executor needs hinshi installed."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, cast
from uuid import uuid4

import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type

from hinshi.arrow import TAGS, tag_array
from hinshi.arrow.source import in_parts
from hinshi.errors import HinshiError
from hinshi.tagger import Tagger
from hinshi.tagger_cache import TaggerOrName, as_tagger
from hinshi.tokens import Effort, Tagset

BatchFunction = Callable[[Iterator[pa.Array]], Iterator[pa.Array]]

MAX_CACHED_TAGGERS = 4
# Older versions of Spark lack this setting.
AVOID_DOUBLE_EVALUATION = "spark.sql.optimizer.avoidDoubleFilterEval"


def tag_column(
    frame: DataFrame,
    column: str | Column = "text",
    into: str | None = None,
    *,
    model: TaggerOrName = None,
    effort: Effort | None = None,
    tagset: Tagset | None = None,
    full: bool = False,
    sentence_per_line: bool = False,
) -> DataFrame:
    """Return the frame with a new column, which holds what `hinshi.arrow.tag_array` returns.

    Args:
        frame: The DataFrame.
        column: The name of a column, or an expression. It holds strings or arrays of words.
        into: The name of the new column. The default is "tokens", or "tags" if it holds only tags.
            An existing column is replaced only if it is named here.
        model: A tagger, or a model's name or path. A file is read on the driver and sent with the
            job. A model that is given by name must be installed on each executor.
        effort, tagset, full, sentence_per_line: As for `tag_array`.
    """
    tagger = as_tagger(model, effort)
    options: dict[str, Any] = {
        "tagset": tagset,
        "full": full,
        "sentence_per_line": sentence_per_line,
    }
    # Tagging an empty column reports a wrong type or option here, and not on an executor.
    input_type = to_arrow_type(frame.select(column).schema[0].dataType)
    result_type = tag_array(pa.chunked_array([], input_type), tagger, **options).type
    into = into or _default_name(frame, result_type)
    if isinstance(column, str):
        column = functions.col(column)

    tag_batches = _batch_function(tagger, options)
    if hasattr(functions, "arrow_udf"):  # It is new in Spark 4.1.
        udf = functions.arrow_udf(tag_batches, from_arrow_type(result_type))
    else:
        # The text is sent as bytes, since pandas would fail on a string that is not valid UTF-8.
        has_words = pa.types.is_list(input_type)
        bytes_type = pa.list_(pa.binary()) if has_words else pa.binary()
        text_type = pa.list_(pa.string()) if has_words else pa.string()
        column = column.cast(from_arrow_type(bytes_type))
        tag_series = _pandas_function(tag_batches, bytes_type, text_type)
        udf = pandas_udf(tag_series, from_arrow_type(result_type))  # type: ignore[call-overload]

    # If the function directly follows a Parquet scan, Spark 4.3 copies the tokens into rows,
    # columns and rows again. A temporary column in between saves two of those copies. The next step
    # uses that column twice, which keeps Spark from optimizing it away.
    temporary = f"hinshi_{uuid4().hex}"
    frame = frame.withColumn(temporary, _optimizer_barrier(column, column))
    tagged = _evaluated_once(udf(temporary), temporary, frame)
    return frame.withColumn(into, tagged).drop(temporary)


def _default_name(frame: DataFrame, result_type: pa.DataType) -> str:
    name = "tags" if result_type == TAGS else "tokens"
    if name in map(str.lower, frame.columns):  # Spark ignores the case of names.
        raise HinshiError(f"the column {name!r} is taken; name another with into=")
    return name


def _batch_function(tagger: Tagger, options: dict[str, Any]) -> BatchFunction:
    """Return the function that the executors run on Arrow arrays."""
    # The model is part of the function, since Spark Connect has no broadcast variables.
    pickled = pickle.dumps(tagger)

    # Spark shows the function's name in query plans, and chooses how to call it by its annotations.
    def hinshi(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        worker_tagger = _cached_tagger(pickled)
        for batch in batches:
            for part in in_parts(batch):
                yield from tag_array(part, worker_tagger, **options).chunks

    return hinshi


def _pandas_function(
    tag_batches: BatchFunction, bytes_type: pa.DataType, text_type: pa.DataType
) -> Callable[[Iterator[pd.Series]], Iterator[pd.Series]]:
    """Wrap the function for older versions of Spark, which pass pandas series."""

    def hinshi_on_pandas(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        arrays = (pa.Array.from_pandas(batch, type=bytes_type).view(text_type) for batch in batches)
        for tagged in tag_batches(arrays):
            yield pd.Series(tagged.to_pylist(), dtype=object)

    return hinshi_on_pandas


@lru_cache(maxsize=MAX_CACHED_TAGGERS)
def _cached_tagger(pickled: bytes) -> Tagger:
    """Unpickle a tagger once in each worker process, which runs many tasks."""
    return cast(Tagger, pickle.loads(pickled))


def _optimizer_barrier(value: Column, source: str | Column) -> Column:
    """Wrap `value` in a condition on `source` that is always true, but that Spark thinks costly."""
    is_always_true = functions.hash(source).cast("string").rlike("")
    return functions.when(is_always_true, value)


def _evaluated_once(tagged: Column, source: str, frame: DataFrame) -> Column:
    """Wrap the tagged column so that Spark computes it only once. Its values do not change.

    Otherwise Spark would copy the function into any later filter on its result, and `explode` adds
    such a filter.
    """
    settings = frame.sparkSession.conf
    has_setting = settings.isModifiable(AVOID_DOUBLE_EVALUATION)
    if has_setting and settings.get(AVOID_DOUBLE_EVALUATION) == "true":
        return _optimizer_barrier(tagged, source)
    # Spark never copies a generator, but it runs one even when nothing uses the column.
    return functions.explode(functions.array(tagged))
