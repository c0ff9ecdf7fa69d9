"""Reading tagged sentences from lines of word/TAG items."""

from __future__ import annotations

from collections.abc import Iterator
from sys import intern

from hinshi.formats.columns import CellValues, assign_tagset, single_tag_sentence
from hinshi.formats.layout import detect_layout
from hinshi.formats.sentence import Sentence
from hinshi.formats.words import BlockReader
from hinshi.io.files import InputFile


def read(file: InputFile) -> Iterator[Sentence]:
    """Yield the sentences of an inline file."""
    return assign_tagset(_read_sentences(file))


def _read_sentences(file: InputFile) -> Iterator[Sentence]:
    values = CellValues()
    reader = BlockReader("inline", detect_layout(file, "inline"), file.name)
    for block in reader.parse_all(file.text()):
        forms = list(map(intern, block.forms))
        tags = [values[row[1:]] for row in block.rows]  # A row is the separator and the tag.
        for span in block.sentence_slices():
            line = block.line_numbers[span.start]
            yield single_tag_sentence(forms[span], tags[span], file.name, line)
