"""Deciding what each column of a table or vertical file holds, and making sentences of its rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sys import intern
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import (
    UPOS,
    CellValues,
    are_features,
    assign_tagset,
    cell_value,
    could_be_lemma,
    fraction,
)
from hinshi.formats.sentence import Sentence
from hinshi.io.tables.names import columns_named

Rows = Sequence[Sequence[str]]
CellPairs = Sequence[tuple[str, str]]  # The cells of two columns, row by row.

# A chunk or entity label, a feature, or a number.
NOT_A_TAG = r"O|[BI]-.+|.+=.+|-?[0-9]+([.,][0-9]+)?"
MISSING_LEMMAS = ("<unknown>", "@card@")  # TreeTagger writes these for unknown words and numbers.
MAX_COLUMNS = 10  # Without a header, later columns are ignored.
MIN_ROWS_TO_CHECK_LEMMAS = 20  # A few rows may all have irregular lemmas, such as "went go".
MIN_USES_PER_LABEL = 5  # Labels repeat, and glosses do not.
# A tag set has at most this many tags, beyond one for every `MIN_USES_PER_LABEL` words.
SMALL_TAGSET_SIZE = 20
MIN_PREDICTED_FRACTION = 0.85  # A word's XPOS predicts its UPOS more often than this.


class SentenceRows(NamedTuple):
    """The rows of one sentence."""

    line: int
    forms: Iterable[str]
    rows: Rows
    document: Mapping[str, object]
    space_after: Sequence[bool] = ()


class ColumnRoles(NamedTuple):
    """The index of each column. `assign_tagset` later decides which tag is UPOS."""

    form: int
    tag: int
    other_tag: int | None = None
    feats: int | None = None
    lemma: int | None = None


def is_tagged_header(cells: Sequence[str]) -> bool:
    """Return whether the cells name a column of words and a column of tags."""
    return bool(columns_named(cells, "form") and _tag_columns(cells))


def is_vertical_header(cells: Sequence[str]) -> bool:
    """Return whether a tagged header has the word first, and no column that numbers sentences."""
    is_numbered = any(columns_named(cells, name) for name in ("sentence", "document", "position"))
    return columns_named(cells, "form")[0] == 0 and not is_numbered


def roles_from_header(header: Sequence[str], rows: Rows) -> ColumnRoles:
    """Find the columns by their names. Those that are empty in the sample `rows` are skipped."""
    form = columns_named(header, "form")[0]

    def filled(indices: list[int]) -> list[int]:
        return [index for index in indices if _cell_pairs(rows, form, index)]

    def first_filled(name: str) -> int | None:
        return next(iter(filled(columns_named(header, name))), None)

    tags = _tag_columns(header)
    if not tags:  # Then they are in the second column, or in the third if lemmas are there.
        tags = [2] if 1 in columns_named(header, "lemma") else [1]
    tags = filled(tags) or tags

    tag = tags[0]
    other_tag = None
    if len(tags) > 1:
        names_both = first_filled("xpos") is not None and first_filled("upos") is not None
        if names_both or _are_upos_and_xpos(_cell_pairs(rows, tags[0], tags[1])):
            other_tag = tags[1]
        elif all(value.isdecimal() for _, value in _cell_pairs(rows, form, tags[0])):
            tag = tags[1]  # The column "pos" holds positions.
    return ColumnRoles(
        form, tag, other_tag, feats=first_filled("feats"), lemma=first_filled("lemma")
    )


def roles_from_values(rows: Rows, source: str, line: int) -> ColumnRoles:
    """Find the columns of a file without a header. The usual order is word, tag, lemma.

    Features and a second tag are recognized in any later column.
    """
    roles = ColumnRoles(form=0, tag=1)
    for index in range(2, MAX_COLUMNS):
        pairs = _cell_pairs(rows, roles.form, index)
        if not pairs:
            continue
        if roles.feats is None and are_features(value for _, value in pairs):
            roles = roles._replace(feats=index)
        elif _are_labels(pairs):
            tag_pairs = _cell_pairs(rows, roles.tag, index)
            if roles.other_tag is not None or not _are_upos_and_xpos(tag_pairs):
                break  # These are chunks, entities or numbers, as in CoNLL-2003.
            roles = roles._replace(other_tag=index)
        elif roles.lemma is not None:
            break
        elif len(pairs) < MIN_ROWS_TO_CHECK_LEMMAS or _are_lemmas(pairs):
            roles = roles._replace(lemma=index)
        else:
            form, value = next(pair for pair in pairs if not could_be_lemma(*pair))
            message = (
                f"expected lemmas in column {index + 1}, found {value!r} for {form!r}; "
                "add a header that names the columns, such as: word, tag, gloss"
            )
            raise InputError(source, line, message)
    return roles


def make_sentences(
    groups: Iterable[SentenceRows], roles: ColumnRoles, source: str
) -> Iterator[Sentence]:
    """Yield a sentence for each group of rows."""
    values = CellValues()
    lemma_values = CellValues(dict.fromkeys(MISSING_LEMMAS))

    def make_sentence(group: SentenceRows) -> Sentence:
        rows = group.rows
        return Sentence(
            forms=list(map(intern, group.forms)),
            upos=_read_column(rows, roles.other_tag, values) or [None] * len(rows),
            xpos=_read_column(rows, roles.tag, values),
            lemmas=_read_column(rows, roles.lemma, lemma_values),
            feats=[feats or "_" for feats in _read_column(rows, roles.feats, values)],
            source=source,
            line=group.line,
            document=group.document,
            space_after=list(group.space_after),
        )

    return assign_tagset(map(make_sentence, groups))


def _read_column(rows: Rows, index: int | None, values: CellValues) -> list[str | None]:
    if index is None:
        return []
    return [values[row[index]] if index < len(row) else None for row in rows]


def _tag_columns(header: Sequence[str]) -> list[int]:
    indices: list[int] = []
    for name in ("xpos", "upos", "tag"):
        indices += columns_named(header, name)
    return list(dict.fromkeys(indices))


def _cell_pairs(rows: Rows, first: int, second: int) -> CellPairs:
    """Return the cells of two columns, from the rows in which the second has a value."""
    min_width = max(first, second) + 1
    return [
        (row[first].strip(), row[second].strip())
        for row in rows
        if len(row) >= min_width and cell_value(row[second]) and row[second] not in MISSING_LEMMAS
    ]


def _are_lemmas(pairs: CellPairs) -> bool:
    return fraction(could_be_lemma(form, value) for form, value in pairs) > 0.5


def _are_labels(pairs: CellPairs) -> bool:
    """Return whether the values beside these words are labels rather than words."""
    # A word in lower case would not have a lemma in capitals.
    are_codes = (
        value.isupper() or re.fullmatch(NOT_A_TAG, value) for form, value in pairs if form.islower()
    )
    if fraction(are_codes) > 0.5:
        return True
    if _are_lemmas(pairs):
        return False
    values = [value for _, value in pairs]
    are_few = len(set(values)) < len(values) / MIN_USES_PER_LABEL
    return are_few or fraction(not value.islower() for value in values) > 0.5


def _are_upos_and_xpos(pairs: CellPairs) -> bool:
    """Return whether one of two columns is UPOS and the other XPOS, in either order."""
    first_is_upos = fraction(first in UPOS for first, _ in pairs) > 0.5
    second_is_upos = fraction(second in UPOS for _, second in pairs) > 0.5
    if first_is_upos == second_is_upos:
        return False
    if second_is_upos:
        pairs = [(upos, xpos) for xpos, upos in pairs]

    # XPOS tags are few, unlike glosses, and they predict the UPOS, unlike dependency relations.
    most_common_upos: dict[str, str] = {}
    for (upos, xpos), _ in Counter(pairs).most_common():
        most_common_upos.setdefault(xpos, upos)
    are_few = len(most_common_upos) <= SMALL_TAGSET_SIZE + len(pairs) / MIN_USES_PER_LABEL
    predicted = fraction(
        most_common_upos[xpos] == upos and not re.fullmatch(NOT_A_TAG, xpos) for upos, xpos in pairs
    )
    return are_few and predicted > MIN_PREDICTED_FRACTION
