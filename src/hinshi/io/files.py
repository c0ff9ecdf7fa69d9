"""Reading text from files and pipes, and writing files that appear whole or not at all."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from hinshi.errors import InputError
from hinshi.io.byte_stream import ByteStream, Chunks, Progress
from hinshi.io.decoding import STRICT, decode, split_lines
from hinshi.io.file_types import COMPRESSIONS

FilePath = str | os.PathLike[str]

STANDARD_STREAM = "-"  # As a path, this stands for standard input or standard output.
# The limit for anything that is held in memory whole, such as a row, a sentence or a paragraph.
MAX_RECORD_SIZE = 32_000_000
MAX_DRAFT_STEM = 50  # Keeps a temporary file's name within the file system's limit.


class InputFile:
    """A file or pipe, perhaps compressed, that is opened only once. "-" is standard input.

    It can be read once, and before that any number of times through `preview` or `start`.
    """

    def __init__(self, path: FilePath, encoding: str | None = None) -> None:
        is_stdin = path == STANDARD_STREAM
        self.path = path
        self.name = "<stdin>" if is_stdin else os.fspath(path)  # What messages call it.
        self.encoding = encoding
        self.is_regular = not is_stdin and Path(path).is_file()
        self.is_terminal = is_stdin and sys.stdin.isatty()
        self.is_preview = False
        self.progress: Progress = None
        self._stream = ByteStream(None if is_stdin else Path(path), self.name, self.is_regular)

    def preview(self) -> InputFile:
        """Return a view of this file that can be read without consuming it, even for a pipe."""
        view = InputFile.__new__(InputFile)  # Importing `copy` would slow the start of every run.
        vars(view).update(vars(self))
        view.is_preview = True
        view.progress = None
        return view

    def chunks(self) -> Chunks:
        """Yield the bytes in chunks. The first ends with the first line that is not blank."""
        if self.is_preview:
            return self._stream.preview()
        return self._stream.read(self.progress)

    def text(self, errors: str = STRICT, keep_line_ends: bool = False) -> Iterator[str]:
        """Yield chunks of text as they arrive. An empty chunk means that a pipe has paused."""
        return decode(self.chunks(), self.name, self.encoding, errors, keep_line_ends)

    def lines(self, errors: str = STRICT, keep_line_ends: bool = False) -> Iterator[str]:
        """Yield the lines of the text."""
        return split_lines(self.text(errors, keep_line_ends), self.name, keep_line_ends)

    def start(self, size: int, end: bytes | None = None) -> bytes:
        """Preview the first `size` bytes, or fewer if the pattern `end` matches sooner."""
        start = b""
        for chunk in self._stream.preview():
            start = (start + (chunk or b""))[:size]
            if end and (match := re.search(end, start)):
                return start[: match.end()]
            if len(start) == size:
                break
        return start

    def copy_to(self, target: BinaryIO) -> None:
        """Write the decompressed bytes to another file, for a library that needs to seek."""
        target.writelines(filter(None, self.chunks()))

    def close(self) -> None:
        self._stream.close()


def read_bytes(path: FilePath) -> Chunks:
    """Yield a file's decompressed bytes in chunks. None means that a pipe has paused."""
    return InputFile(path).chunks()


def read_text(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's text in chunks, with every line end as a line feed.

    A byte order mark overrides `encoding`, which is UTF-8 by default.
    """
    return InputFile(path, encoding).text()


def read_lines(path: FilePath, encoding: str | None = None, errors: str = STRICT) -> Iterator[str]:
    """Yield the lines of `read_text`, without their line ends."""
    return InputFile(path, encoding).lines(errors=errors)


@contextmanager
def writing(path: FilePath) -> Iterator[Callable[[bytes], object]]:
    """Provide a function that writes bytes to a file, or to standard output for "-".

    The file is written through `replacing`, and is compressed if its extension says so.
    """
    suffix = Path(path).suffix.lower()
    output = nullcontext(sys.stdout.buffer) if path == STANDARD_STREAM else replacing(path)
    with output as file:
        if suffix in COMPRESSIONS:
            from xopen import xopen

            with xopen(file, "wb", format=suffix.removeprefix("."), threads=0) as compressed:
                yield compressed.write
        else:
            yield partial(_write_all, file)


def _write_all(file: BinaryIO, data: bytes) -> None:
    # Under `python -u`, standard output is unbuffered, and one call may write only a part.
    rest = memoryview(data)
    while rest:
        written = file.write(rest)
        rest = rest[written:]
    file.flush()


def _is_open_stream(path: Path) -> bool:
    """Return whether the path refers to an open file descriptor, as /dev/stdout does."""
    return path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"))


def check_replaceable(path: FilePath) -> None:
    """Raise `InputError` if writing to this path would destroy data, as `-o *.txt` could.

    An empty file may be replaced, so that a path from `mktemp` works as an output.
    """
    file = Path(path)
    if file.is_file() and file.stat().st_size and not _is_open_stream(file):
        raise InputError(path, None, "this file exists; pass --force to replace it")


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Provide a binary file that replaces `path` only if the block ends without an error.

    Symbolic links and permissions are kept. A device or pipe is simply written to.
    """
    path = Path(path)
    old_status = path.stat() if path.exists() else None
    if _is_open_stream(path) or (old_status and not stat.S_ISREG(old_status.st_mode)):
        with path.open("ab") as stream:
            yield stream
        return
    if old_status:
        # This fails for a read-only file, whose protection a rename would bypass.
        path.open("ab").close()

    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:MAX_DRAFT_STEM]}.{os.urandom(4).hex()}.part")
    try:
        # The old file may be private, so its replacement stays private until it is complete.
        draft.touch(0o600 if old_status else 0o666, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with draft.open("wb") as file:
            yield file
        if old_status:
            _copy_permissions(old_status, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(status: os.stat_result, path: Path) -> None:
    with suppress(OSError, AttributeError):  # Not every user may do this, and Windows cannot.
        os.chown(path, status.st_uid, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))
