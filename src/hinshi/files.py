"""Reading text from files and pipes, and writing files that appear whole or not at all."""

from __future__ import annotations

import codecs
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from select import select
from typing import BinaryIO, cast

import webencodings

from hinshi.errors import HinshiError, InputError

FilePath = str | os.PathLike[str]

STANDARD_STREAM = "-"
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
COMPRESSED_STARTS = (b"\x1f\x8b", b"BZh", b"\xfd7z", b"(\xb5/")
PARQUET_START = b"PAR1\x15"
CHUNK_BYTES = 1 << 16
LONGEST_LINE = 64_000_000
PAUSE_SECONDS = 1.0
TYPING_PAUSE_SECONDS = 0.05  # Long enough to take pasted lines together.


def source_name(path: FilePath) -> str:
    """What messages call an input."""
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


def read_text(
    path: FilePath, encoding: str | None = None, advance: Callable[[int], object] | None = None
) -> Iterator[str]:
    """A file's text in chunks, as soon as they arrive, with every line end as a line feed.

    The file may be compressed, and "-" is standard input. A byte order mark overrides `encoding`,
    which is UTF-8 by default. `advance` is told how many more stored bytes have been read.
    An empty chunk says that a terminal or pipe has paused, perhaps to wait for an answer.
    """
    source, line = source_name(path), 1
    codec = _codec(encoding or "utf-8")
    decoder = webencodings.IncrementalDecoder(codec, errors="strict")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for index, data in enumerate(read_bytes(path, advance)):
        if data is None:
            yield ""
            continue
        if index == 0 and data.startswith(PARQUET_START):
            raise InputError(
                source, None, "this is Parquet, not text; to tag it, pass --from parquet"
            )
        try:
            text = newlines.decode(decoder.decode(data, final=not data), final=not data)
        except UnicodeError as error:
            name = (decoder.encoding or codec).name
            fault = f"the text is not {name}"
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(name).count("\n")
                fault = f"byte 0x{error.object[error.start]:02x} is not {name}"
            advice = "name the file's encoding with --encoding, such as cp1252"
            raise InputError(source, line, f"{fault}; {advice}") from None
        if index == 0 and text[:100].count("\0") > len(text[:100]) // 4 + 1:
            fault = "this is not text; if it is UTF-16 with no byte order mark, pass --encoding"
            raise InputError(source, 1, f"{fault} utf-16-le or utf-16-be")
        line += text.count("\n")
        if text:
            yield text


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """The lines of `read_text`, without their line ends."""
    line, unfinished, length = 1, [], 0
    for text in read_text(path, encoding):
        lines = text.split("\n")
        unfinished.append(lines[0])
        length += len(lines[0])
        if length > LONGEST_LINE:
            fault = f"a line is longer than the limit of {LONGEST_LINE:,} characters"
            raise InputError(source_name(path), line, fault)
        if len(lines) > 1:
            lines[0] = "".join(unfinished)
            unfinished = [lines.pop()]
            line, length = line + len(lines), len(unfinished[0])
            yield from lines
    if length:
        yield "".join(unfinished)


def _codec(name: str) -> webencodings.Encoding:
    try:
        "a".encode(name)  # Also refuses the codecs that are not for text, such as base64.
    except (LookupError, UnicodeError):
        raise HinshiError(f"unknown encoding {name!r}; try utf-8, cp1252 or utf-16-le") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def read_bytes(
    path: FilePath, advance: Callable[[int], object] | None = None
) -> Iterator[bytes | None]:
    """Decompressed chunks, with None for each pause, and then an empty one."""
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else Path(path).open("rb") as raw:
        try:
            file, position = decompressed(cast(io.BufferedReader, raw)), 0
            while data := file.read1(CHUNK_BYTES):
                if advance:
                    step = raw.tell() - position if raw.seekable() else len(data)
                    position += step
                    advance(step)
                yield data
                if file is raw and len(data) < CHUNK_BYTES and _pauses(raw):
                    yield None
        except Exception as error:  # Each compression library has error classes of its own.
            raise InputError(source_name(path), None, f"cannot be read: {error}") from error
    yield b""


def decompressed(raw: io.BufferedReader) -> io.BufferedReader:
    # Importing xopen takes as long as tagging a short book, so plain files do without it.
    if not raw.peek().startswith(COMPRESSED_STARTS):
        return raw
    from xopen import xopen

    return cast(io.BufferedReader, xopen(raw, "rb", threads=0))


def _pauses(file: BinaryIO) -> bool:
    if file.isatty():
        return os.name != "posix" or not select([file], [], [], TYPING_PAUSE_SECONDS)[0]
    return os.name == "posix" and not (file.seekable() or select([file], [], [], PAUSE_SECONDS)[0])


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


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error.

    A link to the file and its permissions are kept. A device or pipe is simply written to.
    """
    path = Path(path)
    old = path.stat() if path.exists() else None
    descriptor = path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"))
    if descriptor or (old and not stat.S_ISREG(old.st_mode)):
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
