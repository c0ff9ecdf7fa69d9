"""Detecting a file's format from its extension and first lines. Every command uses this."""

from __future__ import annotations

import json
import re

from hinshi.formats.tagged_lines import content_lines, looks_inline, looks_vertical
from hinshi.io.decoding import decode_start
from hinshi.io.file_types import (
    PARQUET_START,
    UNSUPPORTED_EXTENSIONS,
    format_of,
    reject_binary,
    reject_by_extension,
)
from hinshi.io.files import InputFile

HEAD_BYTES = 1 << 14
# A pipe is previewed only up to one of these, because its sender may be waiting for an answer.
FIRST_LINE = rb"\S.*\n"
FIRST_PARAGRAPH = rb"\S[ \t\r]*\n[ \t\r]*\n"

# People use the extensions of these formats for other ones too, so the content may overrule them.
ALTERNATIVE_FORMATS = {
    "conll": ("conllu", "csv", "inline", "penn"),
    "vertical": ("conllu", "csv"),
    "csv": ("conllu", "vertical"),
    "tsv": ("conllu", "vertical", "inline", "penn"),
    "xml": ("vertical", "html"),
}

# How files of each type start. Each pattern is compiled only if the first character fits.
OFFICE_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNSUPPORTED_STARTS = {
    ".rtf": r"\{\\rtf\d",
    ".srt": r"WEBVTT\b|\[Script Info]\n|(\d+ *\n)?\d+:\d\d:\d\d[,.]\d+ *-->",
    ".tex": r"(%.*\n)*\\documentclass\b",
    ".ps": r"%!PS",
}
# After any comments: the names of the columns, or word 1 with its cells between tabs or spaces.
CONLLU_START = r"(#.*\n\s*)*?(# *global\.columns *=|1(-\d+)?((\t[^\t\n]*){7}|( +\S+){3,8} +_\s))"
NUMBERED_ROWS_START = r"(#.*\n\s*)*1(-\d+)?\s.*\n[12]\s"
HTML_START = (
    r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body|meta)[\s>]"
    r"|<(p|div|h[1-6]|ul|table|article|section)(\s[^<>]*)?>.*</"
)
# A prolog, or an element with an attribute, a child or an end tag. "<Bob> hello" is not XML.
XML_START = r"""(?s)<\?xml\s|<!DOCTYPE\s|<([\w:]+)(\s+[\w:]+=["']|>\s*<\w|>.*</\1>)"""
JSON_START = r"""\[\s*\{\s*"[^"\n]*"\s*:|\{\s*\n\s*"[^"\n]*"\s*:"""
PENN_TREE_START = r"(\*x\*.*\n\s*)*\(\s*([A-Z][\w-]*\s*)?\(\s*[A-Z]"

COLUMN_NAME = r"([^\W\d][\w#. -]{0,30})?"
HEADER_SEARCH_LINES = 6  # Titles may come before a header.
MAX_HEADER_LENGTH = 500
ROWS_TO_COMPARE = 19  # This many rows are checked against a header.


def detect_format(file: InputFile, field: str = "text", pipe_head: bytes | None = None) -> str:
    """Return a file's format. The extension decides, or the first lines if it is ambiguous.

    `field` is the column that would be tagged, which helps to recognize a table. A pipe is
    previewed only up to the pattern `pipe_head`. Raises `FileTypeError` for an unsupported type.
    """
    if file.is_terminal:
        return "text"
    reject_by_extension(file.path)
    by_extension = format_of(file.path)
    is_ambiguous = by_extension in ("text", "excel") or by_extension in ALTERNATIVE_FORMATS
    if by_extension and not is_ambiguous:
        return by_extension

    start = file.start(HEAD_BYTES, end=None if file.is_regular else pipe_head)
    if start.startswith(PARQUET_START):
        return "parquet"
    if by_extension == "excel" and start.startswith(OFFICE_STARTS):
        return "excel"
    head = _decode_head(file, start)
    _reject_unsupported_text(head, file.name)
    # In a vertical file, a column called "text" holds words rather than texts to tag.
    text_column = None if by_extension in ("conll", "vertical") else field
    by_content = _guess_format(head, text_column)
    return _choose_format(by_extension, by_content, head)


def _decode_head(file: InputFile, start: bytes) -> str:
    """Return the whole lines at the start of a text file, from the first that is not blank."""
    head = decode_start(start, file.encoding)
    reject_binary(file.name, start, head)
    if len(start) == HEAD_BYTES and "\n" in head.strip():
        head = head[: head.rindex("\n") + 1]
    return head.replace("\r\n", "\n").replace("\r", "\n").lstrip()


