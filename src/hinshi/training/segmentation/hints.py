"""Read hints: tokens that a treebank may lack. docs/raw-text.md explains their notation."""

from __future__ import annotations

import re

from hinshi.io.files import FilePath, read_lines

# A hint may itself start with "#", so a comment needs a space after it, of either kind.
COMMENT_STARTS = ("# ", "#\N{NO-BREAK SPACE}")
# "approx.", "Prof. Name" or "fig. 1"
ABBREVIATION_HINT = re.compile(r"\S+\.( Name| 1)?")


def read_hints(path: FilePath) -> list[str]:
    """Return the hints of a file.

    They are separated by line breaks, commas or tabs. A line that starts with "# " is a comment.
    """
    hints = []
    for line in read_lines(path):
        if line.startswith(COMMENT_STARTS):
            continue
        for cell in re.split(r"[,\t]", line):
            words = cell.split()
            if words:
                hints.append(" ".join(words))
    return hints


def is_abbreviation_hint(hint: str) -> bool:
    return ABBREVIATION_HINT.fullmatch(hint) is not None


def is_multiword_hint(hint: str) -> bool:
    """Return whether a hint is like "gim|me", "del=de|el" or "i|ll?"."""
    return "|" in hint and not hint.startswith("|")


def is_enclitic_hint(hint: str) -> bool:
    """Return whether a hint is like "|os" or "|-te"."""
    return hint.startswith("|") and hint != "|"


def is_literal_hint(hint: str) -> bool:
    """Return whether a hint is stored as it is written, for the engine's rules to look up."""
    return "|" not in hint and not is_abbreviation_hint(hint)
