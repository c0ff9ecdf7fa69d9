"""Reading text from files and pipes, and writing files that appear whole or not at all."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from select import select
from typing import Any, BinaryIO, cast

from hinshi.errors import InputError
from hinshi.io.decoding import STRICT, decode, lines_of
from hinshi.io.file_types import COMPRESSIONS, FileTypeError

FilePath = str | os.PathLike[str]
Chunks = Iterator[bytes | None]  # None says that a pipe has paused. The last chunk is empty.
Progress = Callable[[int], object] | None  # Is told how many more stored bytes have been read.

STANDARD_STREAM = "-"
# gzip, bzip2, xz and Zstandard. Text may well begin with bzip2's first three letters.
COMPRESSED_START = re.compile(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)|\xfd7zXZ|\(\xb5/\xfd")
CHUNK_BYTES = 1 << 16
MAX_START_BYTES = 4096
MAX_RECORD_SIZE = 32_000_000  # Of whatever is held whole: a row, a sentence, a paragraph.
MAX_KEPT_BYTES = 1 << 18  # After a longer preview, a file is rewound.
PAUSE_SECONDS = 0.05  # Long enough to take pasted lines together.


def source_name(path: FilePath) -> str:
    """What messages call an input."""
    return "<stdin>" if path == STANDARD_STREAM else os.fspath(path)


class InputFile:
    """A file or pipe, perhaps compressed, that is opened once. "-" is standard input.

    It can be read once, and before that any number of times through `preview`.
    """

    def __init__(self, path: FilePath, encoding: str | None = None) -> None:
        self.path = path
        self.name = source_name(path)
        self.encoding = encoding
        self.is_regular = path != STANDARD_STREAM and Path(path).is_file()
        self.is_typed = path == STANDARD_STREAM and sys.stdin.isatty()
        self.is_preview = False
        self.progress: Progress = None
        self._stream = _Stream(path, self.is_regular)

    def preview(self) -> InputFile:
        """A view whose reading uses nothing up, even of a pipe."""
        view = InputFile.__new__(InputFile)
        vars(view).update(vars(self), is_preview=True, progress=None)
        return view

    def chunks(self) -> Chunks:
        """The first chunk ends with the first line that is not blank, however the bytes arrive."""
        return self._stream.preview() if self.is_preview else self._stream.read(self.progress)

    def text(self, errors: str = STRICT, keep_line_ends: bool = False) -> Iterator[str]:
        """Chunks of text, as soon as they arrive. An empty one says that a pipe has paused."""
        return decode(self.chunks(), self.name, self.encoding, errors, keep_line_ends)

    def lines(self, errors: str = STRICT, keep_line_ends: bool = False) -> Iterator[str]:
        return lines_of(self.text(errors, keep_line_ends), self.name, keep_line_ends)

    def start(self, size: int, end: bytes | None = None) -> bytes:
        """A preview of the first bytes, up to the first match of `end` if that comes sooner."""
        start = b""
        for chunk in self._stream.preview():
            start = (start + (chunk or b""))[:size]
            if end and (found := re.search(end, start)):
                return start[: found.end()]
            if len(start) == size:
                break
        return start

    def close(self) -> None:
        self._stream.close()


class _Stream:
    def __init__(self, path: FilePath, can_rewind: bool) -> None:
        self._path = path
        self._can_rewind = can_rewind
        self._raw: BinaryIO | None = None
        self._kept: list[bytes | None] = []  # What previews have read.
        self._kept_bytes = 0
        self._rest: Chunks | None = None  # What follows that, or None if it must be rewound.

    def preview(self) -> Chunks:
        _, rest = self._opened()
        yield from self._kept.copy()
        for chunk in rest:
            if rest is self._rest:
                self._kept.append(chunk)
                self._kept_bytes += len(chunk or b"")
            if self._can_rewind and self._kept_bytes > MAX_KEPT_BYTES:
                self._forget()
            yield chunk

    def read(self, progress: Progress) -> Chunks:
        with closing(self):
            raw, rest = self._opened()
            kept = self._kept
            self._forget()
            position = 0
            for chunk in chain(kept, rest):
                if progress and chunk:
                    step = raw.tell() - position if self._can_rewind else len(chunk)
                    position += step
                    progress(step)
                yield chunk

    def close(self) -> None:
        if self._raw and self._path != STANDARD_STREAM:
            self._raw.close()
        self._raw = None
        self._forget()

    def _forget(self) -> None:
        self._kept = []
        self._kept_bytes = 0
        self._rest = None

    def _opened(self) -> tuple[BinaryIO, Chunks]:
        if self._raw is None:
            is_standard = self._path == STANDARD_STREAM
            self._raw = sys.stdin.buffer if is_standard else Path(self._path).open("rb")  # noqa: SIM115
        elif self._rest is None:
            self._raw.seek(0)
        self._rest = self._rest or _decompressed(self._raw, source_name(self._path))
        return self._raw, self._rest


def read_bytes(path: FilePath) -> Chunks:
    return InputFile(path).chunks()


def read_text(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """A file's text in chunks, with every line end as a line feed. It is UTF-8 by default."""
    return InputFile(path, encoding).text()


def read_lines(path: FilePath, encoding: str | None = None, errors: str = STRICT) -> Iterator[str]:
    """The lines of `read_text`, without their line ends."""
    return InputFile(path, encoding).lines(errors=errors)


def _decompressed(raw: BinaryIO, source: str) -> Chunks:
    try:
        file: Any = raw
        data = _start(raw)
        # Importing xopen takes as long as tagging a short book, so plain files do without it.
        if COMPRESSED_START.match(data):
            from xopen import xopen

            file = xopen(io.BufferedReader(_Rewound(data, raw)), "rb", threads=0)
            data = _start(file)
        while data:
            yield data
            if file is raw and len(data) < CHUNK_BYTES and _pauses(raw):
                yield None
            data = file.read1(CHUNK_BYTES)
    except Exception as error:  # Each compression library has error classes of its own.
        raise FileTypeError(source, None, f"cannot be read: {error}") from error
    yield b""


def _start(file: BinaryIO) -> bytes:
    start = b""
    while not start.strip() and (line := file.readline(MAX_START_BYTES - len(start))):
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


def check_replaceable(path: FilePath) -> None:
    """Refuses a file that holds anything, such as the one that `-o *.txt` would name."""
    file = Path(path)
    if file.is_file() and file.stat().st_size and not names_a_stream(file):
        raise InputError(path, None, "this file exists; pass --force to replace it")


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
