"""The interface of all writers, and what those share whose tokens the native code writes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats.words import errors_located
from hinshi.streaming.options import RECORD_FORMATS, Notes, Reading, Writing
from hinshi.streaming.parts import Block, Part, Record, Records, Source, Value

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

Write = Callable[[bytes], object]
Finish = Callable[[], object]
Framed = tuple[bytes, Value, bytes]  # What goes before a record's tokens, its value, what follows.

SURVEYED_IN_PIPE = 1000  # Records. Those of a file are all surveyed.


class Writer(ABC):
    """Serves one output after another: `survey` if needed, `start`, the jobs, and `finish`."""

    needs_survey = False  # Whether it must know the inputs' fields before it writes anything.

    def __init__(self, tagger: Tagger, reading: Reading, writing: Writing, notes: Notes) -> None:
        self.tagger = tagger
        self.reading = reading
        self.writing = writing
        self.notes = notes
        self._converter: tuple[object, _native.Converter] | None = None

    def survey(self, sources: Iterable[Source]) -> None:  # noqa: B027
        """Looks through previews of the inputs."""

    def start(self, write: Write) -> None:
        self.write = write

    @abstractmethod
    def job(self, source: Source, part: Part) -> Callable[[], Finish]:
        """A job that tags the part on any thread. What it returns is called in order."""

    def finish(self) -> None:  # noqa: B027
        """Ends the output. It is not called after an error."""

    def converter(self, source: Source, target: str) -> _native.Converter:
        """Inputs that follow one another can mostly share one."""
        format = "jsonl" if source.format in RECORD_FORMATS else source.block_format
        key = format, target, source.layout
        if self._converter is None or self._converter[0] != key:
            if format == "text":
                self.tagger.pipeline.require_segmenter()
            converter = _native.Converter(
                self.tagger.pipeline.native,
                _native.Format[format],
                _native.Format[target],
                _native.Column[self.writing.tagset],
                self.reading.sentence_per_line,
                source.layout,
            )
            self._converter = key, converter
        return self._converter[1]


def surveyed_records(source: Source) -> Iterator[Records]:
    """Enough of a source to show all of its fields. Other sources than tables give none."""
    if source.format not in RECORD_FORMATS:
        return
    count = 0
    for records in cast("Iterator[Records]", source.parts):
        yield records
        count += len(records)
        has_header = source.format in ("csv", "tsv", "parquet")
        if has_header or (source.is_pipe and count >= SURVEYED_IN_PIPE):
            return


def late_field(source: Source, line: int | None, name: str) -> InputError:
    message = f"the field {name!r} comes too late for the table's header; pass a file, not a pipe"
    return InputError(source.name, line, message)


class NativeWriter(Writer):
    """Sentences are numbered through all its outputs."""

    def __init__(self, tagger: Tagger, reading: Reading, writing: Writing, notes: Notes) -> None:
        super().__init__(tagger, reading, writing, notes)
        self.sentence_count = 0

    def prefix(self, source: Source) -> bytes:
        """What starts each row or object that comes from no record."""
        return b""

    @abstractmethod
    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        """What goes before a record's tokens, and after them."""

    def put(self, source: Source, part: Part, output: _native.Output) -> None:
        self.write(self.numbered(output))

    def numbered(self, output: _native.Output) -> bytes:
        data = output.numbered(self.sentence_count + 1)
        self.sentence_count += output.sentence_numbers
        return data

    def job(self, source: Source, part: Part) -> Callable[[], Finish]:
        converter = self.converter(source, self.writing.format)
        if isinstance(part, Block):
            return partial(self._convert_block, converter, source, part, self.prefix(source))
        framed = [self._framed(source, record) for record in cast(Records, part)]
        if any(isinstance(value, str) for _, value, _ in framed):
            self.tagger.pipeline.require_segmenter()
        return partial(self.convert_records, converter, source, part, framed)

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[Framed]
    ) -> Finish:
        output, left_out = converter.convert_records(framed)

        def finish() -> None:
            self.put(source, part, output)
            self.note_wordless(source, left_out)

        return finish

    def note_wordless(self, source: Source, count: int) -> None:
        if count:
            self.notes[f"{source.name}: records with no words, which only --to jsonl keeps"] += (
                count
            )

    def _convert_block(
        self, converter: _native.Converter, source: Source, block: Block, prefix: bytes
    ) -> Finish:
        with errors_located(source.name, block.line):
            output = converter.convert(block.data, prefix, block.offset)
        return partial(self.put, source, block, output)

    def _framed(self, source: Source, record: Record) -> Framed:
        value = record.value(source.name)
        try:
            before, after = self.frame(source, record)
        except RecursionError:
            raise InputError(source.name, record.line, "the record is nested too deeply") from None
        return before, value, after
