"""Where output goes, in which format, and whether a file that is there may be replaced."""

from __future__ import annotations

import os
import sys
from collections import Counter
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
from hinshi.io.files import FilePath
from hinshi.streaming.options import TARGET_FORMATS, Input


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


def mirrored(inputs: Sequence[Input], folder: Path, format: str) -> list[Path]:
    """An output for each input. Where two would meet, they keep their old extensions too."""
    extension = EXTENSIONS_OF_FORMAT[format].split()[0]
    plain = [without_compression(input.relative) for input in inputs]
    short = [path.with_suffix("") if format_of(path) else path for path in plain]
    uses = Counter(str(path).casefold() for path in short)
    outputs: dict[Path, Input] = {}
    for input, stem in zip(inputs, short, strict=True):
        name = stem if uses[str(stem).casefold()] == 1 else input.relative
        if (output := folder / f"{name}{extension}") in outputs:
            fault = f"it and {outputs[output].name} would both go to {output}; pass their folders"
            raise InputError(input.name, None, fault)
        outputs[output] = input
    return list(outputs)


def check_not_appended(inputs: Sequence[Input]) -> None:
    with suppress(OSError):  # Standard output may be no file at all.
        written = os.fstat(sys.stdout.fileno())
        files = (file.stat() for input in inputs for file in input.files)
        if written.st_size and any(os.path.samestat(file, written) for file in files):
            raise HinshiError("standard output is appended to an input; use -o to replace it")
