"""The main loop: open each input once, read it, tag its parts on threads, and write the results."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.words import BlockReader
from hinshi.parallel import Job, run_in_order
from hinshi.streaming.inputs import EMPTY_FOLDER, Input
from hinshi.streaming.options import RETAGGED_FORMATS
from hinshi.streaming.parts import Part, Records, Source, TextBlock
from hinshi.streaming.readers import InputReader
from hinshi.streaming.writers.base import Write, Writer, WriteResult

SAMPLE_CHARACTERS = 4000
SAMPLE_RECORDS = 100
MAX_BYTES_PER_CHARACTER = 4

InspectSample = Callable[[str, str], object]  # It takes an input's name and the start of its text.


class Destination(NamedTuple):
    """An output, with the inputs that are written to it."""

    inputs: Sequence[Input]
    open: Callable[[], AbstractContextManager[Write]]


def tag_inputs(
    reader: InputReader,
    writer: Writer,
    destinations: Iterable[Destination],
    inspect_sample: InspectSample | None = None,
) -> None:
    """Tag the inputs of each destination. An output is not opened if they are all left out."""
    folder = None
    has_written = False
    for destination in destinations:
        if writer.needs_scan:
            writer.scan(reader.sources(destination.inputs, preview=True))
        sources = reader.sources(destination.inputs)
        first_source = next(sources, None)
        if first_source is None:
            folder = destination.inputs[0].folder
            continue
        with destination.open() as write:
            writer.start(write)
            jobs = _make_jobs(chain([first_source], sources), writer, inspect_sample)
            run_in_order(jobs, lambda write_result: write_result(), reader.options.threads)
            writer.finish()
        has_written = True
    if not has_written:
        raise InputError(folder, None, EMPTY_FOLDER)


def _make_jobs(
    sources: Iterable[Source], writer: Writer, inspect_sample: InspectSample | None
) -> Iterator[Job[WriteResult]]:
    for source in sources:
        parts = _sampled_parts(source, inspect_sample) if inspect_sample else source.parts
        for part in parts:
            yield writer.make_job(source, part), part.size


def _sampled_parts(source: Source, inspect_sample: InspectSample) -> Iterator[Part]:
    """Yield the source's parts, and pass the start of its text to `inspect_sample` on the way."""
    sample = ""
    for part in source.parts:
        sample += _sample_text(source, part)[: SAMPLE_CHARACTERS - len(sample)]
        yield part
        if len(sample) == SAMPLE_CHARACTERS:
            break
    if sample:
        inspect_sample(source.name, sample)
    yield from source.parts


def _sample_text(source: Source, part: Part) -> str:
    """Return the start of the text that the model will see in a part, with a space at its end."""
    if isinstance(part, Records):
        sample = ""
        for value in part.first_values(SAMPLE_RECORDS):
            text = " ".join(map(str, value)) if isinstance(value, list) else value
            if isinstance(text, str):
                sample += text[:SAMPLE_CHARACTERS] + " "
        return sample
    if not isinstance(part, TextBlock):
        return ""
    if source.block_format in RETAGGED_FORMATS:
        reader = BlockReader(source.block_format, source.layout, source.name)
        return "".join(f"{form} " for form in reader.parse(part.data, part.line).forms)
    start = part.data[: MAX_BYTES_PER_CHARACTER * SAMPLE_CHARACTERS]
    return start.decode(errors="ignore") + " "
