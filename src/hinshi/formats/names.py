"""Telling a file's format from its name, or from its first lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from hinshi.files import COMPRESSIONS, FilePath
from hinshi.formats import inline, penn
from hinshi.formats.columns import is_markup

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


def guess_tagged_format(head: Sequence[str]) -> str | None:
    """The format that most of these lines are in, so that one faulty line is blamed for itself."""
    lines = [line[:2000] for line in head if line.strip() and not line.startswith(("# ", "*x*"))]
    lines = [line for line in lines if not is_markup(line)]

    def most(pattern: str) -> bool:
        return sum(bool(re.match(pattern, line)) for line in lines) > len(lines) / 2

    if most(r"\d+([-.]\d+)?(\s+\S+){7}") and (most(r".*\t") or most(r".* _( |$)")):
        return "conllx"
    if most(r"\s*\(") and any(re.search(penn.LEAF, line) for line in lines):
        return "penn"
    if inline.separator_of(lines):
        return "penn" if penn.has_chunks(lines) else "inline"
    widths = Counter(len(line.split()) for line in lines)
    if most(r"[^\t]+\t") or any(widths[width] > 0.6 * len(lines) for width in (2, 3, 4)):
        return "vertical"
    # A partly tagged file, where most words may stand alone.
    if widths[1] and widths[2] + widths[3] and widths[1] + max(widths[2], widths[3]) == len(lines):
        return "vertical"
    return "inline" if inline.separator_of(lines, least_share=0.1) else None
