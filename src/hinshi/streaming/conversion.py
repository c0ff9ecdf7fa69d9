"""Tagging files from one format into another, as a stream of blocks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from hinshi import _native
from hinshi.corpus.names import format_of, guess_untagged_format
from hinshi.errors import InputError
from hinshi.files import STANDARD_STREAM, FilePath, read_text, source_name
from hinshi.ordered import Job, run_in_order
from hinshi.pipeline import Pipeline
from hinshi.streaming.blocks import Block, record_blocks, text_blocks
from hinshi.streaming.jsonl import RecordReader, dumps

FORMATS = ("text", "tokens", "conllu", "inline", "vertical", "jsonl")


class Options(NamedTuple):
    source_format: str | None  # None leaves it to each file.
    target_format: str
    tagset: str
    encoding: str | None
    sentence_per_line: bool
    field: str
    into: str
    threads: int


def tag_files(
    pipeline: Pipeline,
    paths: Sequence[FilePath],
    write: Callable[[bytes], object],
    options: Options,
    advance: Callable[[int], object] | None = None,
) -> list[str]:
    """Returns what the user should be told of. `advance` is given the stored bytes read."""
    inputs = [_Input(pipeline, path, options, named=len(paths) > 1) for path in paths]
    sentences = 0

    def use(result: _Result) -> None:
        nonlocal sentences
        file, output, counts = result
        file.counts += counts
        if output.sentence_numbers and file.heading:
            write(file.heading)
            file.heading = b""
        write(output.numbered(sentences + 1))
        sentences += output.sentence_numbers

    run_in_order(chain.from_iterable(file.jobs(advance) for file in inputs), use, options.threads)
    return [f"{file.source}: {note}" for file in inputs for note in file.notes()]


_Result = tuple["_Input", _native.Output, Counter[str]]


class _Input:
    def __init__(self, pipeline: Pipeline, path: FilePath, options: Options, named: bool) -> None:
        self.pipeline, self.path, self.options = pipeline, path, options
        self.source = source_name(path)
        self.heading = f"# newdoc id = {dumps(self.source)[1:-1]}\n".encode() if named else b""
        self.counts: Counter[str] = Counter()
        self._likelier_format: str | None = None

    def jobs(self, advance: Callable[[int], object] | None) -> Iterator[Job[_Result]]:
        options = self.options
        format, target = options.source_format, options.target_format
        if (format or format_of(self.path)) == "parquet":
            from hinshi.streaming.parquet import json_lines

            format, chunks = "jsonl", json_lines(self.path, options.field, advance)
        else:
            chunks = read_text(self.path, options.encoding, advance)
        head = next(chunks, "")
        format = format or self._default_format(head)
        if target == "parquet":  # It is made from jsonl output, whose fields must be known ahead.
            if format == "jsonl":
                fault = "its fields can go to --to parquet only if every input is Parquet"
                raise InputError(self.source, None, f"{fault}; use --to jsonl")
            target, self.heading = "jsonl", b""
        layout = None
        if format == "text":
            self.pipeline.require_segmenter()
        elif format in ("conllu", "inline", "vertical"):
            from hinshi.corpus.layout import HEAD_CHARACTERS, layout_of

            while len(head) < HEAD_CHARACTERS and (chunk := next(chunks, "")):
                head += chunk
            layout = layout_of(format, head, self.source)
        elif format == "jsonl":
            self.heading = b""  # Each record is a document.
        converter = _native.Converter(
            self.pipeline.native,
            _native.Format[format],
            _native.Format[target],
            _native.Column[options.tagset],
            options.sentence_per_line,
            layout,
        )
        if format == "text":
            blocks = text_blocks(chain([head], chunks), converter.cut)
        else:
            blocks = record_blocks(chain([head], chunks), converter.cut, format, self.source)
        convert = self._convert_records if format == "jsonl" else self._convert
        for block in blocks:
            yield partial(convert, converter, block), len(block.data)

    def notes(self) -> Iterator[str]:
        if format := self._likelier_format:
            yield f"was read as raw text, but looks like {format}; if it is, pass --from {format}"
        for what, count in self.counts.items():
            yield f"{what}: {count:,}"

    def _default_format(self, head: str) -> str:
        named = "text" if self.path == STANDARD_STREAM else format_of(self.path)
        guess = guess_untagged_format(head)
        if named == "text" != guess:
            self._likelier_format = guess
        return named or guess

    def _convert(self, converter: _native.Converter, block: Block) -> _Result:
        try:
            return self, converter.convert(block.data), Counter()
        except _native.FormatError as error:
            line, fault = error.args
            raise InputError(self.source, block.line + line, fault) from None

    def _convert_records(self, converter: _native.Converter, block: Block) -> _Result:
        options, counts = self.options, Counter[str]()
        reader = RecordReader(self.source, options.field, options.into, options.target_format)
        records = reader.read(block, counts)
        if any(isinstance(value, str) for _, value, _ in records):
            self.pipeline.require_segmenter()
        output, left_out = converter.convert_records(records)
        counts["records with no words, which only --to jsonl keeps"] += left_out
        return self, output, counts
