"""Dictionary files: lists of lemmas, and tables of forms with their lemmas and perhaps tags."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from hinshi.errors import InputError
from hinshi.glossary import UPOS
from hinshi.io.files import FilePath, read_lines, source_name

SAMPLE_ROWS = 2000
MOST_TITLE_ROWS = 3
FEWEST_ROWS_TO_JUDGE = 20
SEPARATORS = (",", ";", " | ", " ", "|")

# The parts of speech of UniMorph, WordNet and printed dictionaries.
UPOS_OF = {name: name for name in UPOS} | {
    **dict.fromkeys(["V", "V.PTCP", "V.CVB", "V.MSDR"], "VERB"),
    **dict.fromkeys(["A", "ADJECTIVE"], "ADJ"),
    **dict.fromkeys(["R", "ADVERB"], "ADV"),
    **dict.fromkeys(["PRO", "PRONOUN"], "PRON"),
    "N": "NOUN",
}
HEADINGS = {
    name: role
    for role, names in {
        "form": "form wordform word token inflection inflected inflectedform surface",
        "lemma": "lemma lemmas lemme lema headword base baseform",
        "tag": "tag tags pos postag partofspeech upos xpos feats features msd category",
        "count": "count frequency freq",
    }.items()
    for name in names.split()
}
_NUMBER = re.compile(r"\d{1,15}([.,]\d+)?([eE][-+]?\d\d?)?")
_TAG = re.compile(r"[A-Z][A-Z0-9$.+:-]*|.*[=;].*|_")
_HUNSPELL_FLAGS = re.compile(r"/.*")

Line = tuple[int, list[str]]
Item = TypeVar("Item")


class Row(NamedTuple):
    form: str  # the lemma again, if the row gives no other form
    lemma: str
    tags: tuple[str, ...]
    occurrences: float


def read_dictionary(path: FilePath, encoding: str | None = None) -> list[Row]:
    source = source_name(path)
    lines = _cells(path, encoding)
    roles = _take_headings(lines) or _guess_roles([cells for _, cells in _sample(lines)])
    if not lines:
        raise InputError(source, None, "the dictionary has no words")
    if "lemma" not in roles:
        fault = "found no column of lemmas; name the columns in a first line: form, lemma, tag"
        raise InputError(source, lines[0][0], fault)
    first = [cell for cell in lines[0][1] if cell]
    if len(roles) > 1 and len(first) == 1 and " " in first[0] and len(lines) > 1:
        del lines[0]  # a title
    if roles == ["lemma"] and lines[0][1][0].isdecimal():  # Hunspell starts with a count.
        lines = [(number, [_HUNSPELL_FLAGS.sub("", cells[0])]) for number, cells in lines[1:]]
    return list(_rows(lines, roles, source))


def check_dictionary(path: FilePath, encoding: str | None = None) -> None:
    """Raises `InputError` unless the file can be read as a dictionary."""
    read_dictionary(path, encoding)


def the_right_way_round(rows: list[Row], seen: Container[tuple[str, str | None]]) -> list[Row]:
    """Swaps forms and lemmas, if they then agree better with the pairs that a treebank has."""
    lead = sum(((row.form, row.lemma) in seen) - ((row.lemma, row.form) in seen) for row in rows)
    return rows if lead >= 0 else [row._replace(form=row.lemma, lemma=row.form) for row in rows]


def upos_of(tag: str) -> str | None:
    """The UPOS in a tag such as NOUN, n. or V;PST."""
    parts = tag.upper().rstrip(".").split(";")
    return next((UPOS_OF[part] for part in parts if part in UPOS_OF), None)


def _cells(path: FilePath, encoding: str | None) -> list[Line]:
    numbered = enumerate(read_lines(path, encoding), 1)
    texts = [(n, text) for n, text in numbered if text.strip(" \t,;") and not text.startswith("#")]
    if texts and texts[0][1].lstrip().startswith(("{", "[", "<")):
        fault = "this looks like JSON or XML; a dictionary has a lemma, or a form and its lemma,"
        raise InputError(source_name(path), texts[0][0], f"{fault} on each line")
    sample = [text for _, text in _sample(texts)]
    # Tabs come first, as a file with them has other marks in its cells.
    marks = [m for m in SEPARATORS if 2 * sum(m in s for s in sample) > len(sample)]
    if sum("\t" in text for text in sample) > (len(sample) / 10 if marks else 0):
        marks = ["\t"]
    elif " " in marks and ";" in marks and not any("; " in text for text in sample):
        marks = [" "]  # UniMorph's tags, in a file whose tabs became spaces
    lines = []
    for number, text in texts:
        if not marks or marks[0] == " ":
            cells = text.split() if marks else [text]
        elif len(marks[0]) == 1 and '"' in text and not text.count('"') % 2:
            try:
                cells = next(csv.reader([text], delimiter=marks[0], skipinitialspace=True))
            except csv.Error as error:
                raise InputError(source_name(path), number, str(error)) from None
        else:
            cells = text.split(marks[0])
        lines.append((number, [cell.strip() for cell in cells]))
    return lines


def _sample(lines: Sequence[tuple[int, Item]]) -> Sequence[tuple[int, Item]]:
    """Runs of neighbouring lines from the whole file, so that a lemma's forms stay together."""
    run, step = SAMPLE_ROWS // 20, max(SAMPLE_ROWS, len(lines)) // 20
    return [line for start in range(0, len(lines), step) for line in lines[start : start + run]]


