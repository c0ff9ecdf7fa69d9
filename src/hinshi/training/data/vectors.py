"""Reading word vectors from word2vec files, text or binary, and from GloVe files."""

from __future__ import annotations

import codecs
import re
import struct
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hinshi.errors import InputError
from hinshi.io.files import FilePath, read_bytes, read_lines
from hinshi.training.arrays import Floats

MAX_DIMENSIONS = 10_000
MAX_WORD_BYTES = 10_000  # In a binary file.
FLOAT_BYTES = 4
# A word2vec file starts with its number of words and its number of dimensions.
HEADER = re.compile(r"[ \t]*(?P<words>[0-9]{1,12})[ \t]+(?P<dimensions>[0-9]{1,12})[ \t\r]*")
# A number with this many decimal places is a value, and not the end of a word such as "web 2.0".
MIN_VALUE_DECIMALS = 3
# The name under which `_replace_truncated_character` is registered with `codecs`.
TRUNCATED_WORD_HANDLER = "hinshi.truncated_words"
# The first bytes of files that are often passed by mistake.
WRONG_FILE_MESSAGES = {
    b"PK\x03\x04": "this is a zip archive; unpack it and pass one of its files",
    b"\xba\x16\x4f\x2f": "this is a fastText model; pass its .vec file",
    b"\x80": "this is a pickle; if it is gensim's, save it with save_word2vec_format",
}


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    values: Floats  # A row for each word.


class _WordVector(NamedTuple):
    line: int | None  # None in a binary file.
    word: str
    values: bytes  # Little-endian float32.


def read_vectors(path: FilePath, limit: int | None = None, encoding: str | None = None) -> Vectors:
    """Return the first `limit` words of a file, or all. A repeated word keeps its first vector."""
    if limit is not None and limit < 1:
        raise ValueError(f"limit must be at least 1, not {limit}")
    line_of_word: dict[str, int | None] = {}
    data = bytearray()
    with closing(_read_file(path, encoding)) as vectors:
        for vector in vectors:
            if vector.word not in line_of_word:
                line_of_word[vector.word] = vector.line
                data += vector.values
            if len(line_of_word) == limit:
                break
    if not line_of_word:
        raise InputError(path, None, "the file holds no vectors")

    words = list(line_of_word)
    values = np.frombuffer(data, "<f4").reshape(len(words), -1)
    # Checking each row's extremes avoids a temporary array as large as the table.
    is_finite = np.isfinite(values.min(axis=1)) & np.isfinite(values.max(axis=1))
    if not is_finite.all():
        word = words[is_finite.argmin()]
        message = f"the vector of {word!r:.60} holds NaN or infinity"
        raise InputError(path, line_of_word[word], message)
    return Vectors(words, values)


def _read_file(path: FilePath, encoding: str | None) -> Generator[_WordVector]:
    """Detect the file's format from its first bytes, and yield its vectors."""
    if Path(path).is_fifo() or Path(path).is_char_device():
        raise InputError(path, None, "vectors must be in a file, which may be compressed")
    chunks = (chunk for chunk in read_bytes(path) if chunk)
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) > MAX_WORD_BYTES + FLOAT_BYTES * MAX_DIMENSIONS:
            break
    for signature, message in WRONG_FILE_MESSAGES.items():
        if head.startswith(signature):
            raise InputError(path, None, message)

    first_line, _, body = head.partition(b"\n")
    header = HEADER.fullmatch(first_line.decode("latin-1"))
    if header and _is_binary(body, int(header["dimensions"])):
        dimensions = _check_dimensions(path, 1, int(header["dimensions"]))
        vectors = _parse_binary(path, chain([body], chunks), dimensions)
        yield from _check_count(path, vectors, int(header["words"]))
    else:
        yield from _read_text_file(path, encoding)


def _read_text_file(path: FilePath, encoding: str | None) -> Iterator[_WordVector]:
    stripped = (
        line.rstrip(" \t") for line in read_lines(path, encoding, errors=TRUNCATED_WORD_HANDLER)
    )
    lines = ((number, line) for number, line in enumerate(stripped, start=1) if line)
    first = next(lines, None)
    if first is None:
        return
    number, line = first
    if header := HEADER.fullmatch(line):
        dimensions = _check_dimensions(path, number, int(header["dimensions"]))
        yield from _check_count(path, _parse_text(path, lines, dimensions), int(header["words"]))
    else:  # A GloVe file has no header.
        dimensions = _check_dimensions(path, number, _count_numbers(_split_fields(line)))
        yield from _parse_text(path, chain([first], lines), dimensions)


