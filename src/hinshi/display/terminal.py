"""Tagged text as an aligned table on a terminal, and helpers for any text that is shown there."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from hinshi.display.style import escape_surrogates, is_doubtful, tag_color
from hinshi.tokens import Token

# For the form, UPOS, XPOS, lemma, confidence and features. With these widths, most sentences line
# up with each other, although each is laid out by itself.
MIN_COLUMN_WIDTHS = (14, 5, 5, 14, 5, 1)
MAX_COLUMN_WIDTH = 24  # A longer cell, such as a URL, shifts only its own line.

# The parameters of ANSI escape sequences.
PLAIN = ""
BOLD = "1"
DIM = "2"
BOLD_RED = "1;31"

RESET = "\x1b[0m"  # This escape sequence ends any style.

# A terminal obeys control characters, and reorders a line that has bidirectional overrides.
CONTROL_CODES = (range(0x00, 0x20), range(0x7F, 0xA0), range(0x2028, 0x202F), range(0x2066, 0x206A))
CONTROL_ESCAPES = {code: ascii(chr(code)).strip("'") for code in chain(*CONTROL_CODES)}
# Latin, Greek and Cyrillic letters, quotes and dashes, which all take one column.
NARROW_TEXT = re.compile("[ -~\xae-\u02ff\u0370-\u0482\u2010-\u2027]*")
# A joined emoji or a skin tone is drawn as a part of the emoji before it.
EMOJI_MODIFIER = "\u200d[\u2600-\u27bf\U0001f300-\U0001faff]|[\U0001f3fb-\U0001f3ff]"
ZERO_WIDTH_CATEGORIES = ("Mn", "Me", "Cf")


def token_table(sentences: Iterable[Sequence[Token]], color: bool) -> str:
    """Return a table with a line for each word, and an empty line after each sentence."""
    lines: list[str] = []
    for sentence in sentences:
        lines += _sentence_lines(sentence, color)
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _sentence_lines(sentence: Sequence[Token], color: bool) -> Iterator[str]:
    rows = [_cells(token) for token in sentence]
    columns = zip(*rows, strict=True)
    column_widths = list(map(_column_width, columns, MIN_COLUMN_WIDTHS))
    for token, row in zip(sentence, rows, strict=True):
        cells = []
        for cell, style, column_width in zip(row, _styles(token), column_widths, strict=True):
            if column_width > 0:
                padding = " " * (column_width - width(cell))
                shown = styled(cell, style) if color else cell
                cells.append(shown + padding)
        yield "  ".join(cells).rstrip(" ")


def _cells(token: Token) -> list[str]:
    confidence = f"{token.confidence:.2f}"
    if is_doubtful(token):
        confidence += "?"
    feats = None if token.feats == "_" else token.feats
    values = (token.form, token.upos, token.xpos, token.lemma, confidence, feats)
    return [printable(value or "") for value in values]


def _styles(token: Token) -> tuple[str, ...]:
    """Return the style of each of the token's cells."""
    tag_style = tag_color(token.upos).ansi
    confidence_style = BOLD_RED if is_doubtful(token) else DIM
    return BOLD, tag_style, tag_style, PLAIN, confidence_style, DIM


def _column_width(cells: Sequence[str], min_width: int) -> int:
    """Return 0 for an empty column, which is left out."""
    if not any(cells):
        return 0
    fitting = [cell_width for cell_width in map(width, cells) if cell_width <= MAX_COLUMN_WIDTH]
    return max([min_width, *fitting])


def wants_color() -> bool:
    """Return whether the environment variables `NO_COLOR` and `TERM` allow color."""
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def start_style(style: str) -> str:
    """Return the ANSI escape sequence that starts a style, such as `BOLD_RED`."""
    return f"\x1b[{style}m"


def styled(text: str, style: str) -> str:
    """Return the text with the escape sequences that show it in this style."""
    return start_style(style) + text + RESET if text and style else text


def printable(text: str) -> str:
    """Replace each character that a terminal would obey by a visible escape."""
    if text.isprintable():
        return text
    return escape_surrogates(text.translate(CONTROL_ESCAPES))


def width(text: str) -> int:
    """Return the number of columns that the text takes on a terminal."""
    if NARROW_TEXT.fullmatch(text):
        return len(text)
    return sum(map(_character_width, re.sub(EMOJI_MODIFIER, "", text)))


def _character_width(character: str) -> int:
    if unicodedata.category(character) in ZERO_WIDTH_CATEGORIES:
        return 0
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return 2 if is_wide else 1
