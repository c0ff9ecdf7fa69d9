"""Tagged sentences from files with a word, its tags and perhaps its lemma on each line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hinshi.errors import InputError
from hinshi.formats.lines import with_head
from hinshi.formats.roles import Roles
from hinshi.formats.sentence import Sentence
from hinshi.formats.vertical_layout import VerticalLayout


def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    head, lines = with_head(lines)
    layout = VerticalLayout.of(head, source)
    rows = [(line, cells) for line, cells in layout.rows_of(head, source) if cells]
    if rows and layout.width == 9 and not layout.header:
        fault = "found 9 columns; if this is CoNLL-U, is the ID column missing?"
        raise InputError(source, rows[0][0], fault)
    roles = Roles.of(layout.names(), [cells for _, cells in rows])
    return roles.sentences(layout.rows_of(lines, source), source)
