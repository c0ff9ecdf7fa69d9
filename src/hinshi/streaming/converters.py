"""The native converter for a source, and its faults as the user sees them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hinshi import _native
from hinshi.errors import InputError
from hinshi.streaming.blocks import Block
from hinshi.streaming.options import Writing
from hinshi.streaming.sources import Source
from hinshi.tagger import Tagger


def converter_for(
    tagger: Tagger, source: Source, writing: Writing, sentence_per_line: bool
) -> _native.Converter:
    if source.format == "text":
        tagger.pipeline.require_segmenter()
    formats = _native.Format[source.format], _native.Format[writing.format]
    column = _native.Column[writing.tagset]
    return _native.Converter(
        tagger.pipeline.native, *formats, column, sentence_per_line, source.layout
    )


@contextmanager
def faults_in(source: Source, block: Block) -> Iterator[None]:
    try:
        yield
    except _native.FormatError as error:
        line, fault = error.args
        raise InputError(source.name, block.line + line, fault) from None
