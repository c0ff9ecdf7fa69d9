"""Reading dictionaries: lists of lemmas, or tables of forms with their lemmas and tags."""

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
DEFAULT_ORDER = ("form", "lemma", "upos", "feats")  # For a file without a header.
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
SAME_AS_FORM = (*EMPTY, "=")  # These are the lemma of a form that is its own lemma.

MARKDOWN_FENCE = "```"  # It comes with a table that is copied from a chat or a web page.
COUNT_WITH_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.'\s])\d{3}(\1\d{3}){0,3}")  # As in 1,200.
PLAIN_COUNT = re.compile(r"\d{1,15}([.,]\d+)?([eE][-+]?\d\d?)?")


class DictionaryTags(NamedTuple):
    """The tags of a dictionary's row. Each is "" if the row does not give it."""

    upos: str = ""
    xpos: str = ""
    feats: str = ""


class DictionaryRow(NamedTuple):
    form: str  # If the row gives only a lemma, this is the lemma too.
    lemma: str
    tags: DictionaryTags = DictionaryTags()
    frequency: float = 0  # The frequency of the lemma.


class DictionaryFile(NamedTuple):
    source: str
    has_header: bool
    rows: list[DictionaryRow]


def read_dictionary(path: FilePath, encoding: str | None = None) -> DictionaryFile:
    """Read a dictionary in one of the formats that docs/lemmas.md describes."""
    table = read_table(path, COLUMNS, DEFAULT_ORDER, _is_tag, encoding)
    rows = list(_parse_rows(table))
    if rows and _is_bare_number(rows[0]):  # A Hunspell file starts with its number of words.
        rows = [_without_hunspell_flags(row) for row in rows[1:]]
    if not rows:
        raise InputError(table.source, None, "the dictionary has no words")
    return DictionaryFile(table.source, table.header is not None, rows)


def _parse_rows(table: WordTable) -> Iterator[DictionaryRow]:
    read_tags = cache(_read_tags)
    is_bundle = cache(unimorph.is_bundle)
    for line, form, lemma, upos, xpos, tag, feats, count in table:
        if form.startswith(MARKDOWN_FENCE) or lemma.startswith(MARKDOWN_FENCE):
            message = f"this is Markdown; remove the lines that start with {MARKDOWN_FENCE}"
            raise InputError(table.source, line, message)
        if table.header is None:
            if is_bundle(upos) and not feats:  # UniMorph's own files have the lemma first.
                form, lemma = lemma, form
            elif lemma != form and not upos and lemma in UPOS:  # A lemma and its tag: "dog NOUN".
                upos = lemma
                lemma = form
            elif lemma != form and not _is_tag(upos) and _is_count_or_tag(form, lemma):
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
        form = form or lemma
        if lemma in SAME_AS_FORM:
            lemma = form
        yield DictionaryRow(form, lemma, tags, frequency)


def _is_tag(cell: str) -> bool:
    return bool(_upos_of(cell)) or unimorph.is_bundle(cell)


def _upos_of(cell: str) -> str:
    return UPOS_OF.get(cell.upper().removesuffix("."), "")


def _is_count_or_tag(form: str, cell: str) -> bool:
    """Return whether the cell after a form is clearly no lemma, but "120", "v." or "VB"."""
    if cell[:1].lower() == form[:1].lower():
        return False
    is_count = cell.isdecimal() and form.isalpha()
    is_abbreviation = cell.endswith(".") and bool(_upos_of(cell))
    is_uppercase_tag = len(cell) > 1 and cell.isupper() and form.islower()
    return is_count or is_abbreviation or is_uppercase_tag


def _read_tags(upos: str, xpos: str, tag: str, feats: str) -> DictionaryTags:
    """Combine a row's tag cells. Raise ValueError for a cell that does not fit its column."""
    tags = DictionaryTags(xpos="" if xpos in EMPTY else xpos)
    for column, cell in (("tag", tag), ("upos", upos), ("feats", feats)):
        if cell not in EMPTY:
            tags = _add_cell(tags, column, cell)
    return tags


def _add_cell(tags: DictionaryTags, column: str, cell: str) -> DictionaryTags:
    """Add what one cell says. Its form decides what it is, as far as its column allows."""
    if "=" in cell:
        return tags._replace(feats=cell)
    if column != "feats" and _upos_of(cell):
        return tags._replace(upos=_upos_of(cell))
    # In the features column, even a single UniMorph label, such as "PL", is accepted.
    upos, feats = unimorph.read_bundle(cell)
    if unimorph.is_bundle(cell) or (column == "feats" and (upos or feats)):
        return tags._replace(upos=tags.upos or upos, feats=feats)
    if column == "tag":
        return tags._replace(xpos=tags.xpos or cell)
    if column == "upos":
        raise ValueError(f"expected a UPOS tag, found {cell!r}")
    raise ValueError(f"expected features such as Number=Plur or N;PL, found {cell!r}")


def _read_count(cell: str) -> float:
    if cell in EMPTY:
        return 0
    if COUNT_WITH_THOUSANDS.fullmatch(cell):
        return float(re.sub(r"\D", "", cell))
    if not PLAIN_COUNT.fullmatch(cell):
        raise ValueError(f"expected a count, found {cell!r}")
    return float(cell.replace(",", "."))


def _is_bare_number(row: DictionaryRow) -> bool:
    return row.form.isdecimal() and row == DictionaryRow(row.form, row.form)


def _without_hunspell_flags(row: DictionaryRow) -> DictionaryRow:
    """Turn "walk/SGD" into "walk"."""
    word = row.form.partition("/")[0] or row.form
    return DictionaryRow(word, word)
