"""Tagged sentences from files with a word, its tags and perhaps its lemma on each line."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import chain
from typing import cast

from hinshi.errors import InputError
from hinshi.formats.layout import head_lines
from hinshi.formats.roles import Roles, RowGroup
from hinshi.formats.sentence import Sentence
from hinshi.formats.vertical_layout import VerticalLayout
from hinshi.formats.words import WordReader, sentence_slices
from hinshi.io.files import InputFile

DOCUMENT_TAG = re.compile(r"(?i)\s*<(/?)(text|doc|document)(\s.*)?>\s*")
ATTRIBUTE = re.compile(r"""\s([-\w:.]+)=(?:"([^"]*)"|'([^']*)')""")


def read(file: InputFile) -> Iterator[Sentence]:
    head = head_lines(file)
    layout = VerticalLayout.of(head, file.name)
    reader = WordReader("vertical", layout, file.name)

    @lru_cache(1 << 16)
    def cells_of(rest: str) -> tuple[str, ...]:
        """A row's cells, with none for the word."""
        return "", *reader.native.cells(rest)

    def groups() -> Iterator[RowGroup]:
        documents = _Documents()
        for words in reader.words(file.text()):
            rows = list(map(cells_of, words.rows))
            done = 0
            for span in sentence_slices(words):
                stop = bisect_left(words.other_lines, (span.start + 1,))
                documents.follow(words.other_lines[done:stop])
                done = stop
                yield RowGroup(
                    words.lines[span.start], words.forms[span], rows[span], documents.attributes
                )
            documents.follow(words.other_lines[done:])

    first = reader.read("\n".join(head).encode())
    first_rows = [
        [form, *cells_of(rest)[1:]] for form, rest in zip(first.forms, first.rows, strict=True)
    ]
    if layout.header:
        roles = Roles.from_header(layout.names(), first_rows)
    elif layout.width == 9:
        message = "found 9 columns; if this is CoNLL-U, is the ID column missing?"
        raise InputError(file.name, first.lines[0], message)
    else:
        roles = Roles.without_header(first_rows, file.name, next(iter(first.lines), 1))
    return roles.sentences(groups(), file.name)


class _Documents:
    """Keeps the attributes of the open <text> and <doc> elements."""

    def __init__(self) -> None:
        self._open: dict[str, dict[str, object]] = {}
        self.attributes: dict[str, object] = {}

    def follow(self, other_lines: list[tuple[int, int, str]]) -> None:
        for _, _, line in other_lines:
            if len(line) < 5 or not (tag := DOCUMENT_TAG.fullmatch(line)):
                continue
            is_closing, name, inside = tag.groups("")
            self._open.pop(name.lower(), None)
            if not is_closing:
                found = {key: unescape(one or two) for key, one, two in ATTRIBUTE.findall(inside)}
                if name == "text" and "file" in found:  # Then hinshi made its id from that name.
                    found.pop("id", None)
                self._open[name.lower()] = cast("dict[str, object]", found)
            self.attributes = dict(chain.from_iterable(map(dict.items, self._open.values())))
