"""Gathering a document's running text, as its parser reports it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.streaming.blocks import LONGEST_RECORD, Block

DEEPEST = 10_000  # elements inside one another
# The segmenter joins a word that is hyphenated across a line break, so that break is kept.
LINE_BREAK = re.compile(r"\n\s*")
PLAIN_LINE_BREAK = re.compile(r"\n(?<![-\u00ad\u2010]\n)")
# Between the characters of Japanese and Chinese, a line break stands for nothing.
UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
UNSPACED_LINE_BREAK = re.compile(rf"\n(?<={UNSPACED}\n)(?={UNSPACED})")
UNSEEN_HYPHEN = re.compile(r"\u00ad(?=\S)")  # &shy; only says where a word may be broken.


class Mark(NamedTuple):
    """An XML tag, and the number of bytes of text before it."""

    offset: int
    name: str
    line: bytes
    step: int  # 1 opens an element, -1 closes one, and 0 is an empty one.


class Paragraphs:
    def __init__(self, source: str, keeps_lines: bool) -> None:
        self.source, self._keeps_lines = source, keeps_lines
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
        if self._open_length > LONGEST_RECORD:
            fault = f"a paragraph is longer than the limit of {LONGEST_RECORD:,} characters"
            raise InputError(self.source, None, fault)

    def end(self) -> None:
        if self.pieces:
            self._ended += [*self.pieces, *["\n\n"] * bool(self.last), *self.after]
            self.pieces, self.after, self.last, self._open_length = [], [], "", 0

    def aside(self) -> Paragraphs:
        """For a footnote. What it gathers is to be added to `after`."""
        return Paragraphs(self.source, self._keeps_lines)

    def take(self) -> list[str | Mark]:
        """Removes the paragraphs that have ended."""
        ended, self._ended = self._ended, []
        return ended

    def blocks(self) -> Iterator[Block]:
        """What `take` gives, as a block. A blank line in front says that it begins a paragraph."""
        data, marks = bytearray(b"\n\n" * bool(self.length)), []
        first = self.length - len(data)
        for piece in self.take():
            if isinstance(piece, str):
                data += piece.encode()
                self.length += len(piece)
            else:
                marks.append(Mark(len(data), piece.name, piece.line, piece.step))
        if marks or data.strip():
            yield Block(bytes(data) or b"\n", offset=first, marks=marks)

    def too_deep(self, line: int | None) -> InputError:
        fault = f"elements are nested deeper than the limit of {DEEPEST:,}"
        return InputError(self.source, line, fault)
