"""Reading a file with its own tags, so that a search respects the user's corrections."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from hinshi.formats import Sentence
from hinshi.formats.columns import has_tags
from hinshi.formats.roles import is_tagged_header
from hinshi.formats.table import is_own_output
from hinshi.io.files import InputFile
from hinshi.io.tables import read_sheets
from hinshi.streaming.options import DEFAULT_FIELD, TABLE_FORMATS
from hinshi.streaming.parts import TaggedSentences
from hinshi.streaming.readers.records import find_field

SENTENCES_PER_PART = 500


def read_own_tags(
    file: InputFile, format: str, field: str | None
) -> Iterator[TaggedSentences] | None:
    """Return the file's tagged sentences in batches, or None if it has no tags."""
    is_table = format in TABLE_FORMATS
    if is_table and not _is_table_of_tagged_words(file.preview(), format, field):
        return None
    # The readers take a while to import, and a table of texts does not need them.
    from hinshi.formats.tagged import READERS

    if format not in READERS:
        return None
    read = READERS[format]
    if not is_table:
        first_sentences = islice(read(file.preview()), SENTENCES_PER_PART)
        if not any(map(has_tags, first_sentences)):
            return None
    return _batch_sentences(read(file))


def _batch_sentences(sentences: Iterator[Sentence]) -> Iterator[TaggedSentences]:
    while batch := list(islice(sentences, SENTENCES_PER_PART)):
        yield TaggedSentences(batch)


def _is_table_of_tagged_words(file: InputFile, format: str, field: str | None) -> bool:
    """Return whether every sheet holds words with their tags, rather than texts to tag."""

    def has_text_field(header: list[str]) -> bool:
        return find_field(header, field or DEFAULT_FIELD) is not None

    def is_tagged(header: list[str]) -> bool:
        # The output of `hinshi tag` may keep a record's column "text" beside the one it tagged.
        return not has_text_field(header) or (not field and is_own_output(header))

    sheets = read_sheets(file, format, lambda row: has_text_field(row) or is_tagged_header(row))
    headers = [sheet.columns for sheet in sheets if sheet.columns]
    return bool(headers) and all(map(is_tagged, headers))
