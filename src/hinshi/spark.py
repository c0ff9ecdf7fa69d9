"""Tagging a column of a Spark DataFrame. Each executor needs hinshi installed."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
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
    """`frame.withColumn(into, ...)`, with what `hinshi.arrow.tag_array` gives for `column`.

    `into` defaults to "tokens", or for arrays of words "tags". A model file is read on the driver
    and travels with the job. A model that is given by name must be installed on each executor.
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
    if not into:
        into = "tags" if result_type == TAGS else "tokens"
        if into in map(str.lower, frame.columns):  # Only `into=` may replace a column.
            raise HinshiError(f"the column {into!r} is taken; name another with into=")
    # The model is part of the function, since Spark Connect has no broadcast variables.
    pickled = pickle.dumps(tagger)

    def hinshi(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        tagger = _cached_tagger(pickled)
        for batch in batches:
            for part in in_parts(batch):
                yield from tag_array(part, tagger, **options).chunks

    def hinshi_on_pandas(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        arrays = (pa.Array.from_pandas(batch, type=bytes_type).view(text_type) for batch in batches)
        for tagged in hinshi(arrays):
            yield pd.Series(tagged.to_pylist(), dtype=object)

    if isinstance(column, str):
        column = functions.col(column)
    if hasattr(functions, "arrow_udf"):  # since Spark 4.1
        tag = functions.arrow_udf(hinshi, from_arrow_type(result_type))
    else:
        # The text travels as bytes, since pandas would fail on a string that is not UTF-8.
        has_words = pa.types.is_list(input_type)
        bytes_type = pa.list_(pa.binary()) if has_words else pa.binary()
        text_type = pa.list_(pa.string()) if has_words else pa.string()
        column = column.cast(from_arrow_type(bytes_type))
        tag = pandas_udf(hinshi_on_pandas, from_arrow_type(result_type))  # type: ignore[call-overload]
    # If the function directly follows a Parquet scan, Spark 4.3 copies the tokens into rows,
    # columns and rows again. A temporary column in between saves two of those copies. The next step
    # uses that column twice, which keeps Spark from optimising it away.
    temporary = f"hinshi_{uuid4().hex}"
    frame = frame.withColumn(temporary, _optimiser_barrier(column, column))
    return frame.withColumn(into, _evaluated_once(tag(temporary), temporary, frame)).drop(temporary)


def _optimiser_barrier(value: Column, source: str | Column) -> Column:
    """`value`, under a condition on `source` that is always true, but that Spark thinks costly."""
    return functions.when(functions.hash(source).cast("string").rlike(""), value)


def _evaluated_once(tagged: Column, source: str, frame: DataFrame) -> Column:
    """Spark copies a Python function into any later filter on its result, and `explode` adds one.

    That would tag everything twice. Both of these wrappers prevent it, and change no value.
    """
    settings = frame.sparkSession.conf
    if (
        settings.isModifiable(AVOID_DOUBLE_EVALUATION)
        and settings.get(AVOID_DOUBLE_EVALUATION) == "true"
    ):
        return _optimiser_barrier(tagged, source)
    # Spark never copies a generator, but it runs one even when nothing uses the column.
    return functions.explode(functions.array(tagged))


@lru_cache(maxsize=4)
def _cached_tagger(pickled: bytes) -> Tagger:
    """A worker process outlives its task, and so keeps its model for the next."""
    return cast(Tagger, pickle.loads(pickled))
