"""Opening inputs as sources. Each format has a module, which is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from hinshi import _native
from hinshi.formats.detection import FIRST_LINE, FIRST_PARAGRAPH, HEAD_BYTES, detect_format
from hinshi.io.byte_stream import Progress
from hinshi.io.decoding import EncodingError
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import InputFile
from hinshi.streaming.inputs import Input, note_left_out
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import (
    DEFAULT_FIELD,
    DOCUMENT_FORMATS,
    RECORD_FORMATS,
    RETAGGED_FORMATS,
    ReadOptions,
)
from hinshi.streaming.parts import Part, Source
from hinshi.streaming.readers.text import read_raw_text

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

MAX_OPEN_FILES = 100  # After their previews, any more files are closed until their turn comes.
BINARY_FORMATS = ("excel", "parquet", "word")
PENN_ADVICE = "convert it to text or CoNLL-U first, or pass --from text to tag it as it is"


class InputReader:
    """Detects the format of each input, and opens it with that format's reader."""

    def __init__(
        self, tagger: Tagger, options: ReadOptions, notes: Notes, progress: Progress = None
    ) -> None:
        self.options = options
        self._tagger = tagger
        self._notes = notes
        self._progress = progress

    def sources(self, inputs: Sequence[Input], preview: bool = False) -> Iterator[Source]:
        """Yield a source for each input. Finish with each one before asking for the next.

        A file in a folder that cannot be read is left out, with a note. With `preview`, the inputs
        are not consumed, and can be read again.
        """
        for index, input in enumerate(inputs):
            source = None if input.is_left_out else self._open_or_leave_out(input, preview)
            if source is None:
                input.file.close()
            elif preview:
                yield source
                if index >= MAX_OPEN_FILES and input.file.is_regular:
                    input.file.close()
            else:
                with closing(input.file):
                    yield source

    def _open_or_leave_out(self, input: Input, preview: bool) -> Source | None:
        try:
            input.format = input.format or self._prepare(input)
            source = self._open(input, input.format, preview)
            if input.folder and (input.format in RECORD_FORMATS or not preview):
                # A missing column or a damaged archive shows when the first part is read.
                first_parts = list(islice(source.parts, 1))
                source = source._replace(parts=chain(first_parts, source.parts))
            return source
        except (FileTypeError, EncodingError) as error:
            if not input.folder:
                raise
            reason = error.fault
            if isinstance(error, EncodingError):
                reason += f" (line {error.line}); tag it by itself, with --encoding"
            note_left_out(error.source, reason, self._notes)
            input.is_left_out = True
            return None

    def _prepare(self, input: Input) -> str:
        """Set an input's encoding, check it if it is in a folder, and return its format."""
        file = input.file
        if input.parquet_parts:
            return "parquet"
        format = self.options.format or self._detect_format(input)
        # --encoding overrides a declaration only if it was given for this very file.
        has_explicit_encoding = file.encoding and input.is_only_input
        if format in ("html", "xml") and not has_explicit_encoding:
            from hinshi.streaming.readers.documents import declared_encoding

            file.encoding = declared_encoding(file, format) or file.encoding
        if input.folder:
            _check_whole_file(file, format)
        return format

    def _detect_format(self, input: Input) -> str:
        file = input.file
        field = self.options.field
        # A program that sends a line may be waiting for its answer.
        pipe_head = FIRST_LINE if field or self.options.sentence_per_line else FIRST_PARAGRAPH
        format = detect_format(file, field or DEFAULT_FIELD, pipe_head)
        # --field says that a file has records. In a folder, it only applies to those that do.
        if field and not input.folder and format not in RECORD_FORMATS:
            return _guess_record_format(file) or format
        return format

    def _open(self, input: Input, format: str, preview: bool) -> Source:
        input.file.progress = self._progress
        file = input.file.preview() if preview else input.file
        if self.options.keep_tags and format not in ("text", *DOCUMENT_FORMATS):
            from hinshi.streaming.readers.tagged import read_own_tags

            tagged_parts = read_own_tags(file, format, self.options.field)
            if tagged_parts is not None:
                return Source(file.name, format, tagged_parts)
        if format == "penn":
            raise FileTypeError(file.name, None, f"this is a Penn Treebank file; {PENN_ADVICE}")
        if format == "tokens" or format in RETAGGED_FORMATS:
            from hinshi.streaming.readers.words import read_words

            return read_words(file, format, self.options.sentence_per_line)
        notes = Notes() if preview else self._notes  # Otherwise a preview would double the counts.
        parts = self._read_parts(file, input, format, notes)
        return Source(file.name, format, parts, is_pipe=not input.paths)

    def _read_parts(
        self, file: InputFile, input: Input, format: str, notes: Notes
    ) -> Iterator[Part]:
        field = self.options.field or DEFAULT_FIELD
        if format == "text":
            return read_raw_text(file, self._text_splitter.find_split)
        if format in DOCUMENT_FORMATS:
            from hinshi.streaming.readers.documents import read_document

            return read_document(file, format, self.options, notes)
        if format == "parquet":
            from hinshi.streaming.readers.parquet import read_parquet

            return read_parquet(file, input.parquet_parts, field, notes)
        if format in ("json", "jsonl"):
            from hinshi.streaming.readers.json import read_json

            return read_json(file, format, field, notes)
        from hinshi.streaming.readers.table import read_table_records

        return read_table_records(file, format, field, notes)

    @cached_property
    def _text_splitter(self) -> _native.Converter:
        """A converter that is only used to find where raw text can be split into blocks."""
        pipeline = self._tagger.pipeline
        pipeline.require_segmenter()
        return _native.Converter(
            pipeline.native,
            source=_native.Format.text,
            target=_native.Format.text,
            column=_native.Column.upos,
            sentence_per_line=self.options.sentence_per_line,
        )


def _check_whole_file(file: InputFile, format: str) -> None:
    """Look for errors in advance, so that no part is written of a file that must be left out."""
    if format == "xml":
        from hinshi.streaming.readers.xml import check_xml

        check_xml(file)
    elif format not in BINARY_FORMATS:
        for _ in file.preview().text():  # This raises an error if the encoding is wrong.
            pass


def _guess_record_format(file: InputFile) -> str | None:
    """Return the format of a file that must have records, unless its extension rules that out."""
    by_extension = format_of(file.path)
    if by_extension in ("csv", "tsv"):
        return by_extension
    if by_extension not in (None, "text"):
        return None
    if file.is_terminal:
        return "json"
    start = file.start(HEAD_BYTES, end=FIRST_LINE).lstrip()
    return "json" if not start or start.startswith((b"{", b"[")) else "csv"
