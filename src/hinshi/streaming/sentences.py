"""The tagged sentences of any input, as lists of `Token`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice, tee
from typing import TYPE_CHECKING, NamedTuple, cast

from hinshi.io.decoding import lines_of
from hinshi.ordered import Job
from hinshi.streaming.blocks import Block
from hinshi.streaming.converters import converter_for, faults_in
from hinshi.streaming.inputs import gives_tagged_rows
from hinshi.streaming.options import Input, Notes, Reading, Writing
from hinshi.streaming.records import Record, batches_of, size_of
from hinshi.streaming.sources import Source, Sources
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.formats import Sentence
    from hinshi.tagger import Tagger

SENTENCES_IN_BATCH = 500


class Batch(NamedTuple):
    source: str
    sentences: list[list[Token]]
    has_own_tags: bool = False  # Whether the tags are the file's, not the model's.


def tagging_jobs(
    tagger: Tagger, inputs: Sequence[Input], reading: Reading, notes: Notes
) -> Iterator[Job[Batch]]:
    """For `run_in_order`. A batch may be empty."""
    for input in inputs:
        if gives_tagged_rows(input, reading):
            from hinshi.formats.tagged import read

            yield from _with_own_tags(input.name, read(input.path, "table", reading.encoding))
            continue
        for source in Sources([input], reading, notes):
            has_tags = False
            if reading.keeps_tags and source.format in ("conllu", "vertical", "inline"):
                has_tags, source = _has_tags(source)
            if has_tags:
                yield from _with_own_tags(source.name, _read_tags(source))
            elif source.records:
                for records in batches_of(source.records):
                    job = partial(_tag_records, tagger, source, records, reading.sentence_per_line)
                    yield job, size_of(records)
            else:
                yield from _block_jobs(tagger, source, reading.sentence_per_line)


def _with_own_tags(name: str, sentences: Iterable[Sentence]) -> Iterator[Job[Batch]]:
    tokens = map(_tokens_of, sentences)
    while some := list(islice(tokens, SENTENCES_IN_BATCH)):
        yield partial(Batch, name, some, has_own_tags=True), len(some)


def _tag_records(tagger: Tagger, source: Source, records: list[Record], by_line: bool) -> Batch:
    values = [record.value(source.name) for record in records]
    sentences: list[list[Token]] = []
    for is_text, run in groupby(filter(None, values), lambda value: isinstance(value, str)):
        if is_text:
            sentences += chain(*tagger.tag_texts(cast("Iterable[str]", run), 1, by_line))
        else:
            sentences += map(tagger.pipeline.tag_words, run)
    return Batch(source.name, sentences)


def _block_jobs(tagger: Tagger, source: Source, by_line: bool) -> Iterator[Job[Batch]]:
    converter = converter_for(tagger, source, Writing("jsonl", tagger.tagsets[0]), by_line)

    def tag(block: Block) -> Batch:
        with faults_in(source, block):
            sentences = tagger.pipeline.tag_block(converter, block.data)
        return Batch(source.name, list(filter(None, sentences)))

    return ((partial(tag, block), len(block.data)) for block in source.blocks(converter.cut))


def _has_tags(source: Source) -> tuple[bool, Source]:
    """Judged by its first sentences. Also gives the source with those put back."""
    from hinshi.formats.columns import has_tags

    sample, whole = tee(source.text)
    first = islice(_read_tags(source._replace(text=sample)), SENTENCES_IN_BATCH)
    return any(map(has_tags, first)), source._replace(text=whole)


def _read_tags(source: Source) -> Iterable[Sentence]:
    from hinshi.formats.tagged import READERS

    return READERS[source.format](lines_of(source.text, source.name), source.name)


def _tokens_of(sentence: Sentence) -> list[Token]:
    """Offsets are into the words, joined by a space wherever the file does not deny one."""
    tokens, start, absent = [], 0, [None] * len(sentence.forms)
    columns = sentence.upos, sentence.xpos, sentence.lemmas or absent, sentence.feats or absent
    spaces = sentence.space_after or [True] * len(absent)
    for form, upos, xpos, lemma, feats, space in zip(sentence.forms, *columns, spaces, strict=True):
        end = start + len(form)
        tokens.append(Token(form, upos, xpos, lemma, 1.0, start, end, feats))
        start = end + space
    return tokens
