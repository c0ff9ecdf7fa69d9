"""The files that the user's paths stand for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import STANDARD_STREAM, FilePath, InputFile, read_bytes
from hinshi.streaming.detection import detect_format
from hinshi.streaming.options import RECORD_FORMATS, Input, Notes, Reading
from hinshi.streaming.sources import Sources

# How Spark, Dask, Arrow, DuckDB and Hugging Face name a table's files and partitions.
PART = r"(.*/)?([^/]+=[^/]*/|part[-._]?\d|data_\d|[0-9a-f]{32}-\d|[^/]*\d-of-\d)"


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
            for input in found:
                below = input.relative.relative_to(path)
                is_under_top = len(paths) > 1 or input.relative == path
                inputs.append(input._replace(relative=top / below if is_under_top else below))
    return inputs


def _in_folder(folder: Path, reading: Reading, notes: Notes, left_out: str) -> Iterator[Input]:
    """A folder often holds pictures, or a table of metadata, beside its documents."""
    for path, parts in _walk(folder, left_out):
        try:
            if not (parts or path.is_file()):
                raise FileTypeError(path, None, "this is no ordinary file")
            format = "parquet" if parts else _format(path, reading, is_in_folder=True)
            input = Input(path, path, format, parts)
            if format in RECORD_FORMATS and not gives_tagged_rows(input, reading):
                for source in Sources([input], reading, Notes()):
                    next(source.records or iter(()), None)
        except FileTypeError as error:
            notes[f"{path}: left out: {error.fault}"] = 0
        else:
            yield input


def gives_tagged_rows(input: Input, reading: Reading) -> bool:
    """Whether this is a table of words and their tags, to be read as such, with no text to tag."""
    if not reading.keeps_tags or reading.field or input.format not in ("csv", "tsv", "excel"):
        return False
    from hinshi.formats.roles import is_header
    from hinshi.io.tables import read_sheets
    from hinshi.streaming.records import find_field

    sheets = read_sheets(
        InputFile(input.path, reading.encoding),
        input.format,
        lambda row: bool(find_field(row, "text")) or is_header(row),
    )
    headers = [sheet.columns for sheet in sheets if sheet.columns]
    return bool(headers) and not any(find_field(header, "text") for header in headers)


def _format(file: Path, reading: Reading, is_in_folder: bool = False) -> str:
    return detect_format(file, read_bytes(file), reading, is_in_folder)[0]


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
        if not _is_hidden(path.name) and os.path.realpath(path) != left_out:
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
