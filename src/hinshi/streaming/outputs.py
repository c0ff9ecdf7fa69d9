"""Choosing the path and format of each output, and checking that it may be written."""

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
    UNSUPPORTED_EXTENSIONS,
    extension_of,
    format_of,
    without_compression,
)
from hinshi.io.files import STANDARD_STREAM, FilePath, check_replaceable
from hinshi.streaming.inputs import Input
from hinshi.streaming.options import TARGET_FORMATS

DEFAULT_FORMAT = "conllu"
# The format "text" has no tags, so someone who names the output tagged.txt does not mean it.
WRITTEN_AS = {"text": "conllu", "conll": "conllu", "json": "jsonl"}


def output_format(output: FilePath) -> str:
    """Return the format that an output's extension asks for."""
    extension = extension_of(output)
    format = format_of(output)
    if format is None and extension not in UNSUPPORTED_EXTENSIONS:
        return DEFAULT_FORMAT
    if format in WRITTEN_AS:
        return WRITTEN_AS[format]
    if format in TARGET_FORMATS:
        return format
    problem = f"hinshi does not write {extension} files; it writes {', '.join(TARGET_FORMATS)}"
    raise HinshiError(f"{os.fspath(output)}: {problem} (change the extension, or pass --to)")


def is_output_folder(output: str, inputs: Sequence[Input]) -> bool:
    """Return whether the output is a folder, which gets a file for each input."""
    if output == STANDARD_STREAM:
        return False
    path = Path(output)
    if output.endswith(("/", os.sep)) or path.is_dir():
        return True
    # In `hinshi tag corpus -o tagged`, a new name without an extension is meant as a folder too.
    has_input_folder = any(input.folder or input.parquet_parts for input in inputs)
    return has_input_folder and not path.suffix and not path.exists()


def mirror_inputs(inputs: Sequence[Input], folder: Path, format: str) -> dict[Input, Path]:
    """Return each input's path in the output folder: a.txt gives a.txt.conllu.

    An input that is also another input's output comes from an earlier run, and is left out.
    """
    outputs = {input: folder / _output_name(input, format) for input in inputs}
    derived_outputs = {
        _path_key(output)
        for input, output in outputs.items()
        if output.name != input.relative_path.name
    }
    input_of_output: dict[str, Input] = {}
    for input, output in outputs.items():
        if input.folder and _path_key(input.file.path) in derived_outputs:
            continue
        other = input_of_output.setdefault(_path_key(output), input)
        if other is not input:
            message = f"it and {other.name} would both go to {output}"
            raise InputError(input.name, None, f"{message}; pass their folders, or rename one")
    return {input: outputs[input] for input in input_of_output.values()}


def _output_name(input: Input, format: str) -> str:
    name = str(without_compression(input.relative_path))
    if format_of(name) == format:
        return name
    return name + EXTENSIONS_OF_FORMAT[format].split()[0]


def _path_key(path: FilePath) -> str:
    """Return a string to compare paths by. Windows and macOS ignore letter case in file names."""
    absolute = os.path.abspath(path)  # noqa: PTH100
    return absolute if sys.platform == "linux" else absolute.casefold()


def check_output(output: FilePath, inputs: Sequence[Input], force: bool) -> None:
    """Raise an error, before any work is done, if the output must not or cannot be written."""
    if output == STANDARD_STREAM:
        _check_stdout_is_not_an_input(inputs)
    elif Path(output).is_dir():
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(output))
    elif not force:
        check_replaceable(output)


def _check_stdout_is_not_an_input(inputs: Sequence[Input]) -> None:
    """Reject `hinshi tag a.txt >> a.txt`, which would read its own output without end."""
    with suppress(OSError):  # Standard output may not be a file at all.
        stdout = os.fstat(sys.stdout.fileno())
        statuses = (path.stat() for input in inputs for path in input.paths)
        if stdout.st_size and any(os.path.samestat(status, stdout) for status in statuses):
            raise HinshiError("standard output is appended to an input; use -o to replace it")
