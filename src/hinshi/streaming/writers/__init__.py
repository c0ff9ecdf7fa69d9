"""The writers, one for each output format. `base.Writer` is their interface."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, cast

from hinshi.streaming.options import Notes, Reading, Writing
from hinshi.streaming.writers.base import Writer

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

# The module and the class. Only the one in use is imported.
WRITERS = {
    "conllu": ("conllu", "ConlluWriter"),
    "vertical": ("vertical", "VerticalWriter"),
    "jsonl": ("jsonl", "JsonlWriter"),
    "parquet": ("parquet", "ParquetWriter"),
    **dict.fromkeys(("csv", "tsv"), ("table", "TableWriter")),
    **dict.fromkeys(("text", "tokens", "inline"), ("lines", "LineWriter")),
}


def writer_for(tagger: Tagger, reading: Reading, writing: Writing, notes: Notes) -> Writer:
    module, name = WRITERS[writing.format]
    writer_class = getattr(import_module(f"{__name__}.{module}"), name)
    return cast(Writer, writer_class(tagger, reading, writing, notes))
