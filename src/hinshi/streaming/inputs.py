"""The files that the user's paths stand for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.file_types import FileTypeError, format_of
from hinshi.files import STANDARD_STREAM, FilePath, read_bytes, source_name
from hinshi.streaming.detection import detect_format
from hinshi.streaming.options import Notes, Reading

# How Spark, Dask, Arrow, DuckDB and Hugging Face name a table's files and partitions.
PART = r"(.*/)?([^/]+=[^/]*/|part[-._]?\d|data_\d|[0-9a-f]{32}-\d|[^/]*\d-of-\d)"


class Input(NamedTuple):
    path: FilePath
    relative: Path  # Where it goes in a mirrored tree.
    format: str | None  # None for a pipe, which can be read only once.
    parts: tuple[Path, ...] = ()  # The files of a Parquet table that is a folder.

    @property
    def name(self) -> str:
        return source_name(self.path)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.parts or (() if self.format is None else (Path(self.path),))


def list_inputs(
    paths: Iterable[FilePath], reading: Reading, notes: Notes, output: FilePath = STANDARD_STREAM
) -> list[Input]:
    """A missing or unreadable file is found here, before any work. Folders leave out `output`."""
    inputs: list[Input] = []
    paths, left_out = list(paths) or [STANDARD_STREAM], os.path.realpath(output)
    for given in paths:
        path = Path(given)
        if given == STANDARD_STREAM:
            inputs.append(Input(given, Path("stdin"), None))
        elif not path.is_dir():
            path.stat()
            format = _format(path, reading) if path.is_file() else None
            inputs.append(Input(given, Path(path.name), format))
        else:
            top = Path(path.resolve().name)
            found = list(_in_folder(path, reading, notes, left_out))
            if not found:
                raise InputError(given, None, "the folder holds no file that hinshi can read")
            for file, format, parts in found:
                below = file.relative_to(path)
                relative = top / below if len(paths) > 1 or file == path else below
                inputs.append(Input(file, relative, format, parts))
    return inputs


def _format(file: Path, reading: Reading) -> str:
    return detect_format(file, read_bytes(file), reading)[0]


def _in_folder(
    folder: Path, reading: Reading, notes: Notes, left_out: str, above: tuple[str, ...] = ()
) -> Iterator[tuple[Path, str, tuple[Path, ...]]]:
    if (real := os.path.realpath(folder)) in above:  # A link leads back up the tree.
        return
    if parts := _parquet_parts(folder):
        yield folder, "parquet", parts
        return
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name) or os.path.realpath(path) == left_out:
            continue
        if path.is_dir():
            yield from _in_folder(path, reading, notes, left_out, (*above, real))
        elif not path.is_file():
            notes[f"{path}: left out, as it is no ordinary file"] = 0
        else:
            try:
                # --field is for the folder's tables, and makes no table of its other files.
                yield path, _format(path, reading._replace(field=None)), ()
            except FileTypeError as error:
                notes[f"{path}: left out: {error.fault}"] = 0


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
