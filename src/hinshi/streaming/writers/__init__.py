"""The writers, one for each output format. `base.Writer` is their interface."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hinshi.streaming.notes import Notes
from hinshi.streaming.options import ReadOptions, WriteOptions
from hinshi.streaming.writers.base import Writer

if TYPE_CHECKING:
    from hinshi.tagger import Tagger


def make_writer(
    tagger: Tagger, read_options: ReadOptions, options: WriteOptions, notes: Notes
) -> Writer:
    """Return the writer for `options.format`."""
    writer_class = _import_writer(options.format)
    return writer_class(tagger, options, notes, read_options.sentence_per_line)


def _import_writer(format: str) -> type[Writer]:
    """Import only the writer that is needed, which keeps the command's start-up short."""
    if format == "conllu":
        from hinshi.streaming.writers.conllu import ConlluWriter

        return ConlluWriter
    if format == "vertical":
        from hinshi.streaming.writers.vertical import VerticalWriter

        return VerticalWriter
    if format == "jsonl":
        from hinshi.streaming.writers.jsonl import JsonlWriter

        return JsonlWriter
    if format == "parquet":
        from hinshi.streaming.writers.parquet import ParquetWriter

        return ParquetWriter
    if format in ("csv", "tsv"):
        from hinshi.streaming.writers.table import TableWriter

        return TableWriter
    from hinshi.streaming.writers.lines import LineWriter

    return LineWriter
