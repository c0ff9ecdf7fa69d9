"""Decoding bytes by the rules that browsers follow, and splitting the text into lines."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

import webencodings

from hinshi.errors import HinshiError, InputError
from hinshi.io.file_types import reject_binary

MAX_LINE_LENGTH = 64_000_000
STRICT = "hinshi.strict"  # The name of the codec error handler that is registered below.
FIRST_PRINTABLE_HIGH_BYTE = 0xA0


class EncodingError(InputError):
    """A file is not in the encoding that it is read with."""

    def __str__(self) -> str:
        advice = "name the file's encoding with --encoding, such as cp1252, cp932 or gbk"
        return f"{super().__str__()}; {advice}"


def _fill_code_page_gap(error: UnicodeError) -> tuple[str, int]:
    """Decode an unassigned byte of a Windows code page as a control character, as browsers do."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        byte = error.object[error.start]
        if byte < FIRST_PRINTABLE_HIGH_BYTE:
            return chr(byte), error.start + 1
    raise error


codecs.register_error(STRICT, _fill_code_page_gap)


@cache
def find_encoding(name: str | None) -> webencodings.Encoding:
    """Return the encoding with this name on the web, or else in Python. The default is UTF-8."""
    if not name:
        return webencodings.UTF8
    try:
        encoding = _web_encoding(name) or _python_encoding(name)
    except (LookupError, ValueError):
        raise HinshiError(f"unknown encoding {name!r}; try utf-8, cp1252 or utf-16") from None
    if encoding.name == "gbk":  # The web standard decodes GBK as its superset.
        return webencodings.lookup("gb18030")
    return encoding


def _web_encoding(name: str) -> webencodings.Encoding | None:
    encoding = webencodings.lookup(name)
    # "replacement" stands for encodings that browsers decline to decode, such as ISO-2022-KR.
    if encoding is None or encoding.name == "replacement":
        return None
    return encoding


def _python_encoding(name: str) -> webencodings.Encoding:
    "a".encode(name)  # This raises LookupError for a codec that is not for text, such as base64.
    codec = codecs.lookup(name)
    return _web_encoding(codec.name) or webencodings.Encoding(codec.name, codec)


def decode_start(start: bytes, encoding: str | None) -> str:
    """Decode the first bytes of a file, and drop any that are invalid."""
    text, _ = webencodings.decode(start, find_encoding(encoding), "ignore")
    return str(text)


def decode(
    chunks: Iterable[bytes | None],
    source: str,
    encoding: str | None,
    errors: str = STRICT,
    keep_line_ends: bool = False,
) -> Iterator[str]:
    """Decode a stream of chunks, the last of which is empty.

    A byte order mark overrides `encoding`. Every line end becomes a line feed, unless
    `keep_line_ends` is set. A chunk that is None, which means that a pipe has paused, yields "".
    """
    decoder = webencodings.IncrementalDecoder(find_encoding(encoding), errors)
    newlines = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
    line_number = 1
    for data in chunks:
        if data is None:
            yield ""
            continue
        is_last = not data
        must_flush = is_last
        if decoder.encoding is None:  # This is the start of the file.
            reject_binary(source, data, decode_start(data, encoding))
            # The decoder waits for enough bytes to rule out a byte order mark, but whoever sent
            # a shorter first line may be waiting for its tags.
            if len(data) < len(codecs.BOM_UTF8) and data.endswith(b"\n"):
                must_flush = True
        try:
            text = newlines.decode(decoder.decode(data, must_flush), final=is_last)
        except UnicodeError as error:
            raise _encoding_error(error, decoder.encoding, source, line_number) from None
        line_number += text.count("\n")
        if text:
            yield text


def _encoding_error(
    error: UnicodeError, encoding: webencodings.Encoding, source: str, first_line: int
) -> EncodingError:
    """Locate an error in the chunk that starts on `first_line`."""
    if not isinstance(error, UnicodeDecodeError):
        return EncodingError(source, first_line, f"the text is not {encoding.name}")
    valid_text, _ = encoding.codec_info.decode(error.object[: error.start], "ignore")
    line = first_line + valid_text.count("\n")
    byte = error.object[error.start]
    return EncodingError(source, line, f"byte 0x{byte:02x} is not {encoding.name}")


def split_lines(chunks: Iterable[str], source: str, keep_line_ends: bool = False) -> Iterator[str]:
    """Split the chunks from `decode` into lines. Pass both the same `keep_line_ends`."""
    return chain.from_iterable(_line_batches(chunks, source, keep_line_ends))


def _line_batches(chunks: Iterable[str], source: str, keep_ends: bool) -> Iterator[list[str]]:
    """Yield the lines that each chunk completes. That is much faster than yielding each line."""
    line_number = 1
    unfinished: list[str] = []  # The pieces of the line that has not ended yet.
    unfinished_length = 0
    for text in chunks:
        lines = _split_chunk(text, keep_ends)
        unfinished.append(lines[0])
        unfinished_length += len(lines[0])
        if unfinished_length > MAX_LINE_LENGTH:
            message = f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(source, line_number, message)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            unfinished_length = len(unfinished[0])
            line_number += len(lines)
            yield lines
    if unfinished_length:
        yield ["".join(unfinished)]


def _split_chunk(text: str, keep_ends: bool) -> list[str]:
    """Split text at its line ends. The last item is what follows the last one, and may be empty."""
    if not keep_ends:
        return text.split("\n")
    lines = io.StringIO(text, newline="").readlines()
    if not text or text.endswith(("\n", "\r")):
        lines.append("")
    return lines
