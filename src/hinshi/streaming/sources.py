"""Opening an input, whatever its format, as blocks of text or words, or as records."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from hinshi.io.decoding import decode, lines_of
from hinshi.io.files import STANDARD_STREAM, InputFile, Progress
from hinshi.streaming.blocks import Block, Cut, record_blocks, text_blocks
from hinshi.streaming.detection import detect_format, peek
from hinshi.streaming.options import MARKUP_FORMATS, RECORD_FORMATS, Input, Notes, Reading

if TYPE_CHECKING:
    from hinshi.streaming.parquet import ParquetTable
    from hinshi.streaming.records import Record, Records

RECORDS_TO_SURVEY = 1000  # Of a pipe. A file is surveyed whole.


class Source(NamedTuple):
    """An open input. It has `records`, or else `blocks`."""

    name: str
    format: str  # As the native converter knows it: markup is "text", and records are "jsonl".
    text: Iterator[str]
    layout: object = None
    is_typed: bool = False
    paragraphs: Iterator[Block] | None = None
    records: Records | None = None
    parquet: ParquetTable | None = None

    def blocks(self, cut: Cut) -> Iterator[Block]:
        if self.paragraphs:
            return self.paragraphs
        if self.format == "text":
            return text_blocks(self.text, cut, self.is_typed)
        return record_blocks(self.text, cut, self.format, self.name)


class Sources:
    """Some inputs, opened one at a time. `keeps_elements` asks for the tags of XML as marks."""

    def __init__(
        self,
        inputs: Sequence[Input],
        reading: Reading,
        notes: Notes,
        advance: Progress = None,
        keeps_elements: bool = False,
    ) -> None:
        self.inputs, self.reading, self.notes = inputs, reading, notes
        self._advance, self._keeps_elements = advance, keeps_elements
        self._surveyed_pipes: dict[int, Source] = {}

    def __iter__(self) -> Iterator[Source]:
        for index, input in enumerate(self.inputs):
            with ExitStack() as stack:
                source = self._surveyed_pipes.get(index)
                source = source or self._open(input, self.notes, self._advance)
                if source.parquet:
                    stack.callback(source.parquet.close)
                yield self.reading.watch(source) if self.reading.watch else source

    def survey(self) -> Iterator[tuple[Source, Iterator[Record]]]:
        """Each input with enough records to show its fields, which a table must name ahead."""
        for index, input in enumerate(self.inputs):
            if input.format is None:
                source, first = self._open(input, self.notes, self._advance), []
                if source.records and not source.parquet:
                    first = list(islice(filter(None, source.records), RECORDS_TO_SURVEY))
                    source = source._replace(records=chain(first, source.records))
                self._surveyed_pipes[index] = source
                yield source, iter(first)
            elif input.format in RECORD_FORMATS:
                source = self._open(input, Notes(), None)
                count = {"csv": 1, "tsv": 1, "parquet": 0}.get(input.format)
                yield source, islice(filter(None, source.records or ()), count)
                if source.parquet:
                    source.parquet.close()
            else:
                yield Source(input.name, "text", iter(())), iter(())

    def _open(self, input: Input, notes: Notes, advance: Progress) -> Source:
        name, format, reading = input.name, input.format, self.reading
        file = InputFile(input.path)
        file.progress = advance
        chunks = file.chunks()
        if format is None:
            format, chunks = detect_format(input.path, chunks, reading)
        text, field = decode(chunks, name, reading.encoding), reading.field or "text"
        if format in MARKUP_FORMATS:
            from hinshi.streaming.markup import markup_blocks

            blocks = markup_blocks(format, chunks, name, reading, notes, self._keeps_elements)
            return Source(name, "text", text, paragraphs=blocks)
        if format == "parquet":
            from hinshi.streaming.parquet import ParquetTable

            table = ParquetTable(input, chunks, field, notes, advance)
            return Source(name, "jsonl", text, records=table.records(), parquet=table)
        if format in ("json", "jsonl"):
            from hinshi.streaming.json_records import json_records

            return Source(name, "jsonl", text, records=json_records(text, name, field, notes))
        if format in RECORD_FORMATS:
            from hinshi.io.tables.delimited import read_delimited
            from hinshi.streaming.records import find_field, sheet_records

            def is_header(row: list[str]) -> bool:
                return find_field(row, field) is not None

            if format == "excel":
                from hinshi.io.tables.workbook import read_workbook

                sheets = read_workbook(chunks, name, is_header)
            else:
                text = decode(chunks, name, reading.encoding, keep_line_ends=True)
                sheets = iter([read_delimited(lines_of(text, name, True), name, is_header)])
            return Source(name, "jsonl", text, records=sheet_records(sheets, name, field, notes))
        is_typed = input.path == STANDARD_STREAM and sys.stdin.isatty()
        if format in ("text", "tokens"):
            return Source(name, format, text, is_typed=is_typed)
        by_line = is_typed or (reading.sentence_per_line and not input.files)
        return _tagged_source(name, format, text, by_line)


def _tagged_source(name: str, format: str, text: Iterator[str], by_line: bool) -> Source:
    """The file's layout is judged by a fixed stretch of it, however its bytes arrive."""
    from hinshi.formats.layout import HEAD_CHARACTERS, conll_format, layout_of

    end = r"\S[ \t]*\n[ \t]*\n" if format == "conllu" else r"\S.*\n" if by_line else None
    head, text = peek(text, "", end, HEAD_CHARACTERS)
    format = conll_format(head) if format == "conll" else format
    return Source(name, format, text, layout_of(format, head, name))
