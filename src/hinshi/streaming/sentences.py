"""The tagged sentences of any input, as lists of `Token`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from typing import TYPE_CHECKING, NamedTuple

from hinshi.files import lines_of
from hinshi.streaming.converters import converter_for, faults_in
from hinshi.streaming.inputs import gives_tagged_rows
from hinshi.streaming.options import Input, Notes, Reading, Writing
from hinshi.streaming.records import batches_of
from hinshi.streaming.sources import Source, Sources
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.corpus import Sentence
    from hinshi.tagger import Tagger

SENTENCES_IN_BATCH = 500


class Batch(NamedTuple):
    source: str
    sentences: list[list[Token]]
    has_own_tags: bool = False  # Whether the tags are the file's, not the model's.


def tagged_sentences(
    tagger: Tagger, inputs: Sequence[Input], reading: Reading, notes: Notes
) -> Iterator[Batch]:
    for input in inputs:
        if gives_tagged_rows(input, reading):
            from hinshi.corpus.tagged import read

            yield from _with_own_tags(input.name, read(input.path, "table", reading.encoding))
            continue
        for source in Sources([input], reading, notes):
            has_tags = False
            if reading.keeps_tags and source.format in ("conllu", "vertical", "inline"):
                has_tags, source = _has_tags(source)
            if has_tags:
                yield from _with_own_tags(source.name, _read_tags(source))
            else:
                for some in _tagged(tagger, source, reading.sentence_per_line):
                    if some := list(filter(None, some)):
                        yield Batch(source.name, some)


def _with_own_tags(name: str, sentences: Iterable[Sentence]) -> Iterator[Batch]:
    tokens = map(_tokens_of, sentences)
    while some := list(islice(tokens, SENTENCES_IN_BATCH)):
        yield Batch(name, some, has_own_tags=True)


def _tagged(tagger: Tagger, source: Source, by_line: bool) -> Iterator[list[list[Token]]]:
    if source.records:
        for batch in batches_of(source.records):
            sentences: list[list[Token]] = []
            for value in (record.value(source.name) for record in batch):
                if isinstance(value, str):
                    sentences += tagger.tag_text(value, by_line)
                elif value:
                    sentences.append(tagger.pipeline.tag_words(value))
            yield sentences
        return
    converter = converter_for(tagger, source, Writing("jsonl", tagger.tagsets[0]), by_line)
    for block in source.blocks(converter.cut):
        with faults_in(source, block):
            sentences = tagger.pipeline.tag_block(converter, block.data)
        yield sentences


def _has_tags(source: Source) -> tuple[bool, Source]:
    """Judged by its first sentences. Also gives the source with those put back."""
    sample, whole = tee(source.text)
    first = islice(_read_tags(source._replace(text=sample)), SENTENCES_IN_BATCH)
    has_tags = any(any(sentence.upos) or any(sentence.xpos) for sentence in first)
    return has_tags, source._replace(text=whole)


def _read_tags(source: Source) -> Iterable[Sentence]:
    from hinshi.corpus.tagged import READERS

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
