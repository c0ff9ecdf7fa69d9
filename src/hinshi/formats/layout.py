"""Finding how a file writes what its format leaves open.

The Python readers here and the native ones of `hinshi tag` are given the same layout, so they
find the same words and sentences. docs/tagged-files.md has the rules.
"""

from __future__ import annotations

from hinshi.formats.conllu_layout import ConlluLayout, has_ids
from hinshi.formats.inline import InlineLayout
from hinshi.formats.lines import HEAD_CHARACTERS, first_lines
from hinshi.formats.vertical_layout import VerticalLayout

__all__ = ["HEAD_CHARACTERS", "conll_format", "layout_of"]

Layout = ConlluLayout | InlineLayout | VerticalLayout
LAYOUTS: dict[str, type[Layout]] = {
    "conllu": ConlluLayout,
    "inline": InlineLayout,
    "vertical": VerticalLayout,
}


def layout_of(format: str, head: str, source: str) -> Layout | None:
    """The layout of a file that starts with `head`, of which `HEAD_CHARACTERS` count.

    None for a format that leaves nothing open. Raises `InputError` if words would be lost.
    """
    return LAYOUTS[format].of(first_lines(head), source) if format in LAYOUTS else None


def conll_format(head: str) -> str:
    """The format of a .conll file: "conllu" if its words are numbered, else "vertical"."""
    return "conllu" if has_ids(first_lines(head)) else "vertical"
