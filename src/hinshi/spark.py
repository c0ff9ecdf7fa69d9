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

from hinshi.adapters import TaggerOrName, as_tagger
from hinshi.arrow import TAGS, tag_array
from hinshi.arrow.source import in_parts
from hinshi.errors import HinshiError
from hinshi.tagger import Tagger

AVOIDS_COPIES = "spark.sql.optimizer.avoidDoubleFilterEval"  # Older versions lack this setting.


def tag_column(
    frame: DataFrame,
    column: str | Column = "text",
    into: str | None = None,
    *,
    model: TaggerOrName = None,
    effort: str | None = None,
    tagset: str | None = None,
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
    # Whatever is wrong with the column's type or the options shows here, not on an executor.
    source = to_arrow_type(frame.select(column).schema[0].dataType)
    result = tag_array(pa.chunked_array([], source), tagger, **options).type
    if not into:
        into = "tags" if result == TAGS else "tokens"
        if into in map(str.lower, frame.columns):  # Only a column that is named gets replaced.
            raise HinshiError(f"the column {into!r} is taken; name another with into=")
    # Spark broadcasts a large function by itself, and Spark Connect has no other way to.
    pickled = pickle.dumps(tagger)

    def hinshi(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        tagger = _unpickled(pickled)
        for batch in batches:
            for part in in_parts(batch):
                yield from tag_array(part, tagger, **options).chunks

    def hinshi_on_pandas(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        for tagged in hinshi(pa.Array.from_pandas(batch, type=source) for batch in batches):
            yield pd.Series(tagged.to_pylist(), dtype=object)

    if hasattr(functions, "arrow_udf"):  # since Spark 4.1
        tag = functions.arrow_udf(hinshi, from_arrow_type(result))
    else:
        tag = pandas_udf(hinshi_on_pandas, from_arrow_type(result))  # type: ignore[call-overload]
    # Straight after a scan of Parquet, Spark 4.3 copies the tokens into rows, columns and rows
    # again. This step in between spares two copies. The next one uses its column twice, which keeps
    # Spark from merging them.
    text = f"hinshi_{uuid4().hex}"
    frame = frame.withColumn(text, _unchanged(column, column))
    return frame.withColumn(into, _evaluated_once(tag(text), text, frame)).drop(text)


def _unchanged(value: str | Column, source: str | Column) -> Column:
    """The value, under a test of `source` that always holds, and that Spark takes for costly."""
    value = functions.col(value) if isinstance(value, str) else value
    return functions.when(functions.hash(source).cast("string").rlike(""), value)


def _evaluated_once(tagged: Column, source: str, frame: DataFrame) -> Column:
    """Spark copies a Python function into any later filter on its result, and `explode` adds one.

    That would tag everything twice. Both of these wrappers prevent it, and change no value.
    """
    settings = frame.sparkSession.conf
    if settings.isModifiable(AVOIDS_COPIES) and settings.get(AVOIDS_COPIES) == "true":
        return _unchanged(tagged, source)
    # Nor does it copy a generator. But it runs one even when nothing uses the column.
    return functions.explode(functions.array(tagged))


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Tagger:
    """A worker process outlives its task, and so keeps its model for the next."""
    return cast(Tagger, pickle.loads(pickled))
