"""The file formats, and reading tagged sentences from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from hinshi.corpus import Sentence
from hinshi.errors import HinshiError, InputError
from hinshi.files import FilePath, read_lines, source_name
from hinshi.formats import conllu, inline, penn, vertical
from hinshi.formats.checks import checked
from hinshi.formats.names import format_of, guess_tagged_format

TAGGED_FORMATS: dict[str, Callable[[Iterable[str], str], Iterable[Sentence]]] = {
    "conllu": conllu.read,
    "conllx": conllu.read_conllx,
    "inline": inline.read,
    "vertical": vertical.read,
    "penn": penn.read,
}
LINES_TO_GUESS_FROM = 500


def read_tagged(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a tagged file, whose content tells its format unless one is given.

    Raises `InputError` if the file is malformed, has no tags, or has its columns out of place.
    """
    if format is not None and format not in TAGGED_FORMATS:
        raise HinshiError(f"tags are read from {', '.join(TAGGED_FORMATS)}, not from {format!r}")
    source, lines = source_name(path), read_lines(path, encoding)
    head = list(islice(lines, LINES_TO_GUESS_FROM))
    if format is None:
        named = format_of(path)
        format = named if named == "conllu" else guess_tagged_format(head) or named
    if format not in TAGGED_FORMATS:
        first = next((number for number, line in enumerate(head, 1) if line.strip()), None)
        if first is None:
            raise InputError(source, None, "the file has no sentences")
        raise InputError(
            source,
            first,
            "found no tags; expected CoNLL-U, word/TAG, Penn Treebank brackets, "
            "or a word and its tag on each line, separated by a tab or spaces",
        )
    yield from checked(TAGGED_FORMATS[format](chain(head, lines), source), source)
