"""Tagging inputs into one output, as a stream of blocks and records."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from hinshi import _native
from hinshi.io.files import Progress
from hinshi.ordered import Job, run_in_order
from hinshi.streaming.blocks import Block
from hinshi.streaming.converters import converter_for, faults_in
from hinshi.streaming.framing import SEPARATORS, Framed, Framing, SentenceIds, table_header
from hinshi.streaming.options import Input, Notes, Reading, Writing
from hinshi.streaming.records import batches_of, size_of
from hinshi.streaming.sources import Source, Sources

if TYPE_CHECKING:
    from hinshi.tagger import Tagger

Write = Callable[[bytes], object]
Finish = Callable[[], object]  # The rest of a job, which must be done in the input's order.


class Conversion:
    """Sentences are numbered through all its outputs. If `is_named`, each says where it is from."""

    def __init__(
        self,
        tagger: Tagger,
        reading: Reading,
        writing: Writing,
        notes: Notes,
        all_inputs: Sequence[Input],
        is_named: bool = False,
        advance: Progress = None,
    ) -> None:
        self.tagger, self.reading, self.writing, self.notes = tagger, reading, writing, notes
        self.is_named, self.advance = is_named, advance
        self._sentences = 0
        has_own_ids = any(input.format in ("conllu", "conll", None) for input in all_inputs)
        may_clash = has_own_ids and len(all_inputs) > 1 and writing.format == "conllu"
        self._ids = SentenceIds() if may_clash else None

    def write(self, inputs: Sequence[Input], write: Write) -> None:
        format = self.writing.format
        sources = Sources(inputs, self.reading, self.notes, self.advance, format == "vertical")
        if format == "parquet":
            from hinshi.streaming.parquet_output import write_parquet

            return write_parquet(self.tagger, sources, self.writing, self.is_named, write)
        columns: list[str] = []
        if format in SEPARATORS:
            columns = _other_fields(sources)
            write(table_header(format, columns, self.is_named))
        elif len(inputs) > 1 and format in ("text", "tokens", "inline"):
            note = f"{format} has no place for the files' names; -o FOLDER/ keeps them apart"
            self.notes[note] = 0
        jobs = (job for source in sources for job in self._jobs(source, columns, write))
        run_in_order(jobs, lambda finish: finish(), self.reading.threads)

    def _jobs(self, source: Source, columns: list[str], write: Write) -> Iterator[Job[Finish]]:
        framing = Framing(source.name, self.writing, self.is_named, columns, self.notes)
        converter = converter_for(self.tagger, source, self.writing, self.reading.sentence_per_line)
        is_first = True
        if source.paragraphs:
            from hinshi.streaming.markup.elements import Elements

            elements = Elements()

        def put(output: _native.Output, block: Block | None = None) -> None:
            nonlocal is_first
            data = output.numbered(self._sentences + 1)
            self._sentences += output.sentence_numbers
            if block and source.paragraphs and (block.marks or elements.are_open):
                data = elements.around(data, output, block.marks)
            if block and is_first and data.strip():
                data, is_first = framing.with_name(data), False
            write(self._ids.unique(data, source.name) if self._ids else data)

        def convert_block(block: Block) -> Finish:
            with faults_in(source, block):
                output = converter.convert(block.data, framing.prefix, block.offset)
            return partial(put, output, block)

        def convert_records(records: list[Framed]) -> Finish:
            if any(isinstance(value, str) for _, value, _ in records):
                self.tagger.pipeline.require_segmenter()
            return partial(put_records, *converter.convert_records(records))

        def put_records(output: _native.Output, left_out: int) -> None:
            put(output)
            if left_out:
                what = "records with no words, which only --to jsonl keeps"
                self.notes[f"{source.name}: {what}"] += left_out

        if framing.opening:
            yield lambda: partial(write, framing.opening), 1
        if source.records:
            for batch in batches_of(source.records):
                yield partial(convert_records, list(map(framing.frame, batch))), size_of(batch)
        else:
            for block in source.blocks(converter.cut):
                yield partial(convert_block, block), len(block.data)
        if framing.closing:
            yield lambda: partial(write, framing.closing), 1


def _other_fields(sources: Sources) -> list[str]:
    names: dict[str, None] = {}
    for source, records in sources.survey():
        if table := source.parquet:
            names |= {name: None for name in table.schema.names if name != table.key}
        for record in records:
            if not record.fields.keys() - {record.key} <= names.keys():
                names |= {name: None for name in record.fields if name != record.key}
    return list(names)
