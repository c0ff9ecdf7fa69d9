"""Reading raw text in blocks, which end where the segmenter is sure that a sentence does."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from hinshi.io.files import InputFile
from hinshi.streaming.parts import TextBlock

# A function that returns where the first block ends (0 if it has not), and where the next starts.
FindSplit = Callable[[bytearray], tuple[int, int]]


def read_raw_text(file: InputFile, find_split: FindSplit) -> Iterator[TextBlock]:
    """Yield blocks of whole sentences.

    A line that is typed at a terminal ends its sentence, and so does a blank line before a pause.
    """
    pending = bytearray()
    offset = 0  # The number of characters before `pending`.
    has_text = False

    def discard(byte_count: int) -> None:
        nonlocal offset
        offset += len(pending[:byte_count].decode())
        del pending[:byte_count]

    for chunk in file.text():
        pending += chunk.encode()
        is_pause = not chunk
        if not has_text:
            if blank_lines := re.match(rb"\s*\n", pending):
                discard(blank_lines.end())
            has_text = bool(chunk.strip())
        while True:
            # A blank line may be the start of a page break, so the segmenter waits for the next
            # word. But a sender who pauses there is waiting for an answer, so a word is faked.
            searched = pending + b"." if is_pause else pending
            end, next_start = find_split(searched)
            if not end:
                break
            yield TextBlock(bytes(pending[:end]), offset=offset)
            discard(next_start)
        if is_pause:
            if file.is_terminal and pending.endswith(b"\n"):
                yield TextBlock(bytes(pending), offset=offset)
                discard(len(pending.rstrip()))
            yield TextBlock(b"")
    if pending:
        yield TextBlock(bytes(pending + b"\n"), offset=offset)
