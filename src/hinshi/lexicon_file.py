"""A lexicon as a file: on each line a word, the tags that it may get, and perhaps its lemma."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.io.files import FilePath, read_lines, source_name

HEADINGS = (r"(word|form|token)s?", r"((\w*[ _-])?tag|[ux]?pos|label)s?", r"lemma(s|ta)?")
EXPECTED = "expected a word, its tags and perhaps its lemma, separated by tabs"
IF_TITLE = "; if this line is a title, start it with #"
COUNT_FOR_LEMMA = "expected a lemma, found a number; name the columns in a first line, as word, tag"

Cells = tuple[str, str, str]


class LexiconFile(NamedTuple):
    """A path, with the encoding that the file has if it is not UTF-8."""

    path: FilePath
    encoding: str | None

    def __fspath__(self) -> str:
        return os.fspath(self.path)


def read_entries(
    path: FilePath, known_tags: Collection[str]
) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each line's word, tags and lemma. Either of the last two may be empty."""
    parsed: dict[str, tuple[str, ...]] = {}
    by_heading, is_plain = None, False
    lines = _without_title(_lines(path), known_tags)
    for number, line in enumerate(_with_tabs(lines, known_tags), 1):
        cells = line.split("\t")
        # The first two branches only save time.
        if is_plain and len(cells) == 2 and cells[0] and cells[1]:
            word, text, lemma = cells[0], cells[1], ""
        elif is_plain and len(cells) == 3 and cells[0] and cells[2].upper() not in known_tags:
            word, text, lemma = cells
        elif not line.strip():
            continue
        elif by_heading:
            word, text, lemma = by_heading(line)
        elif not is_plain and (by_heading := _named_columns(line, known_tags)):
            continue
        else:
            word, text, lemma = _unnamed_columns(line, known_tags)
        word, lemma = word.strip(), lemma.strip()
        if lemma == "_" != word:
            lemma = ""
        elif lemma.isdigit() and not by_heading and not any(map(str.isdigit, word)):
            raise InputError(source_name(path), number, COUNT_FOR_LEMMA)
        if (tags := parsed.get(text)) is None:
            tags = _tags_of(text, known_tags)
            if unknown := next((tag for tag in tags if tag not in known_tags), None):
                if line.lstrip().startswith("#"):
                    continue
                fault = f"the model has no tag {unknown!r}; it has {' '.join(sorted(known_tags))}"
                raise InputError(source_name(path), number, fault + IF_TITLE * (number == 1))
            parsed[text] = tags
        if word and (tags or lemma):
            is_plain = not by_heading
            yield word, tags, lemma
        elif line.strip() and not line.lstrip().startswith("#"):
            raise InputError(source_name(path), number, EXPECTED + IF_TITLE * (number == 1))


def _lines(path: FilePath) -> Iterator[str]:
    if not isinstance(path, LexiconFile):
        return read_lines(path)
    if path.encoding is None:
        return read_lines(path.path)
    # A text's encoding says little about its lexicon, which is often newer.
    try:
        return iter(list(read_lines(path.path)))
    except InputError:
        return read_lines(path.path, path.encoding)


def _without_title(lines: Iterator[str], known_tags: Collection[str]) -> Iterator[str]:
    """Blanks a title. Only what follows it, or its length, tells one from an entry with no tag."""
    head = list(islice(lines, 20))
    rows = [re.findall(r'[^\s,;"]+', line[:1000]) for line in head]
    at = next((at for at, row in enumerate(rows) if row), len(rows))
    if any(rows[at + 1 :]) and "\t" not in head[at].strip():
        title, below = rows[at : at + 2]
        last = title[-1]
        ends_in_tag = last.upper() in known_tags or (last.isupper() and last.isalpha())
        is_named, is_above_names = (
            _named_columns("\t".join(row), known_tags) for row in (title, below)
        )
        if is_above_names or (not (ends_in_tag or is_named) and (not below or len(title) > 2)):
            head[at] = ""
    return chain(head, lines)


def _with_tabs(lines: Iterator[str], known_tags: Collection[str]) -> Iterator[str]:
    """A spreadsheet saves commas or semicolons, or quotes every cell. The first row tells."""
    head = list(islice(lines, 20))
    first = next((line for line in head if line.strip(" \t,;")), "")[:1000]
    lines = chain(head, lines)
    is_quoted = re.fullmatch(r'"[^\t]+"(\t"[^\t]*")+', first)
    for separator in "\t" if is_quoted else ",;" * ("\t" not in first):
        word, *cells = next(csv.reader([first], delimiter=separator)) or [""]
        # In "build NN,VB" the comma separates tags.
        is_entry = (
            cells and cells[0].upper() in known_tags and word.rpartition(" ")[2] not in known_tags
        )
        if is_entry or (cells and _named_columns("\t".join([word, *cells]), known_tags)):
            return (
                "\t".join(next(csv.reader([line[:10_000]], delimiter=separator))) for line in lines
            )
    return lines


def _named_columns(line: str, known_tags: Collection[str]) -> Callable[[str], Cells] | None:
    """If the line names the columns, what reads a later line."""
    headings = line.split("\t") if "\t" in line else line.split()
    words, tags, lemmas = (
        [
            at
            for at, cell in enumerate(headings)
            if re.fullmatch(heading, cell.strip(), re.IGNORECASE)
        ]
        for heading in HEADINGS
    )
    if not words or not (tags or lemmas):
        return None
    # Under "word" and "tags" alone, a line may have more cells than the headings.
    is_usual = words[0] == 0 and len(tags) == len(headings) - 1

    def read(row: str) -> Cells:
        if is_usual or "\t" not in row:
            return _unnamed_columns(row, known_tags)
        cells = row.split("\t") + [""] * len(headings)
        lemma = cells[lemmas[0]] if lemmas else ""
        return cells[words[0]], " ".join([cells[at] for at in tags]), lemma

    return read


def _unnamed_columns(line: str, known_tags: Collection[str]) -> Cells:
    word, *cells = line.strip().split("\t")
    if not cells:
        word, _, text = word.partition(" ")
        return word, text, ""
    # Tabs may also separate tags. The lemma of "nouns" is no tag, though.
    last = cells[-1].upper()
    if len(cells) == 1 or (last in known_tags and not word.upper().startswith(last)):
        return word, " ".join(cells), ""
    return word, " ".join(cells[:-1]), cells[-1]


def _tags_of(text: str, known_tags: Collection[str]) -> tuple[str, ...]:
    # The comma is a tag itself, and may also separate them.
    tags = [
        part for tag in text.split() for part in ([tag] if tag in known_tags else tag.split(","))
    ]
    return tuple(tag if tag in known_tags else tag.upper() for tag in tags if tag not in ("", "_"))
