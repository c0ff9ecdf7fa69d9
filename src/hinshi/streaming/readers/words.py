"""Files whose words come already cut: tokens, inline, vertical and CoNLL-U."""

from __future__ import annotations

from itertools import starmap

from hinshi.formats.words import WordReader
from hinshi.io.files import InputFile
from hinshi.streaming.parts import Block, Source


def read_words(file: InputFile, format: str, sentence_per_line: bool) -> Source:
    layout = None
    if format != "tokens":
        from hinshi.formats.layout import layout_of

        by_line = file.is_typed or (sentence_per_line and not file.is_regular)
        layout = layout_of(file, format, by_line)
    blocks = WordReader(format, layout, file.name).blocks(file.text())
    return Source(file.name, format, starmap(Block, blocks), format, layout)