def _reject_unsupported_text(head: str, source: str) -> None:
    if head.startswith(("{", "[", "%", "\\", "W")) or head[:1].isdigit():
        for extension, pattern in UNSUPPORTED_STARTS.items():
            if re.match(pattern, head):
                raise UNSUPPORTED_EXTENSIONS[extension].error(source)


def _choose_format(by_extension: str | None, by_content: str | None, head: str) -> str:
    """Settle between what an ambiguous extension says and what the content suggests."""
    if by_extension == "excel":  # Many programs export HTML or TSV under such an extension.
        return by_content or "csv"
    if by_extension is None or by_extension == "text":
        if by_content:
            return by_content
        # Without the field among them, only names without spaces tell a header from prose.
        names = _header_names(head)
        is_table = bool(names) and names[-1] != "" and " " not in "".join(names)
        return "csv" if is_table else "text"
    if by_content == "html" and "<html" not in head.lower():
        return by_extension  # XML may also start with <p> or <div>.
    if by_content in ALTERNATIVE_FORMATS[by_extension]:
        return by_content
    if by_extension == "conll":
        return "conllu" if re.match(NUMBERED_ROWS_START, head) else "vertical"
    return by_extension


def _guess_format(head: str, field: str | None) -> str | None:
    """Return the format that the text clearly has, or None if it may be prose."""
    if head.startswith("{") and _starts_with_json_line(head):
        return "jsonl"
    if head.startswith(("{", "[")) and re.match(JSON_START, head):
        return "json"
    if head.startswith(("#", "1")) and re.match(CONLLU_START, head):
        return "conllu"
    if head.startswith(("(", "*")) and re.match(PENN_TREE_START, head):
        return "penn"
    if _has_field(_header_names(head), field):
        return "csv"

    lines = content_lines(head)
    format = _guess_from_tagged_header(lines, field)
    if format:
        return format
    if looks_inline(lines):
        has_chunks = any(line.startswith("[ ") and line.endswith(" ]") for line in lines)
        return "penn" if has_chunks else "inline"
    if looks_vertical(lines, head):
        return "vertical"

    if head.startswith("<") and re.match(HTML_START, head):
        return "html"
    if head.startswith("<") and re.match(XML_START, head):
        return "xml"
    return None


def _has_field(names: list[str], field: str | None) -> bool:
    return field is not None and field.casefold() in map(str.casefold, names)


def _starts_with_json_line(head: str) -> bool:
    line, line_end, _ = head.partition("\n")
    if not re.match(r'\{\s*"[^"]*"\s*:', line):
        return False
    if not line_end and len(line) > HEAD_BYTES // 8:  # The head ends inside a long line.
        return True
    try:
        return bool(json.loads(line))
    except (ValueError, RecursionError):
        return line.rstrip().endswith("}")  # The JSON reader will say what is wrong with it.


def _header_names(head: str) -> list[str]:
    """Return the names in the first line, if it could be a header and the next line fits it."""
    first, _, rest = head.partition("\n")
    second, _, _ = rest.partition("\n")
    for separator in ",;\t|":
        if separator in first and second.count(separator) >= first.count(separator):
            names = [cell.strip('"') for cell in first.split(separator)]
            if all(re.fullmatch(COLUMN_NAME, name) for name in names):
                return names
    return []


def _guess_from_tagged_header(lines: list[str], field: str | None) -> str | None:
    """Return "vertical" or "csv" if a header names a column of words and a column of tags."""
    for index, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        lower = line.lower()
        may_name_tags = "pos" in lower or "tag" in lower or "label" in lower
        if not may_name_tags or len(line) >= MAX_HEADER_LENGTH:
            continue
        # Most files never get here, and start faster without this import.
        from hinshi.formats.roles import is_tagged_header, is_vertical_header

        rows_below = lines[index + 1 :][:ROWS_TO_COMPARE]
        for separator in "\t,;|":
            cells = [cell.strip('"') for cell in line.split(separator)]
            if not (is_tagged_header(cells) and _heads_a_table(line, rows_below, separator)):
                continue
            if separator == "\t" and is_vertical_header(cells) and not _has_field(cells, field):
                return "vertical"
            return "csv"
    return None


def _heads_a_table(line: str, rows_below: list[str], separator: str) -> bool:
    """Return whether most rows use the line's separator, and the line is not just prose."""
    separator_counts = [row.count(separator) for row in rows_below]
    if separator_counts.count(0) >= len(rows_below) / 2:
        return False
    if f"{separator} " not in line:
        return True
    # "Words, tags, and more" is a header only if every row is as wide, and it ends in one name.
    last_name = line.split(separator)[-1].strip('"').strip()
    return set(separator_counts) == {line.count(separator)} and " " not in last_name
