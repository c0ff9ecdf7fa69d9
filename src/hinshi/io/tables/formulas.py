"""Escaping cells so that a spreadsheet shows them as text. The native writer has the same rule."""

from __future__ import annotations

import re

# A cell that starts with one of -+=@ is a formula, unless it is only such signs or a plain number.
FORMULA = re.compile(r"\s*(?![-+=@]+\Z|[-+][0-9.,]+\Z)[-+=@]")


def escape_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """Undo `escape_formula`."""
    if cell.startswith("'") and FORMULA.match(cell, 1):
        return cell[1:]
    return cell
