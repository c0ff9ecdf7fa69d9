"""Reading tagged sentences from CSV, TSV and workbooks that have a header and a row per word."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from hinshi.errors import InputError
from hinshi.formats.columns import cell_value, fraction
from hinshi.formats.lines import BLANKS
from hinshi.formats.roles import (
    ColumnRoles,
    SentenceRows,
    is_tagged_header,
    make_sentences,
    roles_from_header,
)
from hinshi.formats.sentence import Sentence
from hinshi.formats.sentence_ends import find_full_stops, is_double_spaced
from hinshi.io.files import InputFile
from hinshi.io.tables import read_sheets
from hinshi.io.tables.formulas import unescape_formula
from hinshi.io.tables.names import columns_named
from hinshi.io.tables.sheet import NumberedRow, sheet_source
from hinshi.tokens import TOKEN_COLUMNS

SAMPLE_ROWS = 2000
# These columns identify a table that `hinshi tag` wrote. A user may have changed the later ones.
OWN_COLUMNS = TOKEN_COLUMNS[:5]
MAX_POSITION_DIGITS = 18


def read(file: InputFile, format: str = "csv") -> Iterator[Sentence]:
    """Yield the sentences of every sheet that has tagged words. Other sheets are skipped."""
    has_tagged_sheet = False
    other_names = []
    for sheet in read_sheets(file, format, is_tagged_header):
        if sheet.columns is None:
            other_names += sheet.likely_header
        else:
            has_tagged_sheet = True
            yield from _read_sheet(sheet.columns, sheet.rows, sheet_source(file.name, sheet.name))
    if not has_tagged_sheet:
        names = ", ".join(map(repr, other_names))[:200] or "none"
        message = "found no header that names the words and their tags, such as Sentence,Word,POS"
        raise InputError(file.name, None, f"{message} (found: {names})")


def is_own_output(header: Sequence[str]) -> bool:
    """Return whether `hinshi tag` wrote the table that has this header."""
    return _find_own_columns(header) is not None


def _find_own_columns(header: Sequence[str]) -> int | None:
    """Return the index at which the token columns of `hinshi tag` start, if the table has them."""
    start = header.index("sentence") if "sentence" in header else 0
    if tuple(header[start : start + len(OWN_COLUMNS)]) == OWN_COLUMNS:
        return start
    return None


def _read_sheet(
    columns: list[str], raw_rows: Iterable[NumberedRow], source: str
) -> Iterator[Sentence]:
    own_start = _find_own_columns(columns)
    if own_start is None:
        header = columns
        document_columns = columns_named(header, "document")
    else:
        # The earlier columns are a record's fields. Its "label" or "lemma" is not a token's.
        header = [""] * own_start + columns[own_start:]
        document_columns = list(range(own_start))

    rows = ((line, _clean_cells(cells)) for line, cells in raw_rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    roles = roles_from_header(header, [cells for _, cells in sample])
    sample_words = [cells[roles.form] for _, cells in sample]
    if fraction(word.count(" ") > 1 for word in sample_words if word) > 0.5:
        first_line, _ = sample[0]
        message = f"the column {header[roles.form]!r} holds texts; expected a row for each word"
        raise InputError(source, first_line, message)

    has_sentence_column = bool(columns_named(header, "sentence"))
    split_at_blank_rows = not has_sentence_column and not is_double_spaced(sample_words)
    groups = _group_rows(chain(sample, rows), header, roles, split_at_blank_rows, source)
    if not has_sentence_column:
        groups = _split_at_full_stops(groups, roles.form)

    has_offsets = own_start is not None and "start" in header and "end" in header

    def sentence_rows(group: list[NumberedRow]) -> SentenceRows:
        line, first = group[0]
        cell_rows = [cells for _, cells in group]
        forms = [cells[roles.form] for cells in cell_rows]
        document = {columns[index]: first[index] for index in document_columns if first[index]}
        space_after = _spaces_from_offsets(cell_rows, header) if has_offsets else []
        return SentenceRows(line, forms, cell_rows, document, space_after)

    return make_sentences(map(sentence_rows, groups), roles, source)


def _clean_cells(cells: list[str]) -> list[str]:
    return [unescape_formula(cell) if cell[:1] == "'" else cell.strip(BLANKS) for cell in cells]


def _spaces_from_offsets(rows: list[list[str]], header: list[str]) -> list[bool]:
    start = header.index("start")
    end = header.index("end")
    spaces = [row[end] != next_row[start] for row, next_row in pairwise(rows)]
    return [*spaces, True]


def _group_rows(
    rows: Iterable[NumberedRow],
    header: Sequence[str],
    roles: ColumnRoles,
    split_at_blank_rows: bool,
    source: str,
) -> Iterator[list[NumberedRow]]:
    """Start a new group where the sentence or document id changes, or the position decreases."""
    id_columns = columns_named(header, "sentence")[:1] + columns_named(header, "document")
    current_ids = dict.fromkeys(id_columns, "")
    position_column = next(iter(columns_named(header, "position")), None)
    last_position = 0
    group: list[NumberedRow] = []
    for line, cells in rows:
        form = cells[roles.form]
        if not form and cells[roles.tag]:
            raise InputError(source, line, f"the word in {header[roles.form]!r} is empty")
        ends_group = split_at_blank_rows and not form

        for index in id_columns:
            # Some tables give the id only on a sentence's first row.
            if cells[index] and cells[index] != current_ids[index]:
                current_ids[index] = cells[index]
                ends_group = True

        position = "" if position_column is None else cells[position_column]
        is_word = bool(form)
        if position.isdecimal() and len(position) <= MAX_POSITION_DIGITS:
            if int(position) < last_position:
                ends_group = True
            last_position = int(position)
        elif position and re.fullmatch(r"\d+-\d+", position) and not cell_value(cells[roles.tag]):
            is_word = False  # This is a multiword token, and its words follow, as in CoNLL-U.

        if ends_group and group:
            yield group
            group = []
        if is_word:
            group.append((line, cells))
    if group:
        yield group


def _split_at_full_stops(
    groups: Iterator[list[NumberedRow]], form_column: int
) -> Iterator[list[NumberedRow]]:
    """Split the groups at full stops, unless they are sentences already."""
    sample: list[list[NumberedRow]] = []
    sample_words: list[str | None] = []
    for group in groups:
        sample.append(group)
        sample_words += [cells[form_column] for _, cells in group]
        sample_words.append(None)
        if len(sample_words) >= SAMPLE_ROWS:
            break
    full_stops = find_full_stops(sample_words[:SAMPLE_ROWS])
    for group in chain(sample, groups):
        start = 0
        for stop, (_, cells) in enumerate(group, 1):
            if cells[form_column] in full_stops or stop == len(group):
                yield group[start:stop]
                start = stop
