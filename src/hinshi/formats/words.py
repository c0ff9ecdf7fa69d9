"""Reading files whose words come already cut, in blocks of whole sentences, with native readers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hinshi import _native
from hinshi.errors import InputError
from hinshi.io.files import CHUNK_BYTES, MAX_RECORD_SIZE

CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
UNITS = {
    "conllu": "a sentence (are the blank lines missing?)",
    "vertical": "a sentence (are the blank lines or <s> missing?)",
    "tokens": "a line (for raw text, pass --from text)",
    "inline": "a line",
}


class Words(NamedTuple):
    """The words of a block."""

    forms: list[str]
    rows: list[str]  # For each word, its line in CoNLL-U, and otherwise what follows the word.
    lines: list[int]
    ends: list[int]  # The index after each sentence's last word.
    other_lines: list[tuple[int, int, str]]  # The next word's index, the line's number, the line.


class WordReader:
    def __init__(self, format: str, layout: object, source: str) -> None:
        self._format = format
        self._source = source
        self.native = _native.WordReader(_native.Format[format], layout)

    def blocks(self, chunks: Iterable[str]) -> Iterator[tuple[bytes, int]]:
        """Whole sentences, with the number of their first line. A pause gives an empty block."""
        pending = bytearray()
        line = 1
        searched = 0
        for chunk in chunks:
            pending += chunk.encode()
            # Searching a long sentence again after every chunk would take quadratic time.
            if chunk and 4 * CHUNK_BYTES < len(pending) < min(2 * searched, MAX_RECORD_SIZE):
                continue
            if end := self.native.find_split(pending):
                block = bytes(pending[:end])
                del pending[:end]
                yield block, line
                line += block.count(b"\n")
            if not chunk:
                yield b"", line
            searched = len(pending)
            if searched > MAX_RECORD_SIZE:
                limit = f"{MAX_RECORD_SIZE // 10**6} MB for {UNITS[self._format]}"
                raise InputError(self._source, line, f"longer than the limit of {limit}")
        if pending:
            yield bytes(pending), line

    def read(self, block: bytes, first_line: int = 1) -> Words:
        with errors_located(self._source, first_line):
            return Words(*self.native.read(block, first_line))

    def words(self, chunks: Iterable[str]) -> Iterator[Words]:
        return (self.read(block, line) for block, line in self.blocks(chunks))


@contextmanager
def errors_located(source: str, first_line: int) -> Iterator[None]:
    """Adds the file and line to the error that a native reader raises for a block."""
    try:
        yield
    except _native.FormatError as error:
        line, message = error.args
        raise InputError(source, first_line + line, message) from None


def sentence_slices(words: Words) -> Iterator[slice]:
    return map(slice, [0, *words.ends], words.ends)
