"""The files that the user's paths stand for."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError, format_of, refuse_by_name
from hinshi.io.files import STANDARD_STREAM, FilePath, InputFile
from hinshi.streaming.options import Notes, Reading

# How Spark, Dask, Arrow, DuckDB and Hugging Face name a table's files and partitions.
PART = r"(.*/)?([^/]+=[^/]*/|part[-._]?\d|data_\d|[0-9a-f]{32}-\d|[^/]*\d-of-\d)"
EMPTY_FOLDER = "the folder holds no file that hinshi can read"


class Input:
    def __init__(
        self,
        file: InputFile,
        relative: Path,
        folder: FilePath | None = None,
        parts: tuple[Path, ...] = (),
    ) -> None:
        self.file = file
        self.name = file.name
        self.relative = relative  # Where it goes in a mirrored tree.
        self.folder = folder  # The one that the user named, if it was found there.
        self.parts = parts  # The files of a Parquet table that is a folder.
        self.is_alone = False  # Whether the user named this file and nothing else.
        # These are found out when it is first opened.
        self.format: str | None = None
        self.is_left_out = False

    @property
    def paths(self) -> tuple[Path, ...]:
        """Its ordinary files. A pipe has none."""
        return (Path(self.file.path),) if self.file.is_regular else self.parts


def list_inputs(
    paths: Iterable[FilePath], reading: Reading, notes: Notes, output: FilePath = STANDARD_STREAM
) -> list[Input]:
    """Opens nothing, but finds a missing file before any work. Folders leave out `output`."""
    paths = list(paths) or [STANDARD_STREAM]
    inputs: list[Input] = []
    for given in paths:
        path = Path(given)
        if given == STANDARD_STREAM:
            inputs.append(Input(InputFile(given, reading.encoding), Path("stdin")))
        elif path.is_dir():
            # The trees of several folders are kept apart.
            top = Path(path.resolve().name) if len(paths) > 1 else Path()
            found = list(_in_folder(path, top, reading, notes, os.path.realpath(output)))
            if not found:
                raise InputError(given, None, EMPTY_FOLDER)
            inputs += found
        else:
            _check_readable(path, reading)
            inputs.append(Input(InputFile(given, reading.encoding), Path(path.name)))
    inputs[0].is_alone = len(paths) == 1 and inputs[0].folder is None
    return inputs


def note_left_out(error: InputError, notes: Notes) -> None:
    """A folder often holds pictures, or a table of metadata, beside its documents."""
    notes[f"{error.source}: left out: {error.fault}"] = 0


def _check_readable(path: Path, reading: Reading) -> None:
    path.stat()
    if not os.access(path, os.R_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if not reading.format:
        refuse_by_name(path)


def _in_folder(
    folder: Path, top: Path, reading: Reading, notes: Notes, left_out: str
) -> Iterator[Input]:
    for path, parts in _walk(folder, left_out):
        file = InputFile(path, reading.encoding)
        if path == folder:  # It is one Parquet table.
            yield Input(file, Path(folder.resolve().name), None, parts)
            continue
        try:
            if not (parts or file.is_regular):
                raise FileTypeError(path, None, "this is no ordinary file")
            if not parts:
                _check_readable(path, reading)
        except FileTypeError as error:
            note_left_out(error, notes)
        else:
            yield Input(file, top / path.relative_to(folder), folder, parts)


def _walk(
    folder: Path, left_out: str, above: tuple[str, ...] = ()
) -> Iterator[tuple[Path, tuple[Path, ...]]]:
    """Each file, and each folder that is a Parquet table, with its parts."""
    if (real := os.path.realpath(folder)) in above:  # A link leads back up the tree.
        return
    if parts := _parquet_parts(folder):
        yield folder, parts
        return
    for path in sorted(folder.iterdir()):
        # Resolving every path would take much of the time that a folder of small files needs.
        may_be_output = left_out.endswith(path.name) or path.is_symlink() or os.name != "posix"
        if not (_is_hidden(path.name) or (may_be_output and os.path.realpath(path) == left_out)):
            yield from _walk(path, left_out, (*above, real)) if path.is_dir() else [(path, ())]


def _is_hidden(name: str) -> bool:
    """Also what Office, macOS, Windows and Spark leave beside a user's files."""
    leftovers = ("__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS")
    return name.startswith((".", "~$")) or name.endswith("~") or name in leftovers


def _parquet_parts(folder: Path) -> tuple[Path, ...]:
    """The folder's files, if together they are one table."""
    is_table = format_of(folder) == "parquet" or (folder / "_SUCCESS").exists()
    parts = []
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] not in "._"]
        if any("=" not in name for name in folders):
            return ()
        for path in (Path(root, name) for name in names if name[0] not in "._"):
            is_part = is_table or re.match(PART, path.relative_to(folder).as_posix())
            if not is_part or format_of(path) != "parquet":
                return ()
            parts.append(path)
    return tuple(sorted(parts))
