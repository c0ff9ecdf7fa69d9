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
from hinshi.formats.words import WordReader, Words, sentence_slices
from hinshi.io.files import InputFile

DOCUMENT_TAG = re.compile(r"(?i)\s*<(/?)(text|doc|document)(\s.*)?>\s*")
ATTRIBUTE = re.compile(r"""\s([-\w:.]+)=(?:"([^"]*)"|'([^']*)')""")


def read(file: InputFile) -> Iterator[Sentence]:
    head = head_lines(file)
    layout = VerticalLayout.of(head, file.name)
    reader = WordReader("vertical", layout, file.name)
    cells_after_word = lru_cache(1 << 16)(reader.native.cells)

    def rows_of(words: Words) -> list[list[str]]:
        pairs = zip(words.forms, words.rows, strict=True)
        return [[form, *cells_after_word(rest)] for form, rest in pairs]

    def groups() -> Iterator[RowGroup]:
        documents = _Documents()
        for words in reader.words(file.text()):
            rows = rows_of(words)
            done = 0
            for span in sentence_slices(words):
                stop = bisect_left(words.other_lines, (span.start + 1,))
                documents.follow(words.other_lines[done:stop])
                done = stop
                yield RowGroup(words.lines[span.start], rows[span], documents.attributes)
            documents.follow(words.other_lines[done:])

    first = reader.read("\n".join(head).encode())
    if layout.header:
        roles = Roles.from_header(layout.names(), rows_of(first))
    elif layout.width == 9:
        message = "found 9 columns; if this is CoNLL-U, is the ID column missing?"
        raise InputError(file.name, first.lines[0], message)
    else:
        roles = Roles.without_header(rows_of(first), file.name, next(iter(first.lines), 1))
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
