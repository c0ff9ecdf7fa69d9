"""Reading text from files and pipes, and writing files that appear whole or not at all."""

from __future__ import annotations

import codecs
import io
import json
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from select import select
from typing import Any, BinaryIO, cast

from hinshi.errors import HinshiError, InputError
from hinshi.io.file_types import COMPRESSIONS, refuse_binary

FilePath = str | os.PathLike[str]
Advance = Callable[[int], object] | None  # Is told how many more stored bytes have been read.

STANDARD_STREAM = "-"
# gzip, bzip2, xz and Zstandard. Text may well begin with bzip2's first three letters.
COMPRESSED_START = re.compile(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)|\xfd7zXZ|\(\xb5/\xfd")
# Files that bear these names are nearly always in the larger set that Windows writes.
AS_IN_BROWSERS = {
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "utf-16": "utf-16-le",
}
CHUNK_BYTES = 1 << 16
LONGEST_START = 4096
LONGEST_LINE = 64_000_000
PAUSE_SECONDS = 0.05  # Long enough to take pasted lines together.


def source_name(path: FilePath) -> str:
    """What messages call an input."""
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def read_text(
    path: FilePath, encoding: str | None = None, advance: Advance = None, errors: str = "strict"
) -> Iterator[str]:
    """A file's text in chunks, as soon as they arrive, with every line end as a line feed.

    The file may be compressed, and "-" is standard input. A byte order mark overrides `encoding`,
    which is UTF-8 by default. An empty chunk says that a terminal or pipe has paused.
    """
    return decode(read_bytes(path, advance), source_name(path), encoding, errors)


def decode(
    chunks: Iterable[bytes | None], source: str, encoding: str | None, errors: str = "strict"
) -> Iterator[str]:
    """Turns the chunks of `read_bytes` into those of `read_text`."""
    line, decoder, codec = 1, None, ""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for data in chunks:
        if data is None:
            yield ""
            continue
        if decoder is None:
            codec = codec_of(data, encoding)
            refuse_binary(source, data, codec)
            decoder = codecs.getincrementaldecoder(codec)(errors)
        try:
            text = newlines.decode(decoder.decode(data, final=not data), final=not data)
        except UnicodeError as error:
            fault = f"the text is not {codec}"
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(codec, "ignore").count("\n")
                fault = f"byte 0x{error.object[error.start]:02x} is not {codec}"
            advice = "name the file's encoding with --encoding, such as cp1252, cp932 or gbk"
            raise InputError(source, line, f"{fault}; {advice}") from None
        line += text.count("\n")
        if text:
            yield text


def codec_of(start: bytes, encoding: str | None) -> str:
    """The codec for a file that begins with these bytes, and is said to be in `encoding`."""
    encoding = (encoding or "utf-8").lower().replace("windows-31j", "cp932")
    try:
        "a".encode(encoding)  # Also refuses the codecs that are not for text, such as base64.
    except (LookupError, UnicodeError):
        raise HinshiError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None
    named, found = codecs.lookup(encoding).name, json.detect_encoding(start)
    # The first three are found by a byte order mark. Otherwise "utf-16" leaves the order open.
    if found in ("utf-8-sig", "utf-16", "utf-32") or found.startswith(f"{named}-"):
        return found
    return AS_IN_BROWSERS.get(named, named)


def read_lines(
    path: FilePath, encoding: str | None = None, errors: str = "strict"
) -> Iterator[str]:
    """The lines of `read_text`, without their line ends."""
    return lines_of(read_text(path, encoding, errors=errors), source_name(path))


def lines_of(chunks: Iterable[str], source: str) -> Iterator[str]:
    line, unfinished, length = 1, [], 0
    for text in chunks:
        lines = text.split("\n")
        unfinished.append(lines[0])
        length += len(lines[0])
        if length > LONGEST_LINE:
            fault = f"a line is longer than the limit of {LONGEST_LINE:,} characters"
            raise InputError(source, line, fault)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            line, length = line + len(lines), len(unfinished[0])
            yield from lines
    if length:
        yield "".join(unfinished)


def read_bytes(path: FilePath, advance: Advance = None) -> Iterator[bytes | None]:
    """Decompressed chunks, with None for each pause, and then an empty one.

    The first chunk ends with the first line that is not blank, however the bytes arrive.
    """
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else Path(path).open("rb") as raw:
        try:
            file: Any = raw
            data, position = _start(raw), 0
            # Importing xopen takes as long as tagging a short book, so plain files do without it.
            if COMPRESSED_START.match(data):
                from xopen import xopen

                file = xopen(io.BufferedReader(_Rewound(data, raw)), "rb", threads=0)
                data = _start(file)
            while data:
                if advance:
                    step = raw.tell() - position if raw.seekable() else len(data)
                    position += step
                    advance(step)
                yield data
                if file is raw and len(data) < CHUNK_BYTES and _pauses(raw):
                    yield None
                data = file.read1(CHUNK_BYTES)
        except Exception as error:  # Each compression library has error classes of its own.
            raise InputError(source_name(path), None, f"cannot be read: {error}") from error
    yield b""


def _start(file: BinaryIO) -> bytes:
    start = b""
    while not start.strip() and (line := file.readline(LONGEST_START - len(start))):
        start += line
    return start


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, which a pipe cannot do by seeking."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), cast(io.BufferedReader, rest)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)


def _pauses(file: BinaryIO) -> bool:
    if os.name != "posix":
        return file.isatty()
    return not (file.seekable() or select([file], [], [], PAUSE_SECONDS)[0])


@contextmanager
def writing(path: FilePath) -> Iterator[Callable[[bytes], object]]:
    """A function that writes to "-", or through `replacing`, compressed if the name says so."""
    suffix = Path(path).suffix.lower()
    with nullcontext(sys.stdout.buffer) if path == STANDARD_STREAM else replacing(path) as file:
        if suffix in COMPRESSIONS:
            from xopen import xopen

            with xopen(file, "wb", format=suffix[1:], threads=0) as compressed:
                yield compressed.write
            return

        def write(data: bytes) -> None:
            # Under `python -u`, standard output is raw and may take only a part.
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            file.flush()

        yield write


def names_a_stream(path: Path) -> bool:
    """Whether it stands for something that is open already, which may be a file."""
    return path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"))


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error.

    A link to the file and its permissions are kept. A device or pipe is simply written to.
    """
    path = Path(path)
    old = path.stat() if path.exists() else None
    if names_a_stream(path) or (old and not stat.S_ISREG(old.st_mode)):
        with path.open("ab") as stream:
            yield stream
        return
    if old:
        path.open("ab").close()  # A rename would get past a read-only file's protection.

    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with draft.open("wb") as file:
            yield file
        if old:
            with suppress(OSError, AttributeError):  # Not for every user, nor on Windows.
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
