"""Reading tokenized files with the native readers, in blocks of whole sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from hinshi import _native
from hinshi.errors import InputError
from hinshi.io.byte_stream import CHUNK_BYTES
from hinshi.io.files import MAX_RECORD_SIZE

CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
LONG_SENTENCE_BYTES = 4 * CHUNK_BYTES
# What the size limit applies to in each format, as its error message puts it.
LIMITED_UNITS = {
    "conllu": "a sentence (are the blank lines missing?)",
    "vertical": "a sentence (are the blank lines or <s> missing?)",
    "tokens": "a line (for raw text, pass --from text)",
    "inline": "a line",
}

# A line that is not a word, such as a comment or an XML tag: the index of the word after it, its
# line number, and its text. The native reader makes these.
OtherLine = tuple[int, int, str]


class ParsedBlock(NamedTuple):
    """The words of a block of sentences."""

    forms: list[str]
    rows: list[str]  # For each word: its whole line in CoNLL-U, or else what follows the word.
    line_numbers: list[int]  # For each word.
    sentence_ends: list[int]  # The index after each sentence's last word.
    other_lines: list[OtherLine]

    def sentence_slices(self) -> list[slice]:
        return [slice(start, end) for start, end in pairwise([0, *self.sentence_ends])]


class BlockReader:
    """Splits the text of a `tokens`, `inline`, `vertical` or `conllu` file, and parses it."""

    def __init__(self, format: str, layout: object, source: str) -> None:
        self._format = format
        self._source = source
        self.native = _native.WordReader(_native.Format[format], layout)

    def split(self, chunks: Iterable[str]) -> Iterator[tuple[bytes, int]]:
        """Yield blocks of whole sentences, each with the number of its first line.

        An empty chunk, which means that a pipe has paused, yields an empty block.
        """
        pending = bytearray()
        line_number = 1
        searched_bytes = 0
        for chunk in chunks:
            pending += chunk.encode()
            # Searching a long sentence for its end after every chunk would take quadratic time,
            # so the next search waits until its length has doubled.
            next_search = min(2 * searched_bytes, MAX_RECORD_SIZE)
            if chunk and LONG_SENTENCE_BYTES < len(pending) < next_search:
                continue
            end = self.native.find_split(pending)
            if end:
                block = bytes(pending[:end])
                del pending[:end]
                yield block, line_number
                line_number += block.count(b"\n")
            if not chunk:
                yield b"", line_number
            searched_bytes = len(pending)
            if searched_bytes > MAX_RECORD_SIZE:
                limit = f"{MAX_RECORD_SIZE // 10**6} MB for {LIMITED_UNITS[self._format]}"
                raise InputError(self._source, line_number, f"longer than the limit of {limit}")
        if pending:
            yield bytes(pending), line_number

    def parse(self, block: bytes, first_line: int = 1) -> ParsedBlock:
        with locating_errors(self._source, first_line):
            return ParsedBlock(*self.native.read(block, first_line))

    def parse_all(self, chunks: Iterable[str]) -> Iterator[ParsedBlock]:
        for block, first_line in self.split(chunks):
            yield self.parse(block, first_line)


@contextmanager
def locating_errors(source: str, first_line: int) -> Iterator[None]:
    """Turn a native reader's error about a block into an `InputError` with the file and line."""
    try:
        yield
    except _native.FormatError as error:
        line_offset, message = error.args
        raise InputError(source, first_line + line_offset, message) from None
