"""Reading a tagged file in whatever format it has."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from hinshi.corpus import conllu, inline, penn, vertical
from hinshi.corpus.checks import checked
from hinshi.corpus.columns import is_markup, share
from hinshi.corpus.names import format_of
from hinshi.corpus.sentence import Sentence
from hinshi.errors import HinshiError, InputError
from hinshi.files import FilePath, read_lines, source_name

READERS: dict[str, Callable[[Iterable[str], str], Iterable[Sentence]]] = {
    "conllu": conllu.read,
    "conllx": conllu.read_conllx,
    "inline": inline.read,
    "vertical": vertical.read,
    "penn": penn.read,
}
LINES_TO_GUESS_FROM = 500


def read(path: FilePath, format: str | None, encoding: str | None) -> Iterator[Sentence]:
    if format is not None and format not in READERS:
        raise HinshiError(f"tags are read from {', '.join(READERS)}, not from {format!r}")
    source, lines = source_name(path), read_lines(path, encoding)
    head = list(islice(lines, LINES_TO_GUESS_FROM))
    if format is None:
        named = format_of(path)
        format = named if named == "conllu" else _guess_format(head) or named
    if format not in READERS:
        first = next((number for number, line in enumerate(head, 1) if line.strip()), None)
        if first is None:
            raise InputError(source, None, "the file has no sentences")
        raise InputError(
            source,
            first,
            "found no tags; expected CoNLL-U, word/TAG, Penn Treebank brackets, "
            "or a word and its tag on each line, separated by a tab or spaces",
        )
    yield from checked(READERS[format](chain(head, lines), source), source)


def _guess_format(head: Sequence[str]) -> str | None:
    """The format that most of these lines are in, so that one faulty line is blamed for itself."""
    lines = [line[:2000] for line in head if line.strip() and not line.startswith(("# ", "*x*"))]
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
    tagged = max(widths[2], widths[3], widths[4])
    return "vertical" if tagged and tagged + widths[1] > 0.6 * len(lines) else None
