"""Word vectors from word2vec files, text or binary, and GloVe files, told apart by content."""

from __future__ import annotations

import codecs
import re
import struct
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import InputError
from hinshi.io.files import FilePath, read_bytes, read_lines

MOST_DIMENSIONS = 10_000
LONGEST_WORD = 10_000  # In bytes, in a binary file.
CUT_WORDS = "hinshi.cut_words"  # The name of an error handler for decoding.
HEADER = re.compile(r"[ \t]*([0-9]{1,12})[ \t]+([0-9]{1,12})[ \t\r]*")
OTHER_FILES = {
    b"PK\x03\x04": "this is a zip archive; unpack it and pass one of its files",
    b"\xba\x16\x4f\x2f": "this is a fastText model; pass its .vec file",
    b"\x80": "this is a pickle; if it is gensim's, save it with save_word2vec_format",
}

# A vector's line (None in a binary file), its word, and its values as little-endian float32.
Entry = tuple[int | None, str, bytes]


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    values: NDArray[np.float32]  # A row for each word.


def read_vectors(path: FilePath, limit: int | None = None, encoding: str | None = None) -> Vectors:
    """The first `limit` words of a file, or all. A repeated word keeps its first vector."""
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")
    lines: dict[str, int | None] = {}
    data = bytearray()
    with closing(_entries(path, encoding)) as entries:
        for line, word, vector in entries:
            if word not in lines:
                lines[word] = line
                data += vector
            if len(lines) == limit:
                break
    if not lines:
        raise InputError(path, None, "the file holds no vectors")

    words, values = list(lines), np.frombuffer(data, "<f4").reshape(len(lines), -1)
    finite = np.isfinite(values.min(axis=1)) & np.isfinite(values.max(axis=1))
    if not finite.all():
        word = words[finite.argmin()]
        raise InputError(path, lines[word], f"the vector of {word!r:.60} holds NaN or infinity")
    return Vectors(words, values)


def _entries(path: FilePath, encoding: str | None) -> Generator[Entry]:
    if Path(path).is_fifo() or Path(path).is_char_device():
        raise InputError(path, None, "vectors must be in a file, which may be compressed")
    chunks, head = (chunk for chunk in read_bytes(path) if chunk), b""
    for chunk in chunks:
        head += chunk
        if len(head) > LONGEST_WORD + 4 * MOST_DIMENSIONS:
            break
    for signature, fault in OTHER_FILES.items():
        if head.startswith(signature):
            raise InputError(path, None, fault)

    first_line, _, body = head.partition(b"\n")
    header = HEADER.fullmatch(first_line.decode("latin-1"))
    if header and _is_binary(body, int(header[2])):
        size = _checked_size(path, 1, int(header[2]))
        yield from _counted(path, int(header[1]), _binary_entries(path, body, chunks, size))
        return

    stripped = (line.rstrip(" \t") for line in read_lines(path, encoding, errors=CUT_WORDS))
    lines = ((number, line) for number, line in enumerate(stripped, 1) if line)
    if first := next(lines, None):
        number, line = first
        if header := HEADER.fullmatch(line):
            size = _checked_size(path, number, int(header[2]))
            yield from _counted(path, int(header[1]), _text_entries(path, lines, size))
        else:
            size = _checked_size(path, number, _count_numbers(_fields(line)))
            yield from _text_entries(path, chain([first], lines), size)


def _is_binary(body: bytes, size: int) -> bool:
    """Whether what follows a header starts with raw floats rather than written numbers."""
    body = body.lstrip()
    line = body.partition(b"\n")[0].rstrip().decode("latin-1")
    if _count_numbers(_fields(line)) >= min(size, 2):
        return False
    return re.search(rb"[^ -~\t\r\n]", body.partition(b" ")[2][: 4 * size]) is not None


def _checked_size(path: FilePath, line: int, size: int) -> int:
    if not 0 < size <= MOST_DIMENSIONS:
        fault = f"expected a word and 1 to {MOST_DIMENSIONS:,} numbers, found {size} numbers"
        raise InputError(path, line, f"{fault} (is this a word2vec or GloVe file?)")
    return size


def _counted(path: FilePath, promised: int, entries: Iterator[Entry]) -> Iterator[Entry]:
    found, line = 0, None
    for found, entry in enumerate(entries, 1):
        line = entry[0]
        if found > promised:
            raise InputError(path, line, f"there are more vectors than the header's {promised:,}")
        yield entry
    if found < promised:
        fault = f"the file ends after {found:,} of the header's {promised:,} vectors"
        raise InputError(path, line, f"{fault}; is it truncated?")


def _binary_entries(
    path: FilePath, data: bytes, chunks: Iterator[bytes], size: int
) -> Iterator[Entry]:
    # word2vec ends each vector with a line feed, and gensim does not.
    entry = re.compile(rb"\n?([^ \n]{0,%d}) (.{%d})" % (LONGEST_WORD, 4 * size), re.DOTALL)
    number = 1
    for chunk in chain([b""], chunks):
        data, at = data + chunk, 0
        while found := entry.match(data, at):
            yield None, found[1].decode(errors="replace"), found[2]
            at, number = found.end(), number + 1
        data = data[at:]
        if len(data) > LONGEST_WORD + 4 * size + 1:
            break
    if data.strip():
        fault = f"binary vector {number:,} is not a word and {size} values"
        raise InputError(path, None, f"{fault}; is the file truncated, or its header wrong?")


def _text_entries(path: FilePath, lines: Iterator[tuple[int, str]], size: int) -> Iterator[Entry]:
    pack = struct.Struct(f"<{size}f").pack
    for number, line in lines:
        fields = _fields(line)
        word, numbers = fields[:-size], fields[-size:]
        if len(fields) == size and line[0] == " ":  # A model of characters has one for the space.
            word = [" "]
        if not word or (len(word) > 1 and _is_one_of(word[-1], numbers)):
            fault = f"expected a word and {size} numbers, found {_count_numbers(fields)} numbers"
            raise InputError(path, number, f"{fault}; all vectors must have one length")
        try:
            vector = pack(*map(float, numbers))
        except ValueError:
            wrong = next(field for field in reversed(numbers) if not _is_number(field))
            fault = f"expected a word and {size} numbers, but {wrong!r:.60} is not a number"
            raise InputError(path, number, fault) from None
        except OverflowError:
            raise InputError(path, number, "a number is too large for a 32-bit float") from None
        yield number, " ".join(word), vector


def _is_one_of(field: str, values: list[str]) -> bool:
    """Whether the end of a word with spaces is a value too many, unlike that of "route 66"."""
    own, *others = (len(each.partition(".")[2]) for each in (field, *values))
    return _is_number(field) and own >= min(max(others), 3)  # in decimal places


def _replace_cut_character(error: UnicodeError) -> tuple[str, int]:
    """word2vec cuts long words at a byte, even inside a character. Other bad bytes are faults."""
    assert isinstance(error, UnicodeDecodeError)
    if error.reason == "invalid continuation byte" and error.object[error.end] in b" \t":
        return "\N{REPLACEMENT CHARACTER}", error.end
    raise error


codecs.register_error(CUT_WORDS, _replace_cut_character)


def _fields(line: str) -> list[str]:
    """Unlike `str.split`, this leaves a no-break space inside its word."""
    fields = line.replace("\t", " ").split(" ")
    return fields if all(fields) else list(filter(None, fields))


def _count_numbers(fields: list[str]) -> int:
    """How many numbers end a line. Its first field is the word, whatever that looks like."""
    return sum(1 for _ in takewhile(_is_number, reversed(fields[1:])))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True
