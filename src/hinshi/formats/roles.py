"""Which column of a table or vertical file holds what, and the sentences that its rows make."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sys import intern
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.formats.columns import (
    UPOS,
    Values,
    are_features,
    place_tags,
    resembles,
    share,
    value_of,
)
from hinshi.formats.sentence import Sentence
from hinshi.io.tables.names import columns_named

Rows = Sequence[Sequence[str]]

NOT_A_TAG = r"O|[BI]-.+|.+=.+|-?[0-9]+([.,][0-9]+)?"  # Chunks or names, features, numbers.
MAX_COLUMNS = 10
MIN_ROWS_TO_JUDGE = 20
NO_LEMMA = ("<unknown>", "@card@")  # TreeTagger's, for unknown words and numbers.


class RowGroup(NamedTuple):
    """The rows of a sentence."""

    line: int
    forms: Iterable[str]
    rows: Rows
    document: Mapping[str, object]
    space_after: Sequence[bool] = ()


def _tag_columns(header: Sequence[str]) -> list[int]:
    found = (index for name in ("xpos", "upos", "tag") for index in columns_named(header, name))
    return list(dict.fromkeys(found))


def is_header(cells: Sequence[str]) -> bool:
    """Whether these name a column of words and one of tags."""
    return bool(columns_named(cells, "form") and _tag_columns(cells))


def is_vertical_header(cells: Sequence[str]) -> bool:
    """Whether such a header has the word first, and no column that says where sentences end."""
    is_numbered = any(columns_named(cells, name) for name in ("sentence", "document", "position"))
    return columns_named(cells, "form")[0] == 0 and not is_numbered


class Roles(NamedTuple):
    """Columns, counted from 0. `place_tags` has the last word on which tag is UPOS."""

    form: int
    tag: int
    other_tag: int | None = None
    feats: int | None = None
    lemma: int | None = None

    @staticmethod
    def from_header(header: Sequence[str], rows: Rows) -> Roles:
        form = columns_named(header, "form")[0]

        def first_filled(name: str) -> int | None:
            return next((at for at in columns_named(header, name) if _pairs(rows, form, at)), None)

        # Where the header names no tags, they are in their usual place, unless lemmas are.
        tags = _tag_columns(header) or [2 if 1 in columns_named(header, "lemma") else 1]
        tags = [index for index in tags if _pairs(rows, form, index)] or tags
        other_tag = None
        if len(tags) > 1:
            names_both = None not in (first_filled("xpos"), first_filled("upos"))
            if names_both or _are_upos_and_xpos(_pairs(rows, tags[0], tags[1])):
                other_tag = tags[1]
            elif all(value.isdecimal() for _, value in _pairs(rows, form, tags[0])):
                del tags[0]  # This "pos" is a position.
        return Roles(form, tags[0], other_tag, first_filled("feats"), first_filled("lemma"))

    @staticmethod
    def without_header(rows: Rows, source: str, line: int) -> Roles:
        """The order is word, tag, lemma. Features and a second tag cannot be taken for lemmas."""
        roles = Roles(form=0, tag=1)
        for index in range(2, MAX_COLUMNS):
            pairs = _pairs(rows, 0, index)
            values = [value for _, value in pairs]
            if not values:
                continue
            if roles.feats is None and are_features(values):
                roles = roles._replace(feats=index)
            elif _are_codes(pairs):
                if roles.other_tag is not None or not _are_upos_and_xpos(_pairs(rows, 1, index)):
                    break  # Chunks, names or numbers, as in CoNLL-2003.
                roles = roles._replace(other_tag=index)
            elif roles.lemma is not None:
                break
            elif len(pairs) < MIN_ROWS_TO_JUDGE or _are_lemmas(pairs):
                roles = roles._replace(lemma=index)
            else:
                form, value = next(pair for pair in pairs if not resembles(*pair))
                message = (
                    f"expected lemmas in column {index + 1}, found {value!r} for {form!r}; "
                    "add a header that names the columns, such as: word, tag, gloss"
                )
                raise InputError(source, line, message)
        return roles

    def sentences(self, groups: Iterable[RowGroup], source: str) -> Iterator[Sentence]:
        values = Values()
        lemmas = Values(dict.fromkeys(NO_LEMMA))

        def column(rows: Rows, index: int | None, of: Values) -> list[str | None]:
            if index is None:
                return []
            return [of[row[index]] if index < len(row) else None for row in rows]

        return place_tags(
            Sentence(
                list(map(intern, forms)),
                column(rows, self.other_tag, values) or [None] * len(rows),
                column(rows, self.tag, values),
                column(rows, self.lemma, lemmas),
                feats=[feats or "_" for feats in column(rows, self.feats, values)],
                source=source,
                line=line,
                document=document,
                space_after=list(space_after),
            )
            for line, forms, rows, document, space_after in groups
        )


def _pairs(rows: Rows, first: int, second: int) -> list[tuple[str, str]]:
    """The cells of two columns, from the rows in which the second has a value."""
    cells = ((row[first], row[second]) for row in rows if len(row) > max(first, second))
    return [
        (one.strip(), two.strip()) for one, two in cells if value_of(two) and two not in NO_LEMMA
    ]


def _are_lemmas(pairs: Sequence[tuple[str, str]]) -> bool:
    return share(resembles(*pair) for pair in pairs) > 0.5


def _are_codes(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether the values beside these words are labels: numbers, capitals, or a few that recur."""
    worded = [(form, value) for form, value in pairs if form.islower()]
    if share(value.isupper() or bool(re.fullmatch(NOT_A_TAG, value)) for _, value in worded) > 0.5:
        return True
    if _are_lemmas(pairs):
        return False
    values = [value for _, value in pairs]
    return share(not value.islower() for value in values) > 0.5 or 5 * len(set(values)) < len(
        values
    )


def _are_upos_and_xpos(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these are the two, in either order, and not UPOS with some other column."""
    is_upos = [share(pair[column] in UPOS for pair in pairs) > 0.5 for column in (0, 1)]
    if is_upos[0] == is_upos[1]:
        return False
    if is_upos[1]:
        pairs = [(upos, xpos) for xpos, upos in pairs]
    # XPOS tags are few, unlike glosses, and nearly always tell the UPOS, unlike relations.
    likeliest = {xpos: upos for (upos, xpos), _ in reversed(Counter(pairs).most_common())}
    fitting = (
        likeliest[xpos] == upos and not re.fullmatch(NOT_A_TAG, xpos) for upos, xpos in pairs
    )
    return len(likeliest) <= 20 + len(pairs) / 5 and share(fitting) > 0.85
