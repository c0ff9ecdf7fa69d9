"""Opening inputs as sources. Each format has a module, which is imported when it is needed."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from hinshi import _native
from hinshi.formats.detection import FIRST_LINE, FIRST_PARAGRAPH, detect_format
from hinshi.io.decoding import EncodingError
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import InputFile, Progress
from hinshi.streaming.inputs import Input, note_left_out
from hinshi.streaming.options import (
    DOCUMENT_FORMATS,
    RECORD_FORMATS,
    TAGGED_FORMATS,
    Notes,
    Reading,
)
from hinshi.streaming.parts import Part, Source
from hinshi.streaming.readers.text import read_text

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

MAX_OPEN_FILES = 100  # After a preview, any more are closed until their turn comes.
BINARY_FORMATS = ("excel", "parquet", "word")
PENN_ADVICE = "convert it to text or CoNLL-U first, or pass --from text to tag it as it stands"


class Reader:
    def __init__(
        self, tagger: Tagger, reading: Reading, notes: Notes, progress: Progress = None
    ) -> None:
        self.reading = reading
        self._tagger = tagger
        self._notes = notes
        self._progress = progress

    def sources(self, inputs: Sequence[Input], preview: bool = False) -> Iterator[Source]:
        """Use each before asking for the next. A file in a folder may be left out, with a note."""
        for index, input in enumerate(inputs):
            source = None if input.is_left_out else self._open_or_leave_out(input, preview)
            if source and preview:
                yield source
            elif source:
                with closing(input.file):
                    yield source
            if not source or (index >= MAX_OPEN_FILES and input.file.is_regular):
                input.file.close()

    def _open_or_leave_out(self, input: Input, preview: bool) -> Source | None:
        try:
            input.format = input.format or self._prepare(input)
            source = self._open(input, input.format, preview)
            if input.folder and (input.format in RECORD_FORMATS or not preview):
                # A missing column, or a damaged archive, shows when the first part is read.
                first = list(islice(source.parts, 1))
                source = source._replace(parts=chain(first, source.parts))
            return source
        except (FileTypeError, EncodingError) as error:
            if not input.folder:
                raise
            if isinstance(error, EncodingError):
                message = f"{error.fault} (line {error.line}); tag it by itself, with --encoding"
                error = EncodingError(error.source, None, message)
            note_left_out(error, self._notes)
            input.is_left_out = True
            return None

    def _prepare(self, input: Input) -> str:
        """Settles an input's encoding, and gives its format."""
        file = input.file
        format = "parquet" if input.parts else self.reading.format or self._detect(input)
        if format in ("html", "xml") and not (file.encoding and input.is_alone):
            from hinshi.streaming.readers.documents import declared_encoding

            file.encoding = declared_encoding(file, format) or file.encoding
        if input.folder and format not in BINARY_FORMATS:
            # Nothing of a file is written if it would then have to be left out.
            deque(file.preview().text(), maxlen=0)
        return format

    def _detect(self, input: Input) -> str:
        file, field = input.file, self.reading.field
        # A program that sends a line may be waiting for its answer.
        pipe_head = FIRST_LINE if field or self.reading.sentence_per_line else FIRST_PARAGRAPH
        format = detect_format(file, field or "text", pipe_head)
        # --field says that a file is a table. In a folder, it is only for those that are.
        named = format_of(file.path)
        if field and not input.folder and format not in RECORD_FORMATS:
            if named in ("csv", "tsv"):
                return named
            if named in (None, "text"):
                is_json = file.is_typed or file.start(4096, FIRST_LINE).lstrip()[:1] in b"{["
                return "json" if is_json else "csv"
        return format

    def _open(self, input: Input, format: str, preview: bool) -> Source:
        input.file.progress = self._progress
        file = input.file.preview() if preview else input.file
        notes = Notes() if preview else self._notes
        if self.reading.keeps_tags and format not in ("text", *DOCUMENT_FORMATS):
            from hinshi.streaming.readers.tagged import read_own_tags

            if own_tags := read_own_tags(file, format, self.reading.field):
                return Source(file.name, format, own_tags)
        if format == "penn":
            raise FileTypeError(file.name, None, f"this is a Penn Treebank file; {PENN_ADVICE}")
        if format == "tokens" or format in TAGGED_FORMATS:
            from hinshi.streaming.readers.words import read_words

            return read_words(file, format, self.reading.sentence_per_line)
        parts = self._parts(file, input, format, notes)
        return Source(file.name, format, parts, is_pipe=not input.paths)

    def _parts(self, file: InputFile, input: Input, format: str, notes: Notes) -> Iterator[Part]:
        field = self.reading.field or "text"
        if format == "text":
            return read_text(file, self._text_cutter.find_split)
        if format in DOCUMENT_FORMATS:
            from hinshi.streaming.readers.documents import read_document

            return read_document(file, format, self.reading, notes)
        if format == "parquet":
            from hinshi.streaming.readers.parquet import read_parquet

            return read_parquet(file, input.parts, field, notes)
        if format in ("json", "jsonl"):
            from hinshi.streaming.readers.json import read_json

            return read_json(file, format, field, notes)
        from hinshi.streaming.readers.table import read_table

        return read_table(file, format, field, notes)

    @cached_property
    def _text_cutter(self) -> _native.Converter:
        pipeline = self._tagger.pipeline
        pipeline.require_segmenter()
        text, column = _native.Format.text, _native.Column.upos
        return _native.Converter(
            pipeline.native, text, text, column, self.reading.sentence_per_line
        )
