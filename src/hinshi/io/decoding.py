"""Bytes into text, by the rules that browsers follow, and text into lines."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

import webencodings

from hinshi.errors import HinshiError, InputError
from hinshi.io.file_types import refuse_binary

MAX_LINE_LENGTH = 64_000_000
STRICT = "hinshi.strict"


class EncodingError(InputError):
    """A file is not in the encoding that it is read with."""

    def __str__(self) -> str:
        advice = "name the file's encoding with --encoding, such as cp1252, cp932 or gbk"
        return f"{super().__str__()}; {advice}"


def _fill_code_page_gap(error: UnicodeError) -> tuple[str, int]:
    """Browsers read the unused bytes of Windows' code pages as control characters."""
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        byte = error.object[error.start]
        if byte < 0xA0:
            return chr(byte), error.start + 1
    raise error


codecs.register_error(STRICT, _fill_code_page_gap)


@cache
def find_encoding(name: str | None) -> webencodings.Encoding:
    """The encoding with this label on the web, or with this name in Python."""
    try:
        encoding = webencodings.lookup(name or "utf-8")
        if name and (encoding is None or encoding.name == "replacement"):
            "a".encode(name)  # Refuses the codecs that are not for text, such as base64.
            codec = codecs.lookup(name)
            encoding = webencodings.lookup(codec.name)
            if encoding is None or encoding.name == "replacement":
                encoding = webencodings.Encoding(codec.name, codec)
    except (LookupError, ValueError):
        raise HinshiError(f"unknown encoding {name!r}; try utf-8, cp1252 or utf-16") from None
    # The standard decodes GBK as its superset.
    return webencodings.lookup("gb18030") if encoding.name == "gbk" else encoding


def decode_start(start: bytes, encoding: str | None) -> str:
    """The first bytes of a file as text, without whatever cannot be decoded."""
    return str(webencodings.decode(start, find_encoding(encoding), "ignore")[0])


def decode(
    chunks: Iterable[bytes | None],
    source: str,
    encoding: str | None,
    errors: str = STRICT,
    keep_line_ends: bool = False,
) -> Iterator[str]:
    """A byte order mark overrides `encoding`. None, which is a pause, gives an empty chunk."""
    decoder = webencodings.IncrementalDecoder(find_encoding(encoding), errors)
    newlines = io.IncrementalNewlineDecoder(None, translate=not keep_line_ends)
    line = 1
    for data in chunks:
        if data is None:
            yield ""
            continue
        is_final = not data
        if decoder.encoding is None:
            refuse_binary(source, data, decode_start(data, encoding))
            # Otherwise the decoder would hold back a first line that is shorter than a mark.
            is_final = is_final or (len(data) < 3 and data.endswith(b"\n"))
        try:
            text = newlines.decode(decoder.decode(data, is_final), final=not data)
        except UnicodeError as error:
            what = "the text"
            if isinstance(error, UnicodeDecodeError):
                before = decoder.encoding.codec_info.decode(error.object[: error.start], "ignore")
                line += before[0].count("\n")
                what = f"byte 0x{error.object[error.start]:02x}"
            raise EncodingError(source, line, f"{what} is not {decoder.encoding.name}") from None
        line += text.count("\n")
        if text:
            yield text


def lines_of(chunks: Iterable[str], source: str, keep_line_ends: bool = False) -> Iterator[str]:
    """The lines of the chunks that `decode` gives with the same `keep_line_ends`."""
    return chain.from_iterable(_line_batches(chunks, source, keep_line_ends))


def _line_batches(chunks: Iterable[str], source: str, keep_ends: bool) -> Iterator[list[str]]:
    number = 1
    unfinished: list[str] = []
    length = 0
    for text in chunks:
        if keep_ends:
            lines = io.StringIO(text, newline="").readlines()
            if text[-1:] in ("\n", "\r", ""):
                lines.append("")
        else:
            lines = text.split("\n")
        unfinished.append(lines[0])
        length += len(lines[0])
        if length > MAX_LINE_LENGTH:
            message = f"a line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(source, number, message)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            length = len(unfinished[0])
            number += len(lines)
            yield lines
    if length:
        yield ["".join(unfinished)]
