"""Gives sentences as lists of `Token`, to the terminal's table and to `hinshi search`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, cast

from hinshi import _native
from hinshi.formats.words import errors_located
from hinshi.streaming.options import Notes, Reading, Writing
from hinshi.streaming.parts import Block, Part, Record, Records, Source, TaggedSentences
from hinshi.streaming.writers.base import Finish, Writer
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.formats import Sentence
    from hinshi.tagger import Tagger


class Origin(NamedTuple):
    """The record or document that a sentence is from, within its input."""

    row: int | None  # A record's number, from 1.
    fields: Mapping[str, object]


class Batch(NamedTuple):
    source: str
    sentences: list[list[Token]]
    origins: Sequence[Origin] = ()  # One for each sentence, or none at all.
    has_own_tags: bool = False  # Whether the tags are the file's, not the model's.


class TokenWriter(Writer):
    """Writes what `show` makes of each batch, and then what `conclude` gives."""

    def __init__(
        self,
        tagger: Tagger,
        reading: Reading,
        show: Callable[[Batch], Iterable[str]],
        conclude: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        super().__init__(tagger, reading, Writing("jsonl", tagger.tagsets[0]), Notes())
        self._show = show
        self._conclude = conclude
        self._source: Source | None = None
        self._row_count = 0

    def job(self, source: Source, part: Part) -> Callable[[], Finish]:
        if source is not self._source:
            self._source = source
            self._row_count = 0
        if isinstance(part, Block):
            make = partial(self._tag_block, self.converter(source, "jsonl"), source, part)
        elif isinstance(part, Records):
            make = partial(self._tag_records, source, list(part), self._row_count + 1)
            self._row_count += len(part)
        else:
            make = partial(_with_own_tags, source, part)
        return lambda: partial(self._put, make())

    def finish(self) -> None:
        self._write_texts(self._conclude())

    def _put(self, batch: Batch) -> None:
        self._write_texts(self._show(batch))

    def _write_texts(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.write(text.encode(errors="backslashreplace"))

    def _tag_block(self, converter: _native.Converter, source: Source, block: Block) -> Batch:
        with errors_located(source.name, block.line):
            sentences = self.tagger.pipeline.tag_block(converter, block.data)
        return Batch(source.name, list(filter(None, sentences)))

    def _tag_records(self, source: Source, records: list[Record], first_row: int) -> Batch:
        values = [record.value(source.name) or [] for record in records]
        tagged: list[Sequence[list[Token]]] = []
        for is_text, run in groupby(values, lambda value: isinstance(value, str)):
            if is_text:
                texts = cast("Iterable[str]", run)
                tagged += self.tagger.tag_texts(texts, 1, self.reading.sentence_per_line)
            else:
                tagged += ([self.tagger.pipeline.tag_words(each)] if each else [] for each in run)
        sentences: list[list[Token]] = []
        origins: list[Origin] = []
        for row, (record, its_sentences) in enumerate(zip(records, tagged, strict=True), first_row):
            sentences += its_sentences
            origins += [Origin(row, record.other_fields())] * len(its_sentences)
        return Batch(source.name, sentences, origins)


def _with_own_tags(source: Source, part: TaggedSentences) -> Batch:
    origins: list[Origin] = []
    for document, run in groupby(part.sentences, attrgetter("document")):
        origins += [Origin(None, document)] * len(list(run))
    return Batch(source.name, list(map(_tokens_of, part.sentences)), origins, has_own_tags=True)


def _tokens_of(sentence: Sentence) -> list[Token]:
    """Offsets are into the words, joined by a space wherever the file does not deny one."""
    absent = [None] * len(sentence.forms)
    columns = sentence.upos, sentence.xpos, sentence.lemmas or absent, sentence.feats or absent
    spaces = sentence.space_after or _spaces_by_tags(sentence.xpos)
    tokens = []
    start = 0
    for form, upos, xpos, lemma, feats, space in zip(sentence.forms, *columns, spaces, strict=True):
        end = start + len(form)
        tokens.append(Token(form, upos, xpos, lemma, 1.0, start, end, feats))
        start = end + 1 if space else end
    return tokens


def _spaces_by_tags(xpos: list[str | None]) -> list[bool]:
    """HYPH is the tag of a hyphen inside a word."""
    if "HYPH" not in xpos:
        return [True] * len(xpos)
    return ["HYPH" not in xpos[index : index + 2] for index in range(len(xpos))]
