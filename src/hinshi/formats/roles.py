"""Which column of a table or vertical file holds what, and the sentences that its rows make."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import NamedTuple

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

# A line's number and its cells. No cells end a sentence.
Row = tuple[int, Sequence[str]]

# A header's names, in lower case and with only their letters. The earlier one is preferred.
NAMES = {
    "form": ("forms?", "words?|wordforms?", "tokens?", "orth|text"),
    "upos": ("(upos|universalpos)(tag)?s?",),
    "xpos": ("xpos(tag)?s?",),
    "tags": ("c?pos(tag)?s?|partofspeech", "tags?", "labels?", r"\w*tags?"),
    "feats": ("feats|features|morph(ology)?",),
    "lemma": ("lemmas?",),
    "sentence": ("sent(ence)?(id|idx|index|no|num|number)?",),
    "document": ("doc(ument)?(id)?|file",),
    "position": ("start|position|(token|word)(id|idx|index|no)", "id"),
}
NOT_A_TAG = r"O|[BI]-.+|.+=.+|-?[0-9]+([.,][0-9]+)?"  # Chunks or names, features, numbers.
MOST_LATER_COLUMNS = 8
NO_LEMMA = ("<unknown>", "@card@")  # TreeTagger's, for unknown words and numbers.


def columns_named(header: Sequence[str], role: str) -> list[int]:
    names = [re.sub(r"[\W_]", "", name).lower() for name in header]
    found = (
        at for each in NAMES[role] for at, name in enumerate(names) if re.fullmatch(each, name)
    )
    return list(dict.fromkeys(found))


def _tag_columns(header: Sequence[str]) -> list[int]:
    return [at for role in ("xpos", "upos", "tags") for at in columns_named(header, role)]


def is_header(cells: Sequence[str]) -> bool:
    """Whether these name a column of words and one of tags."""
    return bool(columns_named(cells, "form") and _tag_columns(cells))


class Roles(NamedTuple):
    """Columns, counted from 0. `place_tags` has the last word on which tag is UPOS."""

    form: int
    tag: int
    other_tag: int | None = None
    feats: int | None = None
    lemma: int | None = None

    @staticmethod
    def of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Roles:
        """By the header's names, if there is one, and else by the values after the tag."""

        def pairs(first: int, second: int) -> list[tuple[str, str]]:
            cells = ((row[first], row[second]) for row in rows if len(row) > max(first, second))
            return [(a.strip(), b.strip()) for a, b in cells if value_of(b) and b not in NO_LEMMA]

        form = next(iter(columns_named(header, "form")), 0)
        named = {
            role: [at for at in columns_named(header, role) if pairs(form, at)] for role in NAMES
        }
        tags = list(dict.fromkeys(_tag_columns(header))) or [1]
        tags = [at for at in tags if pairs(form, at)] or tags
        is_both = len(tags) > 1 and (
            bool(named["xpos"] and named["upos"]) or _are_upos_and_xpos(pairs(*tags[:2]))
        )
        if (
            not is_both
            and len(tags) > 1
            and all(tag.isdecimal() for _, tag in pairs(form, tags[0]))
        ):
            del tags[0]  # This "pos" is a position.
        tag, other_tag = tags[0], tags[1] if is_both else None
        feats, lemma = (next(iter(named[role]), None) for role in ("feats", "lemma"))
        for at in range(tag + 1, tag + 1 + MOST_LATER_COLUMNS):
            values = pairs(form, at)
            if not values or any(at in columns for columns in named.values()):
                continue
            if feats is None and are_features(value for _, value in values):
                feats = at
            elif lemma is None and share(resembles(*pair) for pair in values) > 0.5:
                lemma = at
            elif other_tag is None and _are_upos_and_xpos(pairs(tag, at)):
                other_tag = at
            else:
                break
        return Roles(form, tag, other_tag, feats, lemma)

    def sentences(self, rows: Iterable[Row], source: str) -> Iterator[Sentence]:
        values, lemmas = Values(), Values(dict.fromkeys(NO_LEMMA))

        def column(cells: list[Sequence[str]], at: int | None, of: Values) -> list[str | None]:
            return [] if at is None else [of[row[at]] if at < len(row) else None for row in cells]

        return place_tags(
            Sentence(
                [intern(row[self.form]) for row in cells],
                column(cells, self.other_tag, values) or [None] * len(cells),
                column(cells, self.tag, values),
                column(cells, self.lemma, lemmas),
                feats=[feats or "_" for feats in column(cells, self.feats, values)],
                source=source,
                line=line,
            )
            for line, cells in _grouped(rows)
        )


def _grouped(rows: Iterable[Row]) -> Iterator[tuple[int, list[Sequence[str]]]]:
    """The first line of each sentence, and its rows."""
    first, group = 0, list[Sequence[str]]()
    for line, cells in rows:
        if cells:
            first = first if group else line
            group.append(cells)
        elif group:
            yield first, group
            group = []
    if group:
        yield first, group


def _are_upos_and_xpos(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these are the two, in either order, and not UPOS with some other column."""
    is_upos = [share(pair[column] in UPOS for pair in pairs) > 0.5 for column in (0, 1)]
    if is_upos[0] == is_upos[1]:
        return False
    pairs = pairs if is_upos[0] else [(upos, xpos) for xpos, upos in pairs]
    # XPOS tags are few, unlike glosses, and nearly always tell the UPOS, unlike relations.
    likeliest = {xpos: upos for (upos, xpos), _ in reversed(Counter(pairs).most_common())}
    fitting = (
        likeliest[xpos] == upos and not re.fullmatch(NOT_A_TAG, xpos) for upos, xpos in pairs
    )
    return len(likeliest) <= 20 + len(pairs) / 5 and share(fitting) > 0.85
