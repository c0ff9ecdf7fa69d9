"""Writing a cell so that a spreadsheet shows it as text. The native writer has the same rules."""

from __future__ import annotations

import re

# Signs alone, and plain numbers such as -5, are no formulas.
FORMULA = re.compile(r"\s*(?![-+=@]+\Z|[-+][0-9.,]+\Z)[-+=@]")


def guarded(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell
