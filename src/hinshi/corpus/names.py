"""Telling a file's format from its name, or from its first lines."""

from __future__ import annotations

import re
from pathlib import PurePath

from hinshi.file_types import COMPRESSIONS
from hinshi.files import FilePath

FORMAT_OF_EXTENSION = {
    ".conllu": "conllu",
    ".txt": "text",
    ".text": "text",
    ".tok": "tokens",
    ".tokens": "tokens",
    ".inline": "inline",
    ".vert": "vertical",
    ".vrt": "vertical",
    ".vertical": "vertical",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
}


def format_of(path: FilePath) -> str | None:
    """The format that a file's extension names, under any compression's."""
    name = PurePath(PurePath(path).name.lower())
    if name.suffix in COMPRESSIONS:
        name = PurePath(name.stem)
    return FORMAT_OF_EXTENSION.get(name.suffix)


def guess_untagged_format(head: str) -> str:
    """The format of a file to be tagged: text, unless it begins as only another one does."""
    head = head.lstrip()
    if re.match(r"(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}\n", head):
        return "conllu"
    return "jsonl" if re.match(r'\{\s*"[^"\n]*"\s*:', head) else "text"