def _is_binary(body: bytes, dimensions: int) -> bool:
    """Return whether the first vector after a header is raw floats, and not written numbers."""
    body = body.lstrip()
    first_line = body.partition(b"\n")[0].rstrip().decode("latin-1")
    if _count_numbers(_split_fields(first_line)) >= min(dimensions, 2):
        return False
    first_values = body.partition(b" ")[2][: FLOAT_BYTES * dimensions]
    has_unprintable_byte = re.search(rb"[^ -~\t\r\n]", first_values) is not None
    return has_unprintable_byte


def _check_dimensions(path: FilePath, line: int, dimensions: int) -> int:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        message = (
            f"expected a word and 1 to {MAX_DIMENSIONS:,} numbers, found {dimensions} numbers "
            "(is this a word2vec or GloVe file?)"
        )
        raise InputError(path, line, message)
    return dimensions


def _check_count(
    path: FilePath, vectors: Iterator[_WordVector], expected: int
) -> Iterator[_WordVector]:
    """Pass vectors on, and check that there are as many as the header says."""
    count = 0
    line = None
    for vector in vectors:
        count += 1
        line = vector.line
        if count > expected:
            raise InputError(path, line, f"there are more vectors than the header's {expected:,}")
        yield vector
    if count < expected:
        message = (
            f"the file ends after {count:,} of the header's {expected:,} vectors; is it truncated?"
        )
        raise InputError(path, line, message)


def _parse_binary(
    path: FilePath, chunks: Iterator[bytes], dimensions: int
) -> Iterator[_WordVector]:
    vector_bytes = FLOAT_BYTES * dimensions
    # word2vec ends each vector with a line feed, and gensim does not.
    pattern = re.compile(rb"\n?([^ \n]{0,%d}) (.{%d})" % (MAX_WORD_BYTES, vector_bytes), re.DOTALL)
    count = 0
    unparsed = b""
    for chunk in chunks:
        unparsed += chunk
        position = 0
        while match := pattern.match(unparsed, position):
            word, values = match.groups()
            yield _WordVector(None, word.decode(errors="replace"), values)
            position = match.end()
            count += 1
        unparsed = unparsed[position:]
        if len(unparsed) > MAX_WORD_BYTES + 1 + vector_bytes:  # More data would not help.
            break
    if unparsed.strip():
        message = (
            f"binary vector {count + 1:,} is not a word and {dimensions} values; "
            "is the file truncated, or its header wrong?"
        )
        raise InputError(path, None, message)


def _parse_text(
    path: FilePath, lines: Iterator[tuple[int, str]], dimensions: int
) -> Iterator[_WordVector]:
    packer = struct.Struct(f"<{dimensions}f")
    expectation = f"expected a word and {dimensions} numbers"
    for number, line in lines:
        fields = _split_fields(line)
        word_parts = fields[:-dimensions]  # A word may contain spaces.
        values = fields[-dimensions:]
        if len(fields) == dimensions and line.startswith(" "):
            word_parts = [" "]  # A model of characters has a vector for the space.
        has_extra_value = len(word_parts) > 1 and _looks_like_value(word_parts[-1], values)
        if not word_parts or has_extra_value:
            message = (
                f"{expectation}, found {_count_numbers(fields)} numbers; "
                "all vectors must have one length"
            )
            raise InputError(path, number, message)
        try:
            packed = packer.pack(*map(float, values))
        except ValueError:
            wrong = next(field for field in reversed(values) if not _is_number(field))
            message = f"{expectation}, but {wrong!r:.60} is not a number"
            raise InputError(path, number, message) from None
        except OverflowError:
            raise InputError(path, number, "a number is too large for a 32-bit float") from None
        yield _WordVector(number, " ".join(word_parts), packed)


def _looks_like_value(field: str, values: list[str]) -> bool:
    """Return whether a field is written like the vector's values, unlike the end of "route 66"."""
    min_decimals = min(max(map(_count_decimals, values)), MIN_VALUE_DECIMALS)
    return _is_number(field) and _count_decimals(field) >= min_decimals


def _count_decimals(number: str) -> int:
    return len(number.partition(".")[2])


def _split_fields(line: str) -> list[str]:
    """Split at spaces and tabs. Unlike `str.split`, this leaves a no-break space in its word."""
    fields = line.replace("\t", " ").split(" ")
    if all(fields):
        return fields
    return [field for field in fields if field]


def _count_numbers(fields: list[str]) -> int:
    """Count the numbers at the end of a line. The first field is the word, even if it is "1984"."""
    return len(list(takewhile(_is_number, reversed(fields[1:]))))


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _replace_truncated_character(error: UnicodeError) -> tuple[str, int]:
    """Allow a partial character at the end of a word, because word2vec truncates words by bytes."""
    assert isinstance(error, UnicodeDecodeError)
    if error.reason == "invalid continuation byte" and error.object[error.end] in b" \t":
        return "\N{REPLACEMENT CHARACTER}", error.end
    raise error


codecs.register_error(TRUNCATED_WORD_HANDLER, _replace_truncated_character)
