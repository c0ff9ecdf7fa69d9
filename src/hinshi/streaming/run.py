"""Tagging inputs into an output: open each once, read, tag, write."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import chain

from hinshi.errors import InputError
from hinshi.parallel import Job, run_in_order
from hinshi.streaming.inputs import EMPTY_FOLDER, Input
from hinshi.streaming.options import TAGGED_FORMATS
from hinshi.streaming.parts import Block, Part, Records, Source
from hinshi.streaming.readers import Reader
from hinshi.streaming.writers.base import Finish, Write, Writer

SAMPLE_CHARACTERS = 4000
SAMPLE_RECORDS = 100

OpenOutput = Callable[[], AbstractContextManager[Write]]
Inspect = Callable[[str, str], object]  # Gets an input's name, and the start of its text.


def run(
    reader: Reader,
    writer: Writer,
    plan: Iterable[tuple[Sequence[Input], OpenOutput]],
    inspect: Inspect | None = None,
) -> None:
    """Writes each list of inputs to its output. None is opened for inputs that are all left out."""
    folder = None
    has_written = False
    for inputs, open_output in plan:
        if writer.needs_survey:
            writer.survey(reader.sources(inputs, preview=True))
        sources = reader.sources(inputs)
        first = next(sources, None)
        if first is None:
            folder = inputs[0].folder
            continue
        with open_output() as write:
            writer.start(write)
            jobs = _jobs(chain([first], sources), writer, inspect)
            run_in_order(jobs, lambda finish: finish(), reader.reading.threads)
            writer.finish()
        has_written = True
    if not has_written:
        raise InputError(folder, None, EMPTY_FOLDER)


def _jobs(
    sources: Iterable[Source], writer: Writer, inspect: Inspect | None
) -> Iterator[Job[Finish]]:
    for source in sources:
        parts = _inspected(source, inspect) if inspect else source.parts
        for part in parts:
            yield writer.job(source, part), part.size


def _inspected(source: Source, inspect: Inspect) -> Iterator[Part]:
    sample = ""
    for part in source.parts:
        sample += _text_of(source, part)[: SAMPLE_CHARACTERS - len(sample)]
        yield part
        if len(sample) == SAMPLE_CHARACTERS:
            break
    if sample:
        inspect(source.name, sample)
    yield from source.parts


def _text_of(source: Source, part: Part) -> str:
    """The start of what the model is given in a part."""
    if isinstance(part, Records):
        values = part.first_values(SAMPLE_RECORDS)
        texts = (" ".join(map(str, each)) if isinstance(each, list) else each for each in values)
        return "".join(f"{text[:SAMPLE_CHARACTERS]} " for text in texts if isinstance(text, str))
    if not isinstance(part, Block):
        return ""
    if source.block_format not in TAGGED_FORMATS:
        return part.data[: 4 * SAMPLE_CHARACTERS].decode(errors="ignore") + " "
    from hinshi.formats.words import WordReader

    reader = WordReader(source.block_format, source.layout, source.name)
    return " ".join([*reader.read(part.data, part.line).forms, ""])
