"""Where output goes, in which format, and whether a file that is there may be replaced."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hinshi.errors import HinshiError, InputError
from hinshi.io.file_types import (
    EXTENSIONS_OF_FORMAT,
    TYPE_OF_EXTENSION,
    extension_of,
    format_of,
    without_compression,
)
from hinshi.io.files import STANDARD_STREAM, FilePath, check_replaceable
from hinshi.streaming.inputs import Input
from hinshi.streaming.options import TARGET_FORMATS


def target_format(output: FilePath) -> str:
    """The format that an output's name asks for."""
    extension, named = extension_of(output), format_of(output)
    # Text has no tags, so nobody who names the output tagged.txt means that format.
    named = {"text": "conllu", "conll": "conllu", "json": "jsonl"}.get(named or "", named)
    if named in TARGET_FORMATS or not (named or extension in TYPE_OF_EXTENSION):
        return named or "conllu"
    fault = f"hinshi does not write {extension} files; it writes {', '.join(TARGET_FORMATS)}"
    raise HinshiError(f"{os.fspath(output)}: {fault} (change the extension, or pass --to)")


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())


def mirrored(inputs: Sequence[Input], folder: Path, format: str) -> list[tuple[Input, Path]]:
    """The output of each input, whose name depends on no other input: a.txt gives a.txt.conllu.

    A file in a folder that is another input's output is left out, as a result of an earlier run.
    """
    extension = EXTENSIONS_OF_FORMAT[format].split()[0]
    pairs = []
    for input in inputs:
        name = without_compression(input.relative)
        pairs.append(
            (input, folder / (name if format_of(name) == format else f"{name}{extension}"))
        )
    made_of_others = {
        _identity(output) for input, output in pairs if output.name != input.relative.name
    }
    input_of: dict[str, tuple[Input, Path]] = {}
    for input, output in pairs:
        if input.folder and _identity(input.file.path) in made_of_others:
            continue
        other, _ = input_of.setdefault(_identity(output), (input, output))
        if other is not input:
            message = f"it and {other.name} would both go to {output}"
            raise InputError(input.name, None, f"{message}; pass their folders, or rename one")
    return list(input_of.values())


def _identity(path: FilePath) -> str:
    """File names on Windows and macOS ignore letter case."""
    absolute = os.path.abspath(path)  # noqa: PTH100
    return absolute if sys.platform == "linux" else absolute.casefold()


def check_output(output: FilePath, inputs: Sequence[Input], force: bool) -> None:
    """Refuses, before any work, an output that must not or cannot be written."""
    if output == STANDARD_STREAM:
        _check_not_appended(inputs)
    elif Path(output).is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(output))
    elif not force:
        check_replaceable(output)


def _check_not_appended(inputs: Sequence[Input]) -> None:
    with suppress(OSError):  # Standard output may be no file at all.
        written = os.fstat(sys.stdout.fileno())
        files = (file.stat() for input in inputs for file in input.paths)
        if written.st_size and any(os.path.samestat(file, written) for file in files):
            raise HinshiError("standard output is appended to an input; use -o to replace it")
