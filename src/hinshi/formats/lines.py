"""Taking a tagged file apart into lines and items, as native/formats/lines.hpp does."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain

HEAD_CHARACTERS = 1 << 16  # A file's layout is judged by this much of it.
BLANKS = " \t\f\v"  # Any other white space, such as a no-break space, belongs to its word.
ITEM = re.compile(f"[^{BLANKS}]+")
MARKUP = re.compile(r"<(?:/?([A-Za-z_][-.:A-Za-z_0-9]*)(?:/| [^\t]*)?|[?!][-A-Za-z_][^\t]*)>")


def first_lines(text: str) -> list[str]:
    lines = text[:HEAD_CHARACTERS].split("\n")
    is_cut = len(text) >= HEAD_CHARACTERS and len(lines[-1]) < HEAD_CHARACTERS // 2
    return lines[:-1] if is_cut else lines


def with_head(lines: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    """The lines to judge a file by, and all of its lines."""
    rest, taken, size = iter(lines), [], 0
    for line in rest:
        taken.append(line)
        if (size := size + len(line) + 1) >= HEAD_CHARACTERS:
            break
    return first_lines("\n".join([*taken, ""])), chain(taken, rest)


def items_of(line: str) -> list[str]:
    return ITEM.findall(line)


def element_name(line: str) -> str | None:
    """In lower case, if an XML tag fills the line. It is empty for a comment or a declaration."""
    found = MARKUP.fullmatch(line.strip(BLANKS)) if "<" in line else None
    return (found[1] or "").lower() if found else None


def is_markup(line: str) -> bool:
    return element_name(line) is not None
