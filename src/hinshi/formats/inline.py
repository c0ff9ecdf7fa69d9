"""Tagged sentences from lines of word/TAG."""

from __future__ import annotations

from collections.abc import Iterator
from sys import intern

from hinshi.formats.columns import Values, one_tag_sentence, place_tags
from hinshi.formats.layout import layout_of
from hinshi.formats.sentence import Sentence
from hinshi.formats.words import WordReader, sentence_slices
from hinshi.io.files import InputFile


def read(file: InputFile) -> Iterator[Sentence]:
    return place_tags(_sentences(file))


def _sentences(file: InputFile) -> Iterator[Sentence]:
    values = Values()
    for words in WordReader("inline", layout_of(file, "inline"), file.name).words(file.text()):
        forms = list(map(intern, words.forms))
        tags = [values[row[1:]] for row in words.rows]  # A row is the separator and the tag.
        for span in sentence_slices(words):
            yield one_tag_sentence(forms[span], tags[span], file.name, words.lines[span.start])
