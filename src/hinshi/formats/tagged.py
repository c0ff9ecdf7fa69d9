"""Reading a tagged file in whatever format it has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from hinshi.errors import HinshiError, InputError
from hinshi.formats import conllu, inline, penn, table, vertical
from hinshi.formats.checks import checked
from hinshi.formats.columns import share
from hinshi.formats.conllu_layout import PLUS_COMMENT
from hinshi.formats.lines import is_markup, with_head
from hinshi.formats.roles import columns_named, is_header
from hinshi.formats.sentence import Sentence
from hinshi.io.file_types import extension_of, format_of
from hinshi.io.files import FilePath, InputFile, read_lines, source_name
from hinshi.io.tables import read_sheets
from hinshi.io.tables.delimited import read_delimited

# Each takes lines and their file's name, and streams. Words may lack tags.
READERS: dict[str, Callable[[Iterable[str], str], Iterable[Sentence]]] = {
    "conllu": conllu.read,
    "conllx": conllu.read_conllx,
    "inline": inline.read,
    "vertical": vertical.read,
    "penn": penn.read,
    "table": table.read,
}


def read(path: FilePath, format: str | None, encoding: str | None) -> Iterator[Sentence]:
    if format is not None and format not in READERS:
        raise HinshiError(f"tags are read from {', '.join(READERS)}, not from {format!r}")
    source, named = source_name(path), format_of(path)
    if named == "excel":
        yield from checked(
            table.read_sheets(read_sheets(InputFile(path), named, is_header), source), source
        )
        return
    head, lines = with_head(read_lines(path, encoding))
    if format is None and _is_table(head, named, source):
        format = "table"
    elif format is None and named == "conllu":
        format = "conllx" if extension_of(path) == ".conllx" else named
    elif format is None:
        format = _guess_format(head) or ("table" if named == "csv" else named)
    if format not in READERS:
        first = next((number for number, line in enumerate(head, 1) if line.strip()), None)
        if first is None:
            raise InputError(source, None, "the file has no sentences")
        raise InputError(
            source,
            first,
            "found no tags; expected CoNLL-U, word/TAG, Penn Treebank brackets, "
            "a table with a header such as Sentence,Word,POS, "
            "or a word and its tag on each line, separated by a tab or spaces",
        )
    yield from checked(READERS[format](lines, source), source)


def _is_table(head: Sequence[str], named: str | None, source: str) -> bool:
    """Whether there is a header that the vertical format cannot follow."""
    if any(map(is_markup, head)) and named != "csv":
        return False
    lines = [line + "\n" for line in head[:20] if not line.startswith("# ")]
    try:
        header = read_delimited(lines, source, is_header).columns
    except InputError:  # These lines may end inside a quoted cell.
        return named == "csv"
    if header is None:
        return False
    is_numbered = named != "vertical" and any(
        columns_named(header, role) for role in ("sentence", "document", "position")
    )
    has_tabs = any(line.count("\t") >= len(header) - 1 and header[-1] in line for line in lines)
    return is_numbered or columns_named(header, "form")[0] > 0 or not has_tabs


def _guess_format(head: Sequence[str]) -> str | None:
    """The format that most of these lines are in, so that one faulty line is blamed for itself."""
    if any(line.startswith(PLUS_COMMENT) for line in head):
        return "conllu"
    lines = [
        line[:2000] for line in head if line.strip() and not line.startswith(("# ", penn.NOTICE))
    ]
    lines = [line for line in lines if not is_markup(line)]

    def most(pattern: str) -> bool:
        return sum(bool(re.match(pattern, line)) for line in lines) > len(lines) / 2

    if most(r"\d+([-.]\d+)?(\s+\S+){7}") and (most(r".*\t") or most(r".* _( |$)")):
        return "conllx"
    if most(r"\s*\(") and any(re.search(penn.LEAF, line) for line in lines):
        return "penn"
    if inline.separator_of(lines):
        return "penn" if penn.has_chunks(lines) else "inline"
    if most(r"[^\t]+\t"):
        return "vertical"
    # What is left may be partly tagged, so that most words stand alone.
    items = [item for line in lines for item in line.split()]
    if share(bool(re.fullmatch(r".+/[A-Z$]+", item)) for item in items) > 0.1:
        return "inline"
    widths = Counter(len(line.split()) for line in lines)
    tagged = max(widths[width] for width in range(2, 6))
    return "vertical" if tagged and tagged + widths[1] > 0.6 * len(lines) else None
