"""Putting a document's XML elements back around their words, in vertical output."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate

from hinshi import _native
from hinshi.streaming.parts import Mark

StartTag = tuple[str, bytes]  # An element's name as it is written, and the whole line.


class Elements:
    """The output is well formed: an element that crosses the end of a sentence is cut there."""

    def __init__(self, start_tag: Callable[[Mark], StartTag]) -> None:
        self._start_tag = start_tag
        self._open: list[StartTag] = []
        self._unwritten = 0  # How many of the last of those have nothing in them yet.
        self._sentence_elements = 0  # The document's own <s> take the place of ours.
        self._lines: list[bytes] = []

    @property
    def are_open(self) -> bool:
        return bool(self._open)

    def around(self, vertical: bytes, output: _native.Output, marks: Sequence[Mark]) -> bytes:
        starts, ends = output.word_spans
        # Each mark goes before a word. One inside a word moves out, so as to enclose it.
        words = (
            bisect_left(starts, mark.offset) if mark.step < 0 else bisect_right(ends, mark.offset)
            for mark in marks
        )
        waiting = deque(zip(accumulate(words, max), marks, strict=True))
        first = 0
        for sentence in vertical.split(b"</s>\n")[:-1]:
            rows = sentence.removeprefix(b"<s>\n")
            stop = first + rows.count(b"\n")
            inner = []
            while waiting and waiting[0][0] < stop:
                word, mark = waiting.popleft()
                if word > first:
                    inner.append((word - first, mark))
                else:
                    self._put(mark)
            self._sentence(rows, inner)
            first = stop
        for _, mark in waiting:
            self._put(mark)
        lines, self._lines = self._lines, []
        return b"".join(lines)

    def _sentence(self, rows: bytes, marks: list[tuple[int, Mark]]) -> None:
        is_ours = not self._sentence_elements
        if not marks:
            return self._write(b"<s>\n%b</s>\n" % rows if is_ours else rows)
        # The elements that are open all through the sentence stay outside it.
        depth = min(accumulate((mark.step for _, mark in marks), initial=len(self._open)))
        self._at_depth(depth, b"<s>\n" if is_ours else b"")
        lines, written = rows.splitlines(keepends=True), 0
        for word, mark in marks:
            self._write(b"".join(lines[written:word]))
            self._put(mark)
            written = word
        self._write(b"".join(lines[written:]))
        self._at_depth(depth, b"</s>\n" if is_ours else b"")

    def _at_depth(self, depth: int, line: bytes) -> None:
        inner = self._open[depth:]
        for _ in inner:
            self._close()
        self._write(line)
        for tag in inner:
            self._begin(tag)

    def _put(self, mark: Mark) -> None:
        if mark.step > 0:
            self._begin(self._start_tag(mark))
        elif mark.step < 0:
            self._close()
        else:
            self._write(self._start_tag(mark)[1])

    def _begin(self, tag: StartTag) -> None:
        self._open.append(tag)
        self._unwritten += 1
        if tag[0] == "s":
            self._sentence_elements += 1

    def _close(self) -> None:
        name, _ = self._open.pop()
        if name == "s":
            self._sentence_elements -= 1
        if self._unwritten:
            self._unwritten -= 1
        else:
            self._lines.append(f"</{name}>\n".encode())

    def _write(self, data: bytes) -> None:
        if data and self._unwritten:
            self._lines += [line for _, line in self._open[-self._unwritten :]]
            self._unwritten = 0
        self._lines.append(data)
