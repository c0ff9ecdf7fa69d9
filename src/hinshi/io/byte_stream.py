"""The bytes of a file or pipe, decompressed, with previews that do not consume them."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from select import select
from typing import Any, BinaryIO, cast

from hinshi.io.file_types import FileTypeError

Chunks = Iterator[bytes | None]  # None means that a pipe has paused. The last chunk is empty.
Progress = Callable[[int], object] | None  # It is called with the number of newly read bytes.

CHUNK_BYTES = 1 << 16
MAX_FIRST_CHUNK_BYTES = 4096
MAX_PREVIEW_BYTES = 1 << 18  # After a longer preview, a file is rewound rather than kept in memory.
PAUSE_SECONDS = 0.05  # Long enough that pasted lines are read together.
# The signatures of gzip, bzip2, xz and Zstandard. xopen detects these too, but importing it takes
# as long as tagging a short book, and it takes any text that starts with "BZh" for bzip2.
COMPRESSED_START = re.compile(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)|\xfd7zXZ|\(\xb5/\xfd")


class ByteStream:
    """An input that is opened on first use. It can be previewed many times, and then read once.

    Previewed chunks are kept and replayed, because a pipe cannot be rewound.
    """

    def __init__(self, path: Path | None, name: str, can_rewind: bool) -> None:
        """A `path` of None stands for standard input. Errors call the input `name`."""
        self._path = path
        self._name = name
        self._can_rewind = can_rewind
        self._raw: BinaryIO | None = None
        self._previewed: list[bytes | None] = []
        self._previewed_bytes = 0
        # The chunks that follow the previewed ones, or None if the next reader must rewind.
        self._unread: Chunks | None = None

    def preview(self) -> Chunks:
        """Yield the chunks from the start, and leave them available for the next reader."""
        _, unread = self._open()
        yield from self._previewed.copy()
        for chunk in unread:
            if unread is self._unread:
                self._previewed.append(chunk)
                self._previewed_bytes += len(chunk or b"")
            if self._can_rewind and self._previewed_bytes > MAX_PREVIEW_BYTES:
                self._drop_preview()
            yield chunk

    def read(self, progress: Progress) -> Chunks:
        """Yield the chunks from the start for the last time, and then close the file."""
        with closing(self):
            raw, unread = self._open()
            previewed = self._previewed
            self._drop_preview()
            position = 0
            for chunk in chain(previewed, unread):
                if progress and chunk:
                    # Progress through a compressed file is measured in its stored bytes.
                    step = raw.tell() - position if self._can_rewind else len(chunk)
                    position += step
                    progress(step)
                yield chunk

    def close(self) -> None:
        if self._raw and self._path:
            self._raw.close()
        self._raw = None
        self._drop_preview()

    def _drop_preview(self) -> None:
        self._previewed = []
        self._previewed_bytes = 0
        self._unread = None

    def _open(self) -> tuple[BinaryIO, Chunks]:
        """Return the underlying file, and the chunks that no preview has read."""
        if self._raw is None:
            self._raw = self._path.open("rb") if self._path else sys.stdin.buffer
        elif self._unread is None:
            self._raw.seek(0)
        if self._unread is None:
            self._unread = _read_chunks(self._raw, self._name)
        return self._raw, self._unread


def _read_chunks(raw: BinaryIO, source: str) -> Chunks:
    try:
        file: Any = raw
        data = _read_first_chunk(raw)
        if COMPRESSED_START.match(data):
            from xopen import xopen

            file = xopen(io.BufferedReader(_Rewound(data, raw)), "rb", threads=0)
            data = _read_first_chunk(file)
        while data:
            yield data
            if file is raw and len(data) < CHUNK_BYTES and _has_paused(raw):
                yield None
            data = file.read1(CHUNK_BYTES)
    except Exception as error:  # Each compression library has error classes of its own.
        raise FileTypeError(source, None, f"cannot be read: {error}") from error
    yield b""


def _read_first_chunk(file: BinaryIO) -> bytes:
    """Read through the first line that is not blank, however slowly the bytes arrive."""
    start = b""
    while not start.strip():
        line = file.readline(MAX_FIRST_CHUNK_BYTES - len(start))
        if not line:
            break
        start += line
    return start


def _has_paused(file: BinaryIO) -> bool:
    """Return whether the file is a pipe or terminal with nothing more to read for now."""
    if os.name != "posix":  # On Windows, `select` takes only sockets.
        return file.isatty()
    if file.seekable():
        return False
    readable, _, _ = select([file], [], [], PAUSE_SECONDS)
    return not readable


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, which a pipe cannot do by seeking."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start = io.BytesIO(start)
        self._rest = cast(io.BufferedReader, rest)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)
