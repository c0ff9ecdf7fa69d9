"""Detecting a tagged file's layout: the choices that its format leaves open, such as the separator.

Python finds the layout from the first lines, and the native readers follow it for the whole file.
"""

from __future__ import annotations

import re

from hinshi.formats.conllu_layout import ConlluLayout, find_conllu_layout
from hinshi.formats.inline_layout import InlineLayout, find_inline_layout
from hinshi.formats.vertical_layout import VerticalLayout, find_vertical_layout
from hinshi.io.files import InputFile

HEAD_CHARACTERS = 1 << 16
END_OF_SENTENCE = r"\S[ \t]*\n[ \t]*\n"
END_OF_LINE = r"\S.*\n"

Layout = ConlluLayout | InlineLayout | VerticalLayout


def detect_layout(file: InputFile, format: str, first_line_only: bool = False) -> Layout:
    """Return the layout of a `conllu`, `inline` or `vertical` file.

    It depends on a fixed amount of the file, however quickly its bytes arrive. `first_line_only` is
    for a sender who waits for an answer to each line. Raises `InputError` if words would be lost.
    """
    if format == "conllu":
        return find_conllu_layout(preview_lines(file, END_OF_SENTENCE), file.name)
    head = preview_lines(file, END_OF_LINE if first_line_only else None)
    if format == "inline":
        return find_inline_layout(head, file.name)
    return find_vertical_layout(head, file.name)


def preview_lines(file: InputFile, end: str | None = None) -> list[str]:
    """Preview the first lines of a file, or fewer if the pattern `end` matches sooner."""
    head = ""
    for text in file.preview().text():
        head = (head + text)[:HEAD_CHARACTERS]
        if end and (match := re.search(end, head)):
            return head[: match.end()].split("\n")
        if len(head) == HEAD_CHARACTERS:
            lines = head.split("\n")
            # The last line is incomplete, so it is dropped unless it is most of the evidence.
            if len(lines[-1]) < HEAD_CHARACTERS // 2:
                lines.pop()
            return lines
    return head.split("\n")
