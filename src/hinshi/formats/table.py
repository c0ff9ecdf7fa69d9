"""Tagged sentences from CSV, TSV and workbooks that have a header and a row for each word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from hinshi.errors import InputError
from hinshi.formats.columns import share, value_of
from hinshi.formats.lines import BLANKS
from hinshi.formats.roles import Roles, RowGroup, is_header
from hinshi.formats.sentence import Sentence
from hinshi.formats.sentence_ends import full_stops_of, is_double_spaced
from hinshi.io.files import InputFile
from hinshi.io.tables import read_sheets, unguarded
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import Row
from hinshi.tokens import TOKEN_COLUMNS

HEAD_ROWS = 2000


def is_own_output(header: Sequence[str]) -> bool:
    """Whether `hinshi tag` wrote a table with this header."""
    return _record_width(header) is not None


def _record_width(header: Sequence[str]) -> int | None:
    """How many columns come before those of the tokens. A user may have added more after them."""
    start = header.index("sentence") if "sentence" in header else 0
    return start if tuple(header[start : start + 5]) == TOKEN_COLUMNS[:5] else None


def read(file: InputFile, format: str = "csv") -> Iterator[Sentence]:
    """Sheets with other columns, such as notes, are passed over."""
    is_found = False
    other_names = []
    for sheet in read_sheets(file, format, is_header):
        if sheet.columns is None:
            other_names += sheet.first_row
        else:
            is_found = True
            source = f"{file.name}[{sheet.name}]" if sheet.name else file.name
            yield from _sentences(sheet.columns, sheet.rows, source)
    if not is_found:
        names = ", ".join(map(repr, other_names))[:200] or "none"
        message = "found no header that names the words and their tags, such as Sentence,Word,POS"
        raise InputError(file.name, None, f"{message} (found: {names})")


def _sentences(columns: list[str], given: Iterable[Row], source: str) -> Iterator[Sentence]:
    record_width = _record_width(columns)
    if record_width is None:
        header = columns
        document_columns = columns_named(header, "document")
    else:  # A record's own "label" or "lemma" is not a token's.
        header = [""] * record_width + columns[record_width:]
        document_columns = list(range(record_width))
    rows: Iterator[Row] = ((line, _plain(cells)) for line, cells in given)
    head = list(islice(rows, HEAD_ROWS))
    roles = Roles.from_header(header, [cells for _, cells in head])
    words = [cells[roles.form] for _, cells in head]
    if share(word.count(" ") > 1 for word in words if word) > 0.5:
        message = f"the column {header[roles.form]!r} holds texts; expected a row for each word"
        raise InputError(source, head[0][0], message)
    is_numbered = bool(columns_named(header, "sentence"))
    blanks_end = not (is_numbered or is_double_spaced(words))
    runs = _runs(chain(head, rows), header, roles, blanks_end, source)
    if not is_numbered:
        runs = _cut_at_full_stops(runs, roles.form)

    has_offsets = record_width is not None and {"start", "end"} <= set(header)

    def group(run: list[Row]) -> RowGroup:
        line, first = run[0]
        rows = [cells for _, cells in run]
        forms = [row[roles.form] for row in rows]
        document = {columns[index]: first[index] for index in document_columns if first[index]}
        if not has_offsets:
            return RowGroup(line, forms, rows, document)
        start, end = header.index("start"), header.index("end")
        spaces = [row[end] != following[start] for row, following in pairwise(rows)]
        return RowGroup(line, forms, rows, document, [*spaces, True])

    return roles.sentences(map(group, runs), source)


def _plain(cells: list[str]) -> list[str]:
    return [unguarded(cell) if cell[:1] == "'" else cell.strip(BLANKS) for cell in cells]


def _runs(
    rows: Iterable[Row], header: Sequence[str], roles: Roles, blanks_end: bool, source: str
) -> Iterator[list[Row]]:
    """A run of words ends where a sentence or document is newly named, or a count starts again."""
    naming_columns = columns_named(header, "sentence")[:1] + columns_named(header, "document")
    names = dict.fromkeys(naming_columns, "")
    counter = next(iter(columns_named(header, "position")), None)
    count = 0
    run: list[Row] = []
    for line, cells in rows:
        form = cells[roles.form]
        if not form and cells[roles.tag]:
            raise InputError(source, line, f"the word in {header[roles.form]!r} is empty")
        ends_run = blanks_end and not form
        for index in naming_columns:
            if cells[index] and cells[index] != names[index]:  # It may be on the first row alone.
                names[index] = cells[index]
                ends_run = True
        position = "" if counter is None else cells[counter]
        is_range = False
        if position.isdecimal() and len(position) < 19:
            ends_run = ends_run or int(position) < count
            count = int(position)
        elif position:  # As in CoNLL-U, a range's words follow it.
            is_range = bool(re.fullmatch(r"\d+-\d+", position)) and not value_of(cells[roles.tag])
        if ends_run and run:
            yield run
            run = []
        if form and not is_range:
            run.append((line, cells))
    if run:
        yield run


def _cut_at_full_stops(runs: Iterator[list[Row]], form: int) -> Iterator[list[Row]]:
    head: list[list[Row]] = []
    words: list[str | None] = []
    for run in runs:
        head.append(run)
        words += [*(cells[form] for _, cells in run), None]
        if len(words) >= HEAD_ROWS:
            break
    full_stops = full_stops_of(words[:HEAD_ROWS])
    for run in chain(head, runs):
        start = 0
        for stop, (_, cells) in enumerate(run, 1):
            if cells[form] in full_stops or stop == len(run):
                yield run[start:stop]
                start = stop
