"""What the notebook and the terminal have in common: the colors of tags, and the mark of doubt."""

from __future__ import annotations

from typing import NamedTuple

from hinshi.tokens import Token

LOW_CONFIDENCE = 0.8


class TagColor(NamedTuple):
    ansi: str  # The color of the text on a terminal.
    css: str  # The background, behind dark text, in a notebook.


FAMILY_COLORS = {
    ("NOUN", "PROPN"): TagColor("94", "#bfdcff"),
    ("VERB", "AUX"): TagColor("31", "#ffc9c2"),
    ("ADJ",): TagColor("32", "#c2ebc0"),
    ("ADV",): TagColor("35", "#e6cdf7"),
    ("PRON", "DET", "NUM"): TagColor("36", "#c3eeee"),
    ("ADP", "CCONJ", "SCONJ", "PART"): TagColor("33", "#fbe7a8"),
}
DEFAULT_COLOR = TagColor("39", "#e2e2e2")
_COLORS_BY_TAG = {tag: color for family, color in FAMILY_COLORS.items() for tag in family}


def tag_color(tag: str | None) -> TagColor:
    return _COLORS_BY_TAG.get(tag or "", DEFAULT_COLOR)


def is_doubtful(token: Token) -> bool:
    """Return whether the token's confidence is so low that it is shown with a question mark."""
    return token.confidence < LOW_CONFIDENCE


def escape_surrogates(text: str) -> str:
    """Write each lone surrogate as an escape, since it cannot be encoded for output."""
    return text.encode(errors="backslashreplace").decode()
