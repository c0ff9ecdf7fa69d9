"""Reading the formats that are already tokenized: tokens, inline, vertical and CoNLL-U."""

from __future__ import annotations

from hinshi.formats.words import BlockReader
from hinshi.io.files import InputFile
from hinshi.streaming.parts import Source, TextBlock


def read_words(file: InputFile, format: str, sentence_per_line: bool) -> Source:
    """Open a tokenized file as blocks of whole sentences."""
    layout = None
    if format != "tokens":
        from hinshi.formats.layout import detect_layout

        is_interactive = file.is_terminal or (sentence_per_line and not file.is_regular)
        layout = detect_layout(file, format, first_line_only=is_interactive)
    reader = BlockReader(format, layout, file.name)
    blocks = (TextBlock(data, line) for data, line in reader.split(file.text()))
    return Source(file.name, format, blocks, block_format=format, layout=layout)
