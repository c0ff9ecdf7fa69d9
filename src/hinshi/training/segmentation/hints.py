"""Hints: tokens that a treebank may lack, each written as it is used. See docs/raw-text.md."""

from __future__ import annotations

import re

from hinshi.io.files import FilePath, read_lines


def read_hints(path: FilePath) -> list[str]:
    """Hints stand on lines of their own or between commas. A line that starts "# " is a comment."""
    lines = (line for line in read_lines(path) if not line.startswith("# "))
    hints = (" ".join(hint.split()) for line in lines for hint in re.split(r"[,\t]", line))
    return [hint for hint in hints if hint]
