"""A file's columns: CoNLL-U's ten, the first eight in CoNLL-X, or those that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import share
from hinshi.formats.lines import BLANKS, items_of
from hinshi.formats.words import CONLLU_COLUMNS

CONLLX_COLUMNS = CONLLU_COLUMNS[:8]
PLUS_COMMENT = "# global.columns"


class ConlluLayout(NamedTuple):
    columns: tuple[str, ...] = CONLLU_COLUMNS
    is_plus: bool = False  # Whether a comment names the columns.

    @staticmethod
    def of(head: Sequence[str], source: str) -> ConlluLayout:
        comments = list(takewhile(lambda line: not _is_row(line), head))
        for number, line in enumerate(comments, 1):
            if line.startswith(PLUS_COMMENT):
                if "FORM" not in (columns := columns_in(line)):
                    raise InputError(source, number, "none of these columns is FORM")
                return ConlluLayout(columns, is_plus=True)
        # Blank cells count up to the last of CoNLL-U's columns.
        widths = {
            max(min(line.count("\t") + 1, len(CONLLU_COLUMNS)), line.rstrip(BLANKS).count("\t") + 1)
            for line in filter(_is_row, head)
        }
        if max(widths, default=0) == len(CONLLX_COLUMNS):
            return ConlluLayout(CONLLX_COLUMNS)
        if len(widths) == 1 and (width := widths.pop()) not in (1, len(CONLLU_COLUMNS)):
            hint = f"name them in a first line, such as {PLUS_COMMENT} = ID FORM UPOS"
            hint = hint if _has_ids(head) else "is the ID column missing?"
            message = (
                f"expected {len(CONLLU_COLUMNS)} tab-separated columns, found {width} ({hint})"
            )
            raise InputError(source, len(comments) + 1, message)
        return ConlluLayout()


def _has_ids(head: Sequence[str]) -> bool:
    """Whether most rows start with a word's number."""
    numbered = (bool(re.match(r"\d+([-.]\d+)?\s+\S", line)) for line in head if _is_row(line))
    return share(numbered) > 0.8


def _is_row(line: str) -> bool:
    return bool(line.strip(BLANKS)) and line[0] != "#"


def columns_in(comment: str) -> tuple[str, ...]:
    return tuple(items_of(comment.partition("=")[2]))
