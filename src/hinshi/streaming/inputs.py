"""Listing the input files that the user's paths stand for."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError, format_of, reject_by_extension
from hinshi.io.files import STANDARD_STREAM, FilePath, InputFile
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import ReadOptions

# How Spark, Dask, Arrow, DuckDB and Hugging Face name the files and partitions of one table.
PARQUET_PART_PATH = r"(.*/)?([^/]+=[^/]*/|part[-._]?\d|data_\d|[0-9a-f]{32}-\d|[^/]*\d-of-\d)"
SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS")
EMPTY_FOLDER = "the folder holds no file that hinshi can read"


class Input:
    """A file or pipe to tag, or a folder of Parquet files that form one table."""

    def __init__(
        self,
        file: InputFile,
        relative_path: Path,
        folder: FilePath | None = None,
        parquet_parts: tuple[Path, ...] = (),
    ) -> None:
        self.file = file
        self.name = file.name
        self.relative_path = relative_path  # Its path inside an output folder.
        self.folder = folder  # The folder that the user named, if it was found in one.
        self.parquet_parts = parquet_parts
        self.is_only_input = False  # Whether the user named this file and nothing else.
        # These are set when it is first opened.
        self.format: str | None = None
        self.is_left_out = False

    @property
    def paths(self) -> tuple[Path, ...]:
        """Its regular files. A pipe has none."""
        if self.file.is_regular:
            return (Path(self.file.path),)
        return self.parquet_parts


def list_inputs(
    paths: Iterable[FilePath],
    options: ReadOptions,
    notes: Notes,
    output: FilePath = STANDARD_STREAM,
) -> list[Input]:
    """Return the inputs for these files and folders, or standard input if there are none.

    No file is opened, but a missing one is reported now, before any work. `output` is skipped if it
    is inside one of the folders.
    """
    paths = list(paths) or [STANDARD_STREAM]
    inputs: list[Input] = []
    for given in paths:
        path = Path(given)
        if given == STANDARD_STREAM:
            inputs.append(Input(InputFile(given, options.encoding), Path("stdin")))
        elif path.is_dir():
            # The outputs of several folders are kept apart, each under its folder's name.
            prefix = Path(path.resolve().name) if len(paths) > 1 else Path()
            found = list(_list_folder(path, prefix, options, notes, os.path.realpath(output)))
            if not found:
                raise InputError(given, None, EMPTY_FOLDER)
            inputs += found
        else:
            _check_readable(path, options)
            inputs.append(Input(InputFile(given, options.encoding), Path(path.name)))
    inputs[0].is_only_input = len(paths) == 1 and inputs[0].folder is None
    return inputs


def note_left_out(source: str, reason: str, notes: Notes) -> None:
    """Report a file that is skipped. Folders often hold images or metadata beside documents."""
    notes.add(f"{source}: left out: {reason}")


def _check_readable(path: Path, options: ReadOptions) -> None:
    path.stat()  # This raises an error if the file is missing.
    if not os.access(path, os.R_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    if not options.format:
        reject_by_extension(path)


def _list_folder(
    folder: Path, prefix: Path, options: ReadOptions, notes: Notes, output: str
) -> Iterator[Input]:
    for path, parquet_parts in _walk(folder, output):
        file = InputFile(path, options.encoding)
        if path == folder:  # The whole folder is one Parquet table.
            yield Input(file, Path(folder.resolve().name), parquet_parts=parquet_parts)
            continue
        if not parquet_parts:
            if not file.is_regular:
                note_left_out(file.name, "this is not a regular file", notes)
                continue
            try:
                _check_readable(path, options)
            except FileTypeError as error:
                note_left_out(file.name, error.fault, notes)
                continue
        yield Input(file, prefix / path.relative_to(folder), folder, parquet_parts)


def _walk(
    folder: Path, output: str, ancestors: tuple[str, ...] = ()
) -> Iterator[tuple[Path, tuple[Path, ...]]]:
    """Yield each file with no parts, and each folder that is a Parquet table with its parts."""
    real_path = os.path.realpath(folder)
    if real_path in ancestors:  # A symbolic link leads back up the tree.
        return
    parquet_parts = _find_parquet_parts(folder)
    if parquet_parts:
        yield folder, parquet_parts
        return
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name) or _is_output(path, output):
            continue
        if path.is_dir():
            yield from _walk(path, output, (*ancestors, real_path))
        else:
            yield path, ()


def _is_hidden(name: str) -> bool:
    """Return whether a file is hidden, a backup, or something that Office or a system left."""
    return name.startswith((".", "~$")) or name.endswith("~") or name in SYSTEM_FILES


def _is_output(path: Path, real_output: str) -> bool:
    # Resolving every path would take much of the time that a folder of small files needs.
    may_match = real_output.endswith(path.name) or path.is_symlink() or os.name != "posix"
    return may_match and os.path.realpath(path) == real_output


def _find_parquet_parts(folder: Path) -> tuple[Path, ...]:
    """Return the folder's files if together they are one Parquet table, or else nothing."""
    is_marked_as_table = format_of(folder) == "parquet" or (folder / "_SUCCESS").exists()
    parts = []
    for root, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "_"))]
        if any("=" not in name for name in subfolders):  # A partition is named like year=2024.
            return ()
        for name in names:
            if name.startswith((".", "_")):
                continue
            path = Path(root, name)
            if format_of(path) != "parquet":
                return ()
            relative = path.relative_to(folder).as_posix()
            if not (is_marked_as_table or re.match(PARQUET_PART_PATH, relative)):
                return ()
            parts.append(path)
    return tuple(sorted(parts))
