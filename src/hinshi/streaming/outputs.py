"""Where output goes, in which format, and whether a file that is there may be replaced."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hinshi.errors import HinshiError, InputError
from hinshi.file_types import (
    EXTENSIONS_OF_FORMAT,
    PARQUET_START,
    TYPE_OF_EXTENSION,
    extension_of,
    format_of,
    without_compression,
)
from hinshi.files import FilePath, read_bytes
from hinshi.streaming.detection import peek
from hinshi.streaming.inputs import Input
from hinshi.streaming.options import TARGET_FORMATS

# What only tagged output has, near its start.
TAGGED = (
    rb"(?m)^\d+\t[^\t\n]+\t[^\t\n]+\t(?!_\t_\t)([^\t\n]+\t){6}[^\t\n]+$",  # conllu
    rb"(?m)^# *global\.columns",
    rb"\A(<.*>\n|\n)*(<s>\n[^\t\n]+\t|<doc.*>\n</doc>\n|(\S+([\t ]\S+)*[\t ][A-Z$.,:]+[\t ].+\n))",
    rb"(?m)^[^\t\n<]+\t[A-Z$]+\t[^\t\n]+\n</",  # vertical
    rb"\A\s*(\S+/\S+ )*\S+/[^\s/a-z][^\s/]*\n",  # inline
    rb'\{"form":"|:(null|\[\])\}\n',  # jsonl
    rb"\A.*\bform[,\t]upos[,\t]xpos[,\t]",  # csv and tsv
)
# These have no tags, so they can only be told from prose: by its blank lines and full stops.
UNLIKE = {"text": rb"\n\s*\n|\w[.?!] +[A-Z]\w+ [a-z]", "tokens": rb"(?m)[a-z]{4}[,.?!]( |$)"}
TREE = rb"(?m)^\d+(\t[^\t\n]+){5}\t\d+(\t[^\t\n]+){3}$"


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


def check_replaceable(output: FilePath, inputs: Sequence[Input], format: str) -> None:
    """Refuses a file that is no input and plainly no earlier output, as `-o *.txt` would name."""
    path = Path(output)
    if not path.is_file() or not path.stat().st_size or path.is_relative_to("/dev"):
        return
    files = [file for input in inputs for file in input.files]
    if any(map(path.samefile, files)):
        return
    with suppress(InputError):
        if _may_be_output(path, files, format):
            return
    fault = "this file exists, and does not look like hinshi's output"
    raise InputError(output, None, f"{fault}; pass --force to replace it")


def _may_be_output(path: Path, inputs: Sequence[Path], format: str) -> bool:
    start = peek(read_bytes(path))[0]
    if start.startswith(PARQUET_START):
        with path.open("rb") as file:  # Its columns are named at its end.
            file.seek(max(path.stat().st_size - (1 << 20), 0))
            return format_of(path) != "parquet" or b"confidence" in file.read()
    if re.search(TREE, start):  # hinshi makes no trees, so these must be an input's.
        return any(
            _first_words(peek(read_bytes(file))[0]) == _first_words(start) for file in inputs
        )
    if any(re.search(pattern, start) for pattern in TAGGED):
        return True
    return format in UNLIKE and b"\0" not in start and not re.search(UNLIKE[format], start)


def _first_words(conllu: bytes) -> list[bytes]:
    return re.findall(rb"(?m)^\d+\t([^\t\n]+)", conllu)[:10]
