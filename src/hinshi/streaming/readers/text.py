"""Raw text, in blocks that end where the segmenter says that a sentence surely does."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from hinshi.io.files import InputFile
from hinshi.streaming.parts import Block

Cut = Callable[
    [bytearray], tuple[int, int]
]  # The end of the first block, and the next one's start.


def read_text(file: InputFile, cut: Cut) -> Iterator[Block]:
    """A line that is typed ends its sentence. So does a blank line before a pause."""
    pending = bytearray()
    offset = 0
    has_begun = False

    def drop(count: int) -> None:
        nonlocal offset
        offset += len(pending[:count].decode())
        del pending[:count]

    for chunk in file.text():
        pending += chunk.encode()
        if not has_begun and (blank_lines := re.match(rb"\s*\n", pending)):
            drop(blank_lines.end())
        has_begun = has_begun or bool(chunk.strip())
        while True:
            # A blank line may be the start of a page break, so `cut` waits for the next word. The
            # sender who pauses there is waiting too, for an answer.
            end, next_start = cut(pending if chunk else pending + b".")
            if not end:
                break
            yield Block(bytes(pending[:end]), offset=offset)
            drop(next_start)
        if not chunk:
            if file.is_typed and pending.endswith(b"\n"):
                yield Block(bytes(pending), offset=offset)
                drop(len(pending.rstrip()))
            yield Block(b"")
    if pending:
        yield Block(bytes(pending + b"\n"), offset=offset)