def _take_headings(lines: list[Line]) -> list[str]:
    """The role of each column, if a line names them. That line goes, with any title above it."""
    for at, (_, cells) in enumerate(lines[: MOST_TITLE_ROWS + 1]):
        roles = [HEADINGS.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in cells]
        named = set(roles) - {""}
        if (roles == ["lemma"] and not at) or (len(named) > 1 and named & {"form", "lemma"}):
            del lines[: at + 1]
            if "lemma" not in roles:
                roles[roles.index("form")] = "lemma"
            return roles
    return []


def _guess_roles(rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    widths = Counter(map(len, rows))
    width = max((size for size, n in widths.items() if 10 * n >= len(rows)), default=1)
    width = max(widths, key=lambda size: (widths[size] * size if size <= width else 0, size))
    rows = [row for row in rows if len(row) >= width]
    columns = [[row[at] for row in rows] for at in range(width)]
    roles = [_kind(column) for column in columns]
    words = [at for at, role in enumerate(roles) if role == "word"]
    if width == 1 and (words or roles == ["tag"]):
        return ["lemma"]

    def likeness(pair: tuple[int, int]) -> int:
        return sum(row[pair[0]][:2].lower() == row[pair[1]][:2].lower() for row in rows)

    pair = max(combinations(words, 2), key=likeness, default=None)
    if pair and len(rows) >= FEWEST_ROWS_TO_JUDGE and 10 * likeness(pair) < len(rows):
        pair = None  # The second column has tags or glosses.
    roles = ["tag" if role == "word" else role for role in roles]
    if pair:
        form, lemma = pair
        if _lemma_is_first(columns[form], columns[lemma], columns):
            form, lemma = lemma, form
        roles[form], roles[lemma] = "form", "lemma"
    elif words:
        roles[words[0]] = "lemma"
    return roles


def _kind(column: list[str]) -> str:
    cells = [cell for cell in column if cell]
    if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells):
        is_index = all(cell.isdecimal() for cell in cells) and cells == sorted(
            set(cells), key=lambda cell: (len(cell), cell)
        )
        return "" if is_index else "count"
    tags = [cell for cell in cells if upos_of(cell) or _TAG.fullmatch(cell)]
    # Words may be in capitals too, but they do not come again and again as tags do.
    are_varied = len(cells) >= FEWEST_ROWS_TO_JUDGE and 4 * len(set(tags)) > len(cells)
    are_words = are_varied and all(map(str.isalpha, tags))
    return "tag" if 10 * len(tags) > 9 * len(cells) and not are_words else "word"


def _lemma_is_first(first: list[str], second: list[str], columns: list[list[str]]) -> bool:
    """UniMorph has it first. Otherwise, lemmas are fewer than their forms, or else shorter."""
    if len(columns) > 2 and 2 * sum(";" in cell for cell in columns[2]) > len(first):
        return True
    fewer, more = sorted(len(set(column)) for column in (first, second))
    if 3 * fewer < 2 * more and more >= FEWEST_ROWS_TO_JUDGE // 4:
        return len(set(first)) == fewer
    pairs = list(zip(first, second, strict=True))
    return sum(two.startswith(one) - one.startswith(two) for one, two in pairs) > 0


def _rows(lines: list[Line], roles: list[str], source: str) -> Iterator[Row]:
    lemma_at = roles.index("lemma")
    form_at = roles.index("form") if "form" in roles else lemma_at
    tags_at = [at for at, role in enumerate(roles) if role == "tag"]
    count_at = roles.index("count") if "count" in roles else None
    for number, cells in lines:
        cells += [""] * (len(roles) - len(cells))
        form, lemma = cells[form_at], cells[lemma_at]
        if not (lemma or form):
            raise InputError(source, number, f"expected a lemma in column {lemma_at + 1}")
        if "\0" in form + lemma:
            raise InputError(source, number, "this is not text")
        count = "" if count_at is None else cells[count_at]
        yield Row(
            form or lemma,
            lemma if lemma not in ("", "_", "=") else form,
            tuple(cells[at] for at in tags_at if cells[at] not in ("", "_")),
            float(count.replace(",", ".")) if _NUMBER.fullmatch(count) else 0,
        )
