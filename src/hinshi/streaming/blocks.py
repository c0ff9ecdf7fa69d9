"""Cutting a stream of text into blocks of whole records, which can be tagged in any order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hinshi.errors import InputError
from hinshi.io.files import CHUNK_BYTES

if TYPE_CHECKING:
    from hinshi.streaming.markup.paragraphs import Mark

LONGEST_RECORD = 32_000_000  # bytes of UTF-8
RECORDS = {
    "conllu": "a sentence (are the blank lines missing?)",
    "vertical": "a sentence (are the blank lines or <s> missing?)",
    "tokens": "a line (for raw text, pass --from text)",
    "inline": "a line",
}

Cut = Callable[[bytearray], tuple[int, int]]


class Block(NamedTuple):
    data: bytes  # Empty if the input has paused.
    line: int = 0  # The number of its first line. Raw text has no faults, so there it is 0.
    offset: int = 0  # In raw text, how many characters come before it.
    marks: Sequence[Mark] = ()  # The XML tags that stood in it.


def record_blocks(chunks: Iterable[str], cut: Cut, format: str, source: str) -> Iterator[Block]:
    pending, line, searched = bytearray(), 1, 0
    for chunk in chunks:
        pending += chunk.encode()
        # Searching a long record again after every chunk would take quadratic time.
        if chunk and 4 * CHUNK_BYTES < len(pending) < min(2 * searched, LONGEST_RECORD):
            continue
        if end := cut(pending)[0]:
            block = Block(bytes(pending[:end]), line)
            del pending[:end]
            line += block.data.count(b"\n")
            yield block
        if not chunk:
            yield Block(b"", line)
        searched = len(pending)
        if searched > LONGEST_RECORD:
            fault = f"longer than the limit of {LONGEST_RECORD // 10**6} MB for {RECORDS[format]}"
            raise InputError(source, line, fault)
    if pending:
        yield Block(bytes(pending), line)


def text_blocks(chunks: Iterable[str], cut: Cut, is_typed: bool) -> Iterator[Block]:
    """A line that is typed ends its sentence. So does a blank line before a pause."""
    pending, offset, begun = bytearray(), 0, False

    def drop(count: int) -> None:
        nonlocal offset
        offset += len(pending[:count].decode())
        del pending[:count]

    for chunk in chunks:
        pending += chunk.encode()
        if not begun and (blank_lines := re.match(rb"\s*\n", pending)):
            drop(blank_lines.end())
        begun = begun or bool(chunk.strip())
        # A blank line may be the start of a page break, so `cut` waits for the next word. The
        # sender who pauses there is waiting too, for an answer.
        while (place := cut(pending if chunk else pending + b"."))[0]:
            yield Block(bytes(pending[: place[0]]), offset=offset)
            drop(place[1])
        if not chunk:
            if is_typed and pending.endswith(b"\n"):
                yield Block(bytes(pending), offset=offset)
                drop(len(pending.rstrip()))
            yield Block(b"")
    if pending:
        yield Block(bytes(pending + b"\n"), offset=offset)
