"""A writer that passes sentences on as lists of `Token`, for search and for the terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from hinshi import _native
from hinshi.formats.words import locating_errors
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import WriteOptions
from hinshi.streaming.parts import Part, Record, Records, Source, TaggedSentences, TextBlock
from hinshi.streaming.writers.base import TagJob, Writer, WriteResult
from hinshi.tokens import Token

if TYPE_CHECKING:
    from hinshi.formats import Sentence
    from hinshi.tagger import Tagger


class Origin(NamedTuple):
    """The record or document that a sentence is from, within its input."""

    row: int | None  # A record's number, from 1.
    fields: Mapping[str, object]


class TokenBatch(NamedTuple):
    """The tagged sentences of one part of an input."""

    source: str
    sentences: list[list[Token]]
    # An origin for each sentence, or none at all. Sentences with the same origin share the object.
    origins: Sequence[Origin] = ()
    has_own_tags: bool = False  # Whether the tags are the file's rather than the model's.


class TokenReport(Protocol):
    """Turns batches of tokens into text. Each method returns the next pieces of that text."""

    def add(self, batch: TokenBatch) -> Iterable[str]: ...
    def finish(self) -> Iterable[str]: ...


class TokenWriter(Writer):
    """Tags each part into a `TokenBatch`, and writes what a report makes of it."""

    def __init__(self, tagger: Tagger, report: TokenReport, sentence_per_line: bool) -> None:
        options = WriteOptions(format="jsonl", tagset=tagger.tagsets[0])
        super().__init__(tagger, options, Notes(), sentence_per_line)
        self._report = report
        self._current_source: Source | None = None
        self._row_count = 0

    def make_job(self, source: Source, part: Part) -> TagJob:
        if source is not self._current_source:
            self._current_source = source
            self._row_count = 0
        if isinstance(part, TextBlock):
            make_batch = partial(self._tag_block, self.converter_for(source, "jsonl"), source, part)
        elif isinstance(part, Records):
            make_batch = partial(self._tag_records, source, list(part), self._row_count + 1)
            self._row_count += len(part)
        else:
            make_batch = partial(_batch_with_own_tags, source, part)
        return partial(self._run_job, make_batch)

    def finish(self) -> None:
        self._write_texts(self._report.finish())

    def _run_job(self, make_batch: Callable[[], TokenBatch]) -> WriteResult:
        batch = make_batch()
        return lambda: self._write_texts(self._report.add(batch))

    def _write_texts(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.write(text.encode(errors="backslashreplace"))

    def _tag_block(
        self, converter: _native.Converter, source: Source, block: TextBlock
    ) -> TokenBatch:
        with locating_errors(source.name, block.line):
            sentences = self.tagger.pipeline.tag_block(converter, block.data)
        return TokenBatch(source.name, [sentence for sentence in sentences if sentence])

    def _tag_records(self, source: Source, records: list[Record], first_row: int) -> TokenBatch:
        values = [record.value(source.name) or [] for record in records]
        sentences: list[list[Token]] = []
        origins: list[Origin] = []
        for index, record_sentences in enumerate(self._tag_values(values)):
            origin = Origin(first_row + index, records[index].other_fields())
            sentences += record_sentences
            origins += [origin] * len(record_sentences)
        return TokenBatch(source.name, sentences, origins)

    def _tag_values(self, values: list[str | list[str]]) -> list[Sequence[list[Token]]]:
        """Return the sentences of each text or list of words. Adjacent texts share one call."""
        results: list[Sequence[list[Token]]] = []
        for is_text, group in groupby(values, lambda value: isinstance(value, str)):
            if is_text:
                texts = cast("Iterable[str]", group)
                results += self.tagger.tag_texts(texts, sentence_per_line=self.sentence_per_line)
            else:
                for words in group:
                    results.append([self.tagger.tag_words(words)] if words else [])
        return results


def _batch_with_own_tags(source: Source, part: TaggedSentences) -> TokenBatch:
    origins: list[Origin] = []
    for document, group in groupby(part.sentences, attrgetter("document")):
        origins += [Origin(None, document)] * len(list(group))
    sentences = [_to_tokens(sentence) for sentence in part.sentences]
    return TokenBatch(source.name, sentences, origins, has_own_tags=True)


def _to_tokens(sentence: Sentence) -> list[Token]:
    """Return a sentence's tokens, with offsets into its words as the file spaces them."""
    missing = [None] * len(sentence.forms)
    rows = zip(
        sentence.forms,
        sentence.upos,
        sentence.xpos,
        sentence.lemmas or missing,
        sentence.feats or missing,
        sentence.space_after or _guess_spaces(sentence),
        strict=True,
    )
    confidence = 1.0
    tokens = []
    start = 0
    for form, upos, xpos, lemma, feats, space_after in rows:
        end = start + len(form)
        tokens.append(Token(form, upos, xpos, lemma, confidence, start, end, feats))
        start = end + 1 if space_after else end
    return tokens


def _guess_spaces(sentence: Sentence) -> list[bool]:
    """Put a space after every word, except around HYPH, the tag of a hyphen inside a word."""
    xpos = sentence.xpos
    if "HYPH" not in xpos:
        return [True] * len(xpos)
    return ["HYPH" not in xpos[index : index + 2] for index in range(len(xpos))]
