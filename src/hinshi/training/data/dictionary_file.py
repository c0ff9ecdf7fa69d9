"""Dictionary files: lists of lemmas, and tables of forms with their lemmas and perhaps tags."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.glossary import UPOS
from hinshi.io.files import FilePath
from hinshi.io.tables import read_table
from hinshi.io.tables.word_table import WordTable
from hinshi.training.data import unimorph

COLUMNS = ("form", "lemma", "upos", "xpos", "tag", "feats", "count")
ORDER = ("form", "lemma", "upos", "feats")
# Parts of speech as WordNet and printed dictionaries write them.
UPOS_OF = {name: name for name in UPOS} | {
    "N": "NOUN",
    "V": "VERB",
    "A": "ADJ",
    "ADJECTIVE": "ADJ",
    "R": "ADV",
    "ADVERB": "ADV",
    "PRONOUN": "PRON",
}
EMPTY = ("", "_")


class Tags(NamedTuple):
    """Each is "" where the dictionary does not say."""

    upos: str = ""
    xpos: str = ""
    feats: str = ""


class Row(NamedTuple):
    form: str  # the lemma again, if the row gives no other form
    lemma: str
    tags: Tags = Tags()
    frequency: float = 0  # of the lemma


class DictionaryFile(NamedTuple):
    source: str
    has_header: bool
    rows: list[Row]


def read_dictionary(path: FilePath, encoding: str | None = None) -> DictionaryFile:
    table = read_table(path, COLUMNS, ORDER, _is_tag, encoding)
    rows = list(_rows(table))
    if rows and rows[0].form.isdecimal() and rows[0] == Row(rows[0].form, rows[0].form):
        rows = list(map(_without_hunspell_flags, rows[1:]))  # Such a file starts with its size.
    if not rows:
        raise InputError(table.source, None, "the dictionary has no words")
    return DictionaryFile(table.source, table.header is not None, rows)


def _rows(table: WordTable) -> Iterator[Row]:
    read_tags = cache(_read_tags)
    is_bundle = cache(unimorph.is_bundle)
    for line, form, lemma, upos, xpos, tag, feats, count in table:
        if table.header is None:
            if is_bundle(upos) and not feats:  # UniMorph's own files have the lemma first.
                form, lemma = lemma, form
            elif lemma != form and not upos and lemma in UPOS:
                lemma, upos = form, lemma
            elif lemma != form and not _is_tag(upos) and _is_no_lemma(form, lemma):
                raise table.error(line, f"expected a lemma in column 2, found {lemma!r}")
        if not form and not lemma:
            raise table.error(line, "expected a word")
        if "\0" in form or "\0" in lemma:
            raise InputError(table.source, line, "this is not text")
        try:
            tags = read_tags(upos, xpos, tag, feats)
            frequency = _read_count(count)
        except ValueError as error:
            raise table.error(line, str(error)) from None
        yield Row(form or lemma, form if lemma in ("", "_", "=") else lemma, tags, frequency)


def _is_tag(cell: str) -> bool:
    return bool(_upos_of(cell)) or unimorph.is_bundle(cell)


def _upos_of(cell: str) -> str:
    return UPOS_OF.get(cell.upper().removesuffix("."), "")


def _is_no_lemma(form: str, cell: str) -> bool:
    """A second column that holds a count, or a tag such as "v." or "VB"."""
    if cell[:1].lower() == form[:1].lower():
        return False
    is_count = cell.isdecimal() and form.isalpha()
    is_abbreviation = cell.endswith(".") and bool(_upos_of(cell))
    return is_count or is_abbreviation or (len(cell) > 1 and cell.isupper() and form.islower())


def _read_tags(upos: str, xpos: str, tag: str, feats: str) -> Tags:
    """Raises ValueError for a cell that does not fit its column."""
    found = Tags(xpos="" if xpos in EMPTY else xpos)
    for column, cell in (("tag", tag), ("upos", upos), ("feats", feats)):
        if cell in EMPTY:
            continue
        if "=" in cell:
            found = found._replace(feats=cell)
        elif column != "feats" and _upos_of(cell):
            found = found._replace(upos=_upos_of(cell))
        elif unimorph.is_bundle(cell) or (column == "feats" and any(unimorph.read_bundle(cell))):
            part_of_speech, features = unimorph.read_bundle(cell)
            found = found._replace(upos=found.upos or part_of_speech, feats=features)
        elif column == "tag":
            found = found._replace(xpos=found.xpos or cell)
        elif column == "upos":
            raise ValueError(f"expected a UPOS tag, found {cell!r}")
        else:
            raise ValueError(f"expected features such as Number=Plur or N;PL, found {cell!r}")
    return found


def _read_count(cell: str) -> float:
    if cell in EMPTY:
        return 0
    if re.fullmatch(r"[1-9]\d{0,2}([,.'\s])\d{3}(\1\d{3}){0,3}", cell):  # as in 1,200
        return float(re.sub(r"\D", "", cell))
    if not re.fullmatch(r"\d{1,15}([.,]\d+)?([eE][-+]?\d\d?)?", cell):
        raise ValueError(f"expected a count, found {cell!r}")
    return float(cell.replace(",", "."))


def _without_hunspell_flags(row: Row) -> Row:
    word = row.form.partition("/")[0] or row.form
    return Row(word, word)
