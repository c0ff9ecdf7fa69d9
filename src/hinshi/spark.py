"""Tagging a column of a Spark DataFrame. Each executor needs hinshi installed, and nothing else."""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import cast

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql.functions import col
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
from pyspark.sql.types import StructField, StructType

from hinshi.arrow import TAGS, TaggerOrPath, as_tagger, tag_array
from hinshi.arrow.source import in_parts
from hinshi.errors import HinshiError
from hinshi.tagger import Tagger


def tag_column(
    frame: DataFrame,
    column: str | Column = "text",
    into: str | None = None,
    *,
    model: TaggerOrPath = None,
    tagset: str | None = None,
    full: bool = False,
    sentence_per_line: bool = False,
) -> DataFrame:
    """The frame with one more column, which holds what `hinshi.arrow.tag_array` gives.

    It is called "tokens", or for arrays of words "tags", unless `into` names it. `model` is read
    on the driver and travels with the job.
    """
    tagger = as_tagger(model)
    column = col(column) if isinstance(column, str) else column
    # Whatever is wrong with the column's type or the options shows here, not on an executor.
    nothing = pa.chunked_array([], to_arrow_type(frame.select(column).schema[0].dataType))
    kind = tag_array(nothing, tagger, tagset=tagset, full=full).type
    into = into or ("tags" if kind == TAGS else "tokens")
    if into.lower() in map(str.lower, frame.columns):
        raise HinshiError(f"the column {into!r} is taken; name another with into=")
    # Spark broadcasts a large function by itself, and Spark Connect has no other way to.
    pickled = pickle.dumps(tagger)

    def tag_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        tagger = _unpickled(pickled)
        for batch in batches:
            for part in in_parts(batch):
                *others, source = part.columns
                tagged = tag_array(
                    source, tagger, tagset=tagset, full=full, sentence_per_line=sentence_per_line
                )
                yield from pa.table([*others, tagged], names=part.schema.names).to_batches()

    # mapInArrow looks columns up by name, which fails on a dot or on a name used twice.
    fields = [*frame.schema, StructField(into, from_arrow_type(kind))]
    numbered = StructType(
        [StructField(f"_{i}", f.dataType, f.nullable, f.metadata) for i, f in enumerate(fields)]
    )
    sent = frame.select("*", column).toDF(*numbered.names)
    return sent.mapInArrow(tag_batches, numbered).toDF(*frame.columns, into)


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Tagger:
    """A worker process outlives its task, and so keeps its model for the next."""
    return cast(Tagger, pickle.loads(pickled))
