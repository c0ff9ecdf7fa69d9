"""Choosing the reader for a tagged file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from hinshi.errors import InputError
from hinshi.formats import conllu, inline, penn, table, vertical
from hinshi.formats.checks import check_sentences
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
    """Yield the checked sentences of a file. `read_tagged` describes the arguments."""
    if format == "table":
        format = "excel" if format_of(path) == "excel" else "csv"
    with closing(InputFile(path, encoding)) as file:
        if format is None:
            format = detect_format(file)
            # The CoNLL-X reader also reads CoNLL-U, but does not trust the order of its tags.
            if format == "conllu" and extension_of(path) not in (".conllu", ".conllup"):
                format = "conllx"
        if format not in READERS:
            raise _no_tags_error(file)
        yield from check_sentences(READERS[format](file), file.name)


def _no_tags_error(file: InputFile) -> InputError:
    start = file.start(HEAD_BYTES)
    if not start.strip():
        return InputError(file.name, None, "the file has no sentences")
    leading_space = start.removesuffix(start.lstrip())
    return InputError(file.name, leading_space.count(b"\n") + 1, NO_TAGS)
