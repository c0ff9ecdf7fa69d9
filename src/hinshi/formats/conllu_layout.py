"""Finding a CoNLL file's columns: CoNLL-U's ten, CoNLL-X's eight, or those that a comment names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import fraction
from hinshi.formats.lines import BLANKS, split_items
from hinshi.formats.words import CONLLU_COLUMNS

CONLLX_COLUMNS = CONLLU_COLUMNS[:8]
COLUMNS_COMMENT = "# global.columns"
ROW_WITH_ID = r"\d+([-.]\d+)?\s+\S"
MIN_NUMBERED_FRACTION = 0.8


class ConlluLayout(NamedTuple):
    """The native reader copies these fields by name; see native/formats/layout.hpp."""

    columns: tuple[str, ...] = CONLLU_COLUMNS
    is_plus: bool = False  # Whether this is CoNLL-U Plus, in which a comment names the columns.


def find_conllu_layout(head: Sequence[str], source: str) -> ConlluLayout:
    """Find the columns from the first lines of a file."""
    comments = list(takewhile(lambda line: not _is_row(line), head))
    for line_number, line in enumerate(comments, 1):
        if line.startswith(COLUMNS_COMMENT):
            _, _, names = line.partition("=")
            columns = tuple(split_items(names))
            if "FORM" not in columns:
                raise InputError(source, line_number, "none of these columns is FORM")
            return ConlluLayout(columns, is_plus=True)

    rows = [line for line in head if _is_row(line)]
    widths = {_count_columns(row) for row in rows}
    max_width = max(widths, default=0)
    if max_width == len(CONLLX_COLUMNS):
        return ConlluLayout(CONLLX_COLUMNS)
    # The native reader reports rows of mixed widths, and rows without tabs.
    if len(widths) == 1 and max_width not in (1, len(CONLLU_COLUMNS)):
        if fraction(re.match(ROW_WITH_ID, row) for row in rows) > MIN_NUMBERED_FRACTION:
            hint = f"name them in a first line, such as {COLUMNS_COMMENT} = ID FORM UPOS"
        else:
            hint = "is the ID column missing?"
        message = f"expected {len(CONLLU_COLUMNS)} tab-separated columns, found {max_width}"
        raise InputError(source, len(comments) + 1, f"{message} ({hint})")
    return ConlluLayout()


def _is_row(line: str) -> bool:
    return bool(line.strip(BLANKS)) and not line.startswith("#")


def _count_columns(row: str) -> int:
    """Count a row's cells. Blank cells at its end count only up to the width of CoNLL-U."""
    all_cells = row.count("\t") + 1
    without_trailing_blanks = row.rstrip(BLANKS).count("\t") + 1
    return max(min(all_cells, len(CONLLU_COLUMNS)), without_trailing_blanks)
