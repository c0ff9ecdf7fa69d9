"""Putting a document's XML elements back around their words, in vertical output."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from hinshi import _native
from hinshi.streaming.parts import END_TAG, START_TAG, XmlTag

SENTENCE_START = b"<s>\n"
SENTENCE_END = b"</s>\n"

PlacedTag = tuple[int, XmlTag]  # The index of a word, and a tag that goes before it.


class FormattedTag(NamedTuple):
    """A start tag or an empty tag, as it is written."""

    name: str
    line: bytes


class ElementInserter:
    """Inserts tags into tagged sentences, and keeps the result well formed.

    An element that crosses the end of a sentence is closed there, and opened again after it.
    """

    def __init__(self, format_tag: Callable[[XmlTag], FormattedTag]) -> None:
        self._format_tag = format_tag
        self._open_elements: list[FormattedTag] = []
        # A start tag is not written until its element has content. This many are still waiting.
        self._unwritten_count = 0
        self._open_sentence_count = 0  # The document's own <s> elements replace hinshi's.
        self._lines: list[bytes] = []

    @property
    def has_open_elements(self) -> bool:
        return bool(self._open_elements)

    def insert(self, vertical: bytes, output: _native.Output, tags: Sequence[XmlTag]) -> bytes:
        """Return the sentences of one block with its tags. `output` has the words' offsets."""
        pending = deque(_place_tags(tags, output))
        first_word = 0
        for sentence in vertical.split(SENTENCE_END)[:-1]:
            rows = sentence.removeprefix(SENTENCE_START)
            next_first_word = first_word + rows.count(b"\n")
            inner_tags = []
            while pending and pending[0][0] < next_first_word:
                word, tag = pending.popleft()
                if word > first_word:
                    inner_tags.append((word - first_word, tag))
                else:
                    self._add_tag(tag)
            self._add_sentence(rows, inner_tags)
            first_word = next_first_word
        for _, tag in pending:
            self._add_tag(tag)
        result = b"".join(self._lines)
        self._lines = []
        return result

    def _add_sentence(self, rows: bytes, inner_tags: list[PlacedTag]) -> None:
        start_line = b"" if self._open_sentence_count else SENTENCE_START
        end_line = b"" if self._open_sentence_count else SENTENCE_END
        if not inner_tags:
            self._add_content(start_line + rows + end_line)
            return
        # The elements that are open throughout the sentence stay outside it.
        depths = accumulate((tag.kind for _, tag in inner_tags), initial=len(self._open_elements))
        outer_depth = min(depths)
        self._add_at_depth(outer_depth, start_line)
        lines = rows.splitlines(keepends=True)
        written_count = 0
        for word, tag in inner_tags:
            self._add_content(b"".join(lines[written_count:word]))
            self._add_tag(tag)
            written_count = word
        self._add_content(b"".join(lines[written_count:]))
        self._add_at_depth(outer_depth, end_line)

    def _add_at_depth(self, depth: int, line: bytes) -> None:
        """Close the elements below this depth, add the line, and open them again."""
        interrupted = self._open_elements[depth:]
        for _ in interrupted:
            self._close_element()
        self._add_content(line)
        for tag in interrupted:
            self._open_element(tag)

    def _add_tag(self, tag: XmlTag) -> None:
        if tag.kind == START_TAG:
            self._open_element(self._format_tag(tag))
        elif tag.kind == END_TAG:
            self._close_element()
        else:
            self._add_content(self._format_tag(tag).line)

    def _open_element(self, tag: FormattedTag) -> None:
        self._open_elements.append(tag)
        self._unwritten_count += 1
        if tag.name == "s":
            self._open_sentence_count += 1

    def _close_element(self) -> None:
        name = self._open_elements.pop().name
        if name == "s":
            self._open_sentence_count -= 1
        if self._unwritten_count:
            self._unwritten_count -= 1
        else:
            self._lines.append(f"</{name}>\n".encode())

    def _add_content(self, data: bytes) -> None:
        if data and self._unwritten_count:
            self._lines += [tag.line for tag in self._open_elements[-self._unwritten_count :]]
            self._unwritten_count = 0
        self._lines.append(data)


def _place_tags(tags: Sequence[XmlTag], output: _native.Output) -> list[PlacedTag]:
    """Find the word that each tag goes before. A tag inside a word moves out, to enclose it."""
    word_starts, word_ends = output.word_spans
    placed = []
    word = 0
    for tag in tags:
        if tag.kind == END_TAG:
            nearest_word = bisect_left(word_starts, tag.offset)
        else:
            nearest_word = bisect_right(word_ends, tag.offset)
        if nearest_word > word:  # The tags must stay in their order.
            word = nearest_word
        placed.append((word, tag))
    return placed
