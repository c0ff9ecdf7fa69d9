"""Tagged sentences from CSV, TSV and workbooks that have a header and a row for each word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from hinshi.errors import InputError
from hinshi.formats.columns import share, value_of
from hinshi.formats.lines import BLANKS
from hinshi.formats.roles import Roles, Row, columns_named, is_header
from hinshi.formats.sentence import Sentence
from hinshi.formats.sentence_ends import full_stops_of, is_double_spaced
from hinshi.io.tables import Sheet, unguarded
from hinshi.io.tables.delimited import read_delimited

ROWS_TO_JUDGE_BY = 2000


def read(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    return read_sheets([read_delimited((line + "\n" for line in lines), source, is_header)], source)


def read_sheets(sheets: Iterable[Sheet], source: str) -> Iterator[Sentence]:
    """Sheets with other columns, such as notes, are passed over."""
    found, other_names = False, []
    for sheet in sheets:
        if sheet.columns is None:
            other_names += sheet.first_row
        else:
            found = True
            name = f"{source}[{sheet.name}]" if sheet.name else source
            yield from _sentences(sheet.columns, sheet.rows, name)
    if not found:
        names = ", ".join(map(repr, other_names))[:200] or "none"
        fault = "found no header that names the words and their tags, such as Sentence,Word,POS"
        raise InputError(source, None, f"{fault} (found: {names})")


def _sentences(header: list[str], given: Iterable[Row], source: str) -> Iterator[Sentence]:
    rows: Iterator[Row] = (
        (line, [unguarded(cell).strip(BLANKS) for cell in cells]) for line, cells in given
    )
    head = list(islice(rows, ROWS_TO_JUDGE_BY))
    roles = Roles.of(header, [cells for _, cells in head])
    words = [cells[roles.form] for _, cells in head]
    if share(word.count(" ") > 1 for word in words if word) > 0.5:
        fault = f"the column {header[roles.form]!r} holds texts; expected a row for each word"
        raise InputError(source, head[0][0], fault)
    is_numbered = bool(columns_named(header, "sentence"))
    keeps_blanks = not (is_numbered or is_double_spaced(words))
    divided = _divided(chain(head, rows), header, roles, keeps_blanks, source)
    if is_numbered:
        return roles.sentences(divided, source)
    head = list(islice(divided, ROWS_TO_JUDGE_BY))
    stops = full_stops_of([cells[roles.form] if cells else None for _, cells in head])
    return roles.sentences(_stopped(chain(head, divided), roles.form, stops), source)


def _divided(
    rows: Iterable[Row], header: Sequence[str], roles: Roles, keeps_blanks: bool, source: str
) -> Iterator[Row]:
    """Adds an empty row where a sentence or document is newly named, or a count starts again."""
    names = dict.fromkeys(
        columns_named(header, "sentence")[:1] + columns_named(header, "document"), ""
    )
    counter, count = next(iter(columns_named(header, "position")), None), 0
    for line, cells in rows:
        if not cells[roles.form]:
            if cells[roles.tag]:
                raise InputError(source, line, f"the word in {header[roles.form]!r} is empty")
            if keeps_blanks:
                yield line, ()
            if not any(cells):
                continue
        # A name may stand on the first row alone.
        changed = {at: cells[at] for at, name in names.items() if cells[at] not in ("", name)}
        names |= changed
        position = "" if counter is None else cells[counter]
        previous, count = count, int(position) if re.fullmatch(r"\d{1,18}", position) else count
        if changed or count < previous:
            yield line, ()
        is_range = re.fullmatch(r"\d+-\d+", position) and not value_of(cells[roles.tag])
        if cells[roles.form] and not is_range:  # As in CoNLL-U, a range's words follow it.
            yield line, cells


def _stopped(rows: Iterable[Row], form: int, full_stops: frozenset[str]) -> Iterator[Row]:
    for line, cells in rows:
        yield line, cells
        if cells and cells[form] in full_stops:
            yield line, ()
