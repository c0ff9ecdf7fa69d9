"""The one function that decides a file's format, for every command."""

from __future__ import annotations

import json
import re

from hinshi.formats.tag_shapes import looks_inline, looks_vertical, word_lines
from hinshi.io.decoding import decode_start
from hinshi.io.file_types import (
    PARQUET_START,
    TYPE_OF_EXTENSION,
    format_of,
    refusal,
    refuse_binary,
    refuse_by_name,
)
from hinshi.io.files import InputFile

HEAD_BYTES = 1 << 14
# Where the head of a pipe ends, if its sender may be waiting for an answer.
FIRST_LINE = rb"\S.*\n"
FIRST_PARAGRAPH = rb"\S[ \t\r]*\n[ \t\r]*\n"
OFFICE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# People give these extensions to several formats, so the content may choose one of those.
OTHER_CONTENT = {
    "conll": ("conllu", "csv", "inline", "penn"),
    "vertical": ("conllu", "csv"),
    "csv": ("conllu", "vertical"),
    "tsv": ("conllu", "vertical", "inline", "penn"),
    "xml": ("vertical", "html"),
}
# The starts of types that are refused, under their extensions.
REFUSED_STARTS = {
    ".rtf": r"\{\\rtf\d",
    ".srt": r"WEBVTT\b|\[Script Info]\n|(\d+ *\n)?\d+:\d\d:\d\d[,.]\d+ *-->",
    ".tex": r"(%.*\n)*\\documentclass\b",
    ".ps": r"%!PS",
}
CONLLU = r"(#.*\n\s*)*?(# *global\.columns *=|1(-\d+)?((\t[^\t\n]*){7}|( +\S+){3,8} +_\s))"
HTML = (
    r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body|meta)[\s>]"
    r"|<(p|div|h[1-6]|ul|table|article|section)(\s[^<>]*)?>.*</"
)
XML = r"""(?s)<\?xml\s|<!DOCTYPE\s|<([\w:]+)(\s+[\w:]+=["']|>\s*<\w|>.*</\1>)"""
JSON = r"""\[\s*\{\s*"[^"\n]*"\s*:|\{\s*\n\s*"[^"\n]*"\s*:"""
TREE = r"(\*x\*.*\n\s*)*\(\s*([A-Z][\w-]*\s*)?\(\s*[A-Z]"


def detect_format(file: InputFile, field: str = "text", pipe_head: bytes | None = None) -> str:
    """The extension decides. Where it leaves the format open, the first lines do.

    `field` is the column that would be tagged. A pipe is previewed only up to `pipe_head`.
    Raises `FileTypeError` for a file that hinshi does not read.
    """
    if file.is_typed:
        return "text"
    named = format_of(file.path)
    refuse_by_name(file.path)
    if named and named not in ("text", "excel", *OTHER_CONTENT):
        return named
    start = file.start(HEAD_BYTES, None if file.is_regular else pipe_head)
    if start.startswith(PARQUET_START):
        return "parquet"
    if named == "excel" and start.startswith(OFFICE_STARTS):
        return named
    head = decode_start(start, file.encoding)
    refuse_binary(file.name, start, head)
    if len(start) == HEAD_BYTES and "\n" in head.strip():
        head = head[: head.rindex("\n") + 1]
    head = head.replace("\r\n", "\n").replace("\r", "\n").lstrip()
    guess = _guess(head, None if named in ("conll", "vertical") else field)
    if guess in TYPE_OF_EXTENSION:
        raise refusal(file.name, TYPE_OF_EXTENSION[guess])
    if named == "excel":  # Many a program exports HTML or TSV under that name.
        return guess or "csv"
    if named is None or named == "text":
        # Without the field, it takes names of one word to tell a header from prose.
        header = _header(head)
        is_table = header and header[-1] and " " not in "".join(header)
        return guess or ("csv" if is_table else "text")
    if guess == "html" and "<html" not in head.lower():
        return named
    if guess in OTHER_CONTENT[named]:
        return guess
    if named == "conll":
        return "conllu" if re.match(r"(#.*\n\s*)*1(-\d+)?\s.*\n[12]\s", head) else "vertical"
    return named


def _guess(head: str, field: str | None) -> str | None:
    """A format, or a refused type's extension, if the text begins as no prose does."""
    first = head[:1]
    if first in "{[%\\W" or first.isdigit():
        for extension, pattern in REFUSED_STARTS.items():
            if re.match(pattern, head):
                return extension
    if first == "{" and _starts_with_object(head):
        return "jsonl"
    if first in "{[" and re.match(JSON, head):
        return "json"
    if first in "#1" and re.match(CONLLU, head):
        return "conllu"
    if first in "(*" and re.match(TREE, head):
        return "penn"
    if _has_field(_header(head), field):
        return "csv"
    lines = word_lines(head)
    if format := _format_of_header(lines, field):
        return format
    if looks_inline(lines):
        has_chunks = any(line.startswith("[ ") and line.endswith(" ]") for line in lines)
        return "penn" if has_chunks else "inline"
    if looks_vertical(lines, head):
        return "vertical"
    if first == "<" and re.match(HTML, head):
        return "html"
    if first == "<" and re.match(XML, head):
        return "xml"
    return None


def _has_field(names: list[str], field: str | None) -> bool:
    return field is not None and field.casefold() in map(str.casefold, names)


def _starts_with_object(head: str) -> bool:
    line, line_end, _ = head.partition("\n")
    if not re.match(r'\{\s*"[^"]*"\s*:', line):
        return False
    if not line_end and len(line) > HEAD_BYTES // 8:  # The head ends inside the line.
        return True
    try:
        return bool(json.loads(line))
    except (ValueError, RecursionError):
        return line.rstrip().endswith("}")


def _header(head: str) -> list[str]:
    """The names in the first line, if they could be a table's and the next line fits them."""
    first, second, *_ = f"{head}\n".split("\n", 2)
    for separator in ",;\t|":
        if 0 < first.count(separator) <= second.count(separator):
            names = [cell.strip('"') for cell in first.split(separator)]
            if all(re.fullmatch(r"([^\W\d][\w#. -]{0,30})?", name) for name in names):
                return names
    return []


def _format_of_header(lines: list[str], field: str | None) -> str | None:
    """That of a file whose header names a column of words and one of tags."""
    for index, line in enumerate(lines[:6]):
        name = line.lower()
        if not (("pos" in name or "tag" in name or "label" in name) and len(line) < 500):
            continue
        from hinshi.formats.roles import is_header, is_vertical_header

        for separator in "\t,;|":
            cells = [cell.strip('"') for cell in line.split(separator)]
            below = [row.count(separator) for row in lines[index + 1 : index + 20]]
            is_even = set(below) == {len(cells) - 1} and " " not in cells[-1].strip()
            is_prose = f"{separator} " in line and not is_even
            if is_header(cells) and not is_prose and 2 * below.count(0) < len(below):
                has_field = _has_field(cells, field)
                is_vertical = separator == "\t" and is_vertical_header(cells) and not has_field
                return "vertical" if is_vertical else "csv"
    return None
