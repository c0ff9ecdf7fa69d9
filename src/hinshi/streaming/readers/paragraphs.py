"""Gathering a document's running text, as its parser reports it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from hinshi.errors import InputError
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.streaming.parts import Block, Mark

MAX_DEPTH = 10_000  # elements inside one another
# The segmenter joins a word that is hyphenated across a line break, so that break is kept.
LINE_BREAK = re.compile(r"\n\s*")
PLAIN_LINE_BREAK = re.compile(r"\n(?<![-\u00ad\u2010]\n)")
# Between the characters of Japanese and Chinese, a line break stands for nothing.
UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
UNSPACED_LINE_BREAK = re.compile(rf"\n(?<={UNSPACED}\n)(?={UNSPACED})")
UNSEEN_HYPHEN = re.compile(r"\u00ad(?=\S)")  # &shy; only says where a word may be broken.


def too_deep(source: str, line: int | None) -> InputError:
    return InputError(source, line, f"elements are nested deeper than the limit of {MAX_DEPTH:,}")


class Pacer:
    """Feeds a parser in linear time.

    Parsers read an unfinished tag or comment again with every chunk. So while they report nothing,
    the chunks grow.
    """

    def __init__(self, source: str) -> None:
        self._source = source
        self.has_advanced = False  # The parser's handlers set it.

    def paced(self, chunks: Iterable[str]) -> Iterator[str]:
        waiting: list[str] = []
        waiting_length = 0
        unfinished_length = 0
        for chunk in chunks:
            waiting.append(chunk)
            waiting_length += len(chunk)
            if waiting_length < min(unfinished_length, MAX_RECORD_SIZE - unfinished_length):
                continue
            self.has_advanced = False
            yield "".join(waiting)
            unfinished_length = 0 if self.has_advanced else unfinished_length + waiting_length
            waiting = []
            waiting_length = 0
            if unfinished_length > MAX_RECORD_SIZE:
                limit = f"the limit of {MAX_RECORD_SIZE:,} characters"
                raise InputError(self._source, None, f"a tag or comment is longer than {limit}")
        yield "".join(waiting)


class Paragraphs:
    def __init__(self, source: str, keeps_lines: bool) -> None:
        self.source = source
        self._keeps_lines = keeps_lines
        self.pieces: list[str | Mark] = []  # Of the paragraph that has not ended.
        self.after: list[str | Mark] = []  # Footnotes, which wait for its end.
        self.last = ""  # Its last character.
        self._open_length = 0
        self._ended: list[str | Mark] = []
        self.length = 0  # Of the text in all the blocks so far.

    def add(self, text: str) -> None:
        """Line breaks in markup are only there for its author's eye, and become spaces."""
        if "\n" in text and not self._keeps_lines:
            text = UNSPACED_LINE_BREAK.sub("", LINE_BREAK.sub("\n", text))
            text = PLAIN_LINE_BREAK.sub(" ", text)
        self.add_as_it_is(UNSEEN_HYPHEN.sub("", text) if "\u00ad" in text else text)

    def add_as_it_is(self, text: str) -> None:
        if not self.last or self.last in " \n":
            text = text.lstrip(" \t")
        if text:
            self.pieces.append(text)
            self.last = text[-1]
            self.count(len(text))

    def count(self, characters: int) -> None:
        self._open_length += characters
        if self._open_length > MAX_RECORD_SIZE:
            message = f"a paragraph is longer than the limit of {MAX_RECORD_SIZE:,} characters"
            raise InputError(self.source, None, message)

    def end(self) -> None:
        if self.pieces:
            self._ended += self.pieces
            if self.last:
                self._ended.append("\n\n")
            self._ended += self.after
            self.pieces = []
            self.after = []
            self.last = ""
            self._open_length = 0

    def aside(self) -> Paragraphs:
        """For a footnote. What it gathers is to be added to `after`."""
        return Paragraphs(self.source, self._keeps_lines)

    def take(self) -> list[str | Mark]:
        """Removes the paragraphs that have ended."""
        ended, self._ended = self._ended, []
        return ended

    def blocks(self) -> Iterator[Block]:
        """What `take` gives, as a block. A blank line in front says that it begins a paragraph."""
        data = bytearray(b"\n\n" if self.length else b"")
        marks = []
        first = self.length - len(data)
        for piece in self.take():
            if isinstance(piece, str):
                data += piece.encode()
                self.length += len(piece)
            else:
                marks.append(Mark(len(data), piece.name, piece.attributes, piece.step))
        if marks or data.strip():
            yield Block(bytes(data) or b"\n", offset=first, marks=marks)
