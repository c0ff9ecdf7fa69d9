"""Finding how a file writes what its format leaves open, for the native readers to follow."""

from __future__ import annotations

import re

from hinshi.formats.conllu_layout import ConlluLayout
from hinshi.formats.inline_layout import InlineLayout
from hinshi.formats.vertical_layout import VerticalLayout
from hinshi.io.files import InputFile

HEAD_CHARACTERS = 1 << 16

Layout = ConlluLayout | InlineLayout | VerticalLayout
LAYOUTS: dict[str, type[Layout]] = {
    "conllu": ConlluLayout,
    "inline": InlineLayout,
    "vertical": VerticalLayout,
}


def layout_of(file: InputFile, format: str, by_line: bool = False) -> Layout:
    """Judged by a fixed stretch of the file, however its bytes arrive.

    With `by_line`, that is its first line. Raises `InputError` if words would be lost.
    """
    end = None
    if format == "conllu":
        end = r"\S[ \t]*\n[ \t]*\n"
    elif by_line:
        end = r"\S.*\n"
    return LAYOUTS[format].of(head_lines(file, end), file.name)


def head_lines(file: InputFile, end: str | None = None) -> list[str]:
    """A preview of the first lines, up to the first match of `end` if that comes sooner."""
    head = ""
    for text in file.preview().text():
        head = (head + text)[:HEAD_CHARACTERS]
        if end and (found := re.search(end, head)):
            return head[: found.end()].split("\n")
        if len(head) == HEAD_CHARACTERS:
            lines = head.split("\n")
            return lines[:-1] if len(lines[-1]) < HEAD_CHARACTERS // 2 else lines
    return head.split("\n")
