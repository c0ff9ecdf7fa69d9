"""Telling an input's format from its name or its first paragraph."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import AnyStr, TypeVar, cast

from hinshi.io.decoding import decode_start
from hinshi.io.file_types import (
    PARQUET_START,
    TYPE_OF_EXTENSION,
    extension_of,
    format_of,
    refusal,
    refuse_binary,
)
from hinshi.io.files import STANDARD_STREAM, FilePath, source_name
from hinshi.streaming.options import RECORD_FORMATS, Reading

Chunk = TypeVar("Chunk")
Chunks = Iterator[bytes | None]

HEAD_BYTES = 1 << 14
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TAGGED_WORD = r"\S+([/_][A-Z$.,:]{1,6}|/_|/[A-Z]\w+=[A-Z0-9][\w,=|\[\]]*)"
# The first pattern that a file begins with wins. An extension stands for a type that is refused.
PATTERNS = {
    ".rtf": r"\{\\rtf\d",
    ".srt": r"WEBVTT\b|\[Script Info]\n|(\d+ *\n)?\d+:\d\d:\d\d[,.]\d+ *-->",
    ".tex": r"(%.*\n)*\\documentclass\b",
    ".ps": r"%!PS",
    "conllu": r"# *global\.columns *=|(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}(\n|\Z)",
    "vertical": r"-DOCSTART-\s|(<.*>\n)*<s( .*)?>\n[^\s<]+(\t.*)?\n[^\s]+(\t.*)?\n"
    r"|(<.*>\n)*([^\s]+\t[A-Z$.,:]+\d?(\t\S*)*\n){3}",
    "html": r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body|meta)[\s>]"
    r"|<(p|div|h[1-6]|ul|table|article|section)(\s[^<>]*)?>.*</",
    "xml": r"""(?s)<\?xml\s|<!DOCTYPE\s|<([\w:]+)(\s+[\w:]+=["']|>\s*<\w|>.*</\1>)""",
    "json": r"""\[\s*\{\s*"[^"\n]*"\s*:|\{\s*\n\s*"[^"\n]*"\s*:""",
    "inline": rf"({TAGGED_WORD} +){{2,}}{TAGGED_WORD} *(\n|\Z)",
}


def detect_format(
    path: FilePath, chunks: Chunks, reading: Reading, is_in_folder: bool = False
) -> tuple[str, Chunks]:
    """The format, and all of `chunks`. Raises `FileTypeError` for a file that is not to be read."""
    source, named = source_name(path), format_of(path)
    if reading.format:
        return reading.format, chunks
    if path == STANDARD_STREAM and sys.stdin.isatty():
        return "json" if reading.field else "text", chunks
    # A program that sends a line may be waiting for its answer.
    by_line = (reading.sentence_per_line or reading.field) and not Path(path).is_file()
    start, chunks = peek(chunks, b"", rb"\S.*\n" if by_line else rb"\S[ \t\r]*\n[ \t\r]*\n")
    if start.startswith(PARQUET_START) or named == "parquet":
        return "parquet", chunks
    if named == "excel" and start.startswith(WORKBOOK_STARTS):
        return named, chunks
    if file_type := TYPE_OF_EXTENSION.get(extension_of(path)):
        raise refusal(source, file_type)
    head = decode_start(start, reading.encoding)
    refuse_binary(source, start, head)
    head = re.sub(r"\r\n?", "\n", head).lstrip()
    guess = guess_format(head, reading.field or "text")
    if guess in TYPE_OF_EXTENSION:
        raise refusal(source, TYPE_OF_EXTENSION[guess])
    if named == "xml" and (guess == "vertical" or (guess == "html" and "<html" in head)):
        return guess, chunks
    if named == "tsv" and guess in ("vertical", "conllu"):
        return guess, chunks
    if named == "excel":  # Many a program exports HTML or TSV under that name.
        return guess or "csv", chunks
    if named not in (None, "text"):
        return named, chunks
    # In a folder, --field is for the tables, and makes no table of the other files.
    if reading.field and not is_in_folder and guess not in RECORD_FORMATS:
        return "json" if head[:1] in "{[" else "csv", chunks
    return guess or "text", chunks


def peek(
    chunks: Iterator[Chunk], empty: AnyStr, end: AnyStr | None = None, size: int = HEAD_BYTES
) -> tuple[AnyStr, Iterator[Chunk]]:
    """The text or bytes up to `end` or `size`, however they arrive, and all of `chunks`."""
    taken, start, found = [], empty, None
    for chunk in chunks:
        taken.append(chunk)
        start = (start + cast(AnyStr, chunk or empty))[:size]
        if (found := re.search(end, start) if end else None) or len(start) == size:
            break
    return start[: found.end()] if found else start, chain(taken, chunks)


def guess_format(head: str, field: str) -> str | None:
    """A key of `PATTERNS`, "jsonl" or "csv", if the text begins as no prose does."""
    lines = head.split("\n", 2)
    if _is_json_object(lines[0], is_cut=len(lines) == 1 and len(head) > HEAD_BYTES // 8):
        return "jsonl"
    header = _header(lines)
    if field.casefold() in map(str.casefold, header):
        return "csv"
    found = next((format for format, each in PATTERNS.items() if re.match(each, head)), None)
    # Without the field, it takes names of one word to tell a header from prose.
    return found or ("csv" if header and header[-1] and " " not in lines[0] else None)


def _header(lines: list[str]) -> list[str]:
    """The names in the first line, if they could be a table's and the next line fits them."""
    for separator in ",;\t|":
        names = [cell.strip('"') for cell in lines[0].split(separator)]
        fits = len(lines) > 1 and 0 < len(names) - 1 <= lines[1].count(separator)
        if fits and all(re.fullmatch(r"([^\W\d][\w#. -]{0,30})?", name) for name in names):
            return names
    return []


def _is_json_object(line: str, is_cut: bool) -> bool:
    if not re.match(r'\{\s*"[^"]*"\s*:', line):
        return False
    try:
        return is_cut or bool(json.loads(line))
    except (ValueError, RecursionError):
        return line.rstrip().endswith("}")
