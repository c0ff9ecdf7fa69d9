"""The interface of all writers, and the base class of those whose tokens the native code writes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats.words import locating_errors
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import RECORD_FORMATS, WriteOptions
from hinshi.streaming.parts import Part, Record, Records, Source, TextBlock, TextOrWords

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

Write = Callable[[bytes], object]
WriteResult = Callable[[], object]  # It writes the result of one job.
TagJob = Callable[[], WriteResult]
# A record as the native code takes it: the bytes before its tokens, its value, and the bytes after.
FramedRecord = tuple[bytes, TextOrWords, bytes]

# A pipe must be kept in memory while it is scanned for fields, so only this many records are.
MAX_SCANNED_PIPE_RECORDS = 1000


class Writer(ABC):
    """Tags parts and writes the results, to one output after another.

    For each output the calls are `scan` if it is needed, `start`, `make_job` for each part, and
    `finish`.
    """

    needs_scan = False  # Whether it must know all the inputs' fields before it writes anything.

    def __init__(
        self, tagger: Tagger, options: WriteOptions, notes: Notes, sentence_per_line: bool
    ) -> None:
        self.tagger = tagger
        self.options = options
        self.notes = notes
        self.sentence_per_line = sentence_per_line
        self._converter: _native.Converter | None = None
        self._converter_key: object = None

    def scan(self, sources: Iterable[Source]) -> None:  # noqa: B027
        """Find the output's columns from previews of the inputs."""

    def start(self, write: Write) -> None:
        """Begin a new output."""
        self.write = write

    @abstractmethod
    def make_job(self, source: Source, part: Part) -> TagJob:
        """Return a job that tags the part, and may run on any thread.

        The job returns a function that writes its result. Those are called in the parts' order.
        """

    def finish(self) -> None:  # noqa: B027
        """End the output. This is not called after an error."""

    def converter_for(self, source: Source, target_format: str) -> _native.Converter:
        """Return a native converter for the source. The last one is reused if it fits."""
        # To the native code, all records are alike.
        source_format = "jsonl" if source.format in RECORD_FORMATS else source.block_format
        key = (source_format, target_format, source.layout)
        if self._converter is None or key != self._converter_key:
            if source_format == "text":
                self.tagger.pipeline.require_segmenter()
            self._converter = _native.Converter(
                self.tagger.pipeline.native,
                source=_native.Format[source_format],
                target=_native.Format[target_format],
                column=_native.Column[self.options.tagset],
                sentence_per_line=self.sentence_per_line,
                layout=source.layout,
            )
            self._converter_key = key
        return self._converter


def records_to_scan(source: Source) -> Iterator[Records]:
    """Yield enough of a source's records to show all its fields, or none if it has no records."""
    if source.format not in RECORD_FORMATS:
        return
    has_one_header = source.format in ("csv", "tsv", "parquet")
    count = 0
    for records in cast("Iterator[Records]", source.parts):
        yield records
        count += len(records)
        if has_one_header or (source.is_pipe and count >= MAX_SCANNED_PIPE_RECORDS):
            return


def late_field_error(source: Source, line: int | None, name: str) -> InputError:
    """Return the error for a field that first appears after the scanned part of a pipe."""
    message = f"the field {name!r} comes too late for the table's header; pass a file, not a pipe"
    return InputError(source.name, line, message)


class NativeWriter(Writer):
    """A writer whose tokens the native code formats. It numbers sentences through all outputs."""

    sentence_count = 0

    def row_prefix(self, source: Source) -> bytes:
        """Return the start of each row or object, for input that has no records."""
        return b""

    @abstractmethod
    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        """Return what is written before a record's tokens, and what is written after them."""

    def write_output(self, source: Source, part: Part, output: _native.Output) -> None:
        """Write the converted part. This is called in order, on one thread at a time."""
        self.write(self.number_sentences(output))

    def number_sentences(self, output: _native.Output) -> bytes:
        """Fill in the sentence numbers, which are not known until the earlier parts are done."""
        data = output.numbered(self.sentence_count + 1)
        self.sentence_count += output.sentence_numbers
        return data

    def make_job(self, source: Source, part: Part) -> TagJob:
        converter = self.converter_for(source, self.options.format)
        if isinstance(part, TextBlock):
            return partial(self._convert_block, converter, source, part, self.row_prefix(source))
        framed = [self._frame(source, record) for record in cast(Records, part)]
        if any(isinstance(value, str) for _, value, _ in framed):
            self.tagger.pipeline.require_segmenter()
        return partial(self.convert_records, converter, source, part, framed)

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[FramedRecord]
    ) -> WriteResult:
        output, skipped_count = converter.convert_records(framed)

        def write_result() -> None:
            self.write_output(source, part, output)
            self.note_skipped_records(source, skipped_count)

        return write_result

    def note_skipped_records(self, source: Source, count: int) -> None:
        if count:
            message = f"{source.name}: records with no words, which --to jsonl would keep"
            self.notes.count(message, count)

    def _convert_block(
        self, converter: _native.Converter, source: Source, block: TextBlock, prefix: bytes
    ) -> WriteResult:
        with locating_errors(source.name, block.line):
            output = converter.convert(block.data, prefix, block.offset)
        return partial(self.write_output, source, block, output)

    def _frame(self, source: Source, record: Record) -> FramedRecord:
        value = record.value(source.name)
        try:
            before, after = self.frame_record(source, record)
        except RecursionError:
            raise InputError(source.name, record.line, "the record is nested too deeply") from None
        return before, value, after
