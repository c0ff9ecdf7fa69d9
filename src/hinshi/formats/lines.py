"""Splitting the lines of a tagged file into items, and recognizing lines that are XML tags."""

from __future__ import annotations

import re

BLANKS = " \t\f\v"  # Any other white space, such as a no-break space, is part of its word.
ITEM = re.compile(f"[^{BLANKS}]+")
# A start or end tag, whose name is the group, or else a comment or a declaration.
MARKUP = re.compile(r"<(?:/?([A-Za-z_][-.:A-Za-z_0-9]*)(?:/| [^\t]*)?|[?!][-A-Za-z_][^\t]*)>")


def split_items(line: str) -> list[str]:
    """Split a line at runs of blanks."""
    return ITEM.findall(line)


def element_name(line: str) -> str | None:
    """Return the lower-case name of the XML tag that fills the line, or None if none does.

    A comment or a declaration has the name "".
    """
    if "<" not in line:
        return None
    match = MARKUP.fullmatch(line.strip(BLANKS))
    if not match:
        return None
    return (match[1] or "").lower()


def is_markup(line: str) -> bool:
    """Return whether an XML tag, comment or declaration fills the line."""
    return element_name(line) is not None
