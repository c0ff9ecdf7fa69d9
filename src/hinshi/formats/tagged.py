"""Reading a tagged file in whatever format it has."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from hinshi.errors import InputError
from hinshi.formats import conllu, inline, penn, table, vertical
from hinshi.formats.checks import checked
from hinshi.formats.detection import HEAD_BYTES, detect_format
from hinshi.formats.sentence import Sentence
from hinshi.io.file_types import extension_of, format_of
from hinshi.io.files import FilePath, InputFile

READERS: dict[str, Callable[[InputFile], Iterator[Sentence]]] = {
    "conllu": conllu.read,
    "conllx": conllu.read_conllx,
    "inline": inline.read,
    "vertical": vertical.read,
    "penn": penn.read,
    "csv": table.read,
    "tsv": table.read,
    "excel": partial(table.read, format="excel"),
}
NO_TAGS = (
    "found no tags; expected CoNLL-U, word/TAG, Penn Treebank brackets, "
    "a table with a header such as Sentence,Word,POS, or a word and its tag on each line "
    "(if it is one of these, name its format with --from)"
)


def read(path: FilePath, format: str | None, encoding: str | None) -> Iterator[Sentence]:
    if format == "table":
        format = "excel" if format_of(path) == "excel" else "csv"
    with closing(InputFile(path, encoding)) as file:
        if format is None:
            format = detect_format(file)
            if format == "conllu" and extension_of(path) not in (".conllu", ".conllup"):
                format = "conllx"
        if format not in READERS:
            start = file.start(HEAD_BYTES)
            if not start.strip():
                raise InputError(file.name, None, "the file has no sentences")
            blank_lines = start.count(b"\n", 0, len(start) - len(start.lstrip()))
            raise InputError(file.name, blank_lines + 1, NO_TAGS)
        yield from checked(READERS[format](file), file.name)
