"""Files that are searched by their own tags, so that a user's corrections count."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from hinshi.formats.roles import is_header
from hinshi.formats.table import is_own_output
from hinshi.io.files import InputFile
from hinshi.io.tables import read_sheets
from hinshi.streaming.options import TABLE_FORMATS
from hinshi.streaming.parts import TaggedSentences
from hinshi.streaming.readers.records import find_field

SENTENCES_IN_PART = 500


def read_own_tags(
    file: InputFile, format: str, field: str | None
) -> Iterator[TaggedSentences] | None:
    """None if the file has no tags."""
    is_table = format in TABLE_FORMATS
    if is_table and not _has_tagged_rows(file.preview(), format, field):
        return None
    # A table of texts does without these, which take a while to import.
    from hinshi.formats.columns import has_tags
    from hinshi.formats.tagged import READERS

    if format not in READERS:
        return None
    if not is_table:
        first_sentences = islice(READERS[format](file.preview()), SENTENCES_IN_PART)
        if not any(map(has_tags, first_sentences)):
            return None
    sentences = READERS[format](file)
    return map(TaggedSentences, iter(lambda: list(islice(sentences, SENTENCES_IN_PART)), []))


def _has_tagged_rows(file: InputFile, format: str, field: str | None) -> bool:
    """Whether it is a table of words and their tags, and not one of texts to tag."""

    def is_either_header(row: list[str]) -> bool:
        return bool(find_field(row, field or "text")) or is_header(row)

    def is_tagged(header: list[str]) -> bool:
        # Our own output may have kept a record's column "text", beside the one that it tagged.
        return not find_field(header, field or "text") or (not field and is_own_output(header))

    sheets = read_sheets(file, format, is_either_header)
    headers = [sheet.columns for sheet in sheets if sheet.columns]
    return bool(headers) and all(map(is_tagged, headers))
