"""The items and XML tags in the first lines of a tagged file, which show its layout."""

from __future__ import annotations

import re

BLANKS = " \t\f\v"  # Any other white space, such as a no-break space, belongs to its word.
ITEM = re.compile(f"[^{BLANKS}]+")
MARKUP = re.compile(r"<(?:/?([A-Za-z_][-.:A-Za-z_0-9]*)(?:/| [^\t]*)?|[?!][-A-Za-z_][^\t]*)>")


def items_of(line: str) -> list[str]:
    return ITEM.findall(line)


def element_name(line: str) -> str | None:
    """In lower case, if an XML tag fills the line. It is empty for a comment or a declaration."""
    found = MARKUP.fullmatch(line.strip(BLANKS)) if "<" in line else None
    return (found[1] or "").lower() if found else None


def is_markup(line: str) -> bool:
    return element_name(line) is not None
