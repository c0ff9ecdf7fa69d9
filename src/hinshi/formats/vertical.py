"""Reading tagged sentences from files with a word, its tags and perhaps its lemma on each line."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import unescape

from hinshi.errors import InputError
from hinshi.formats.layout import preview_lines
from hinshi.formats.roles import (
    ColumnRoles,
    SentenceRows,
    make_sentences,
    roles_from_header,
    roles_from_values,
)
from hinshi.formats.sentence import Sentence
from hinshi.formats.vertical_layout import VerticalLayout, find_vertical_layout
from hinshi.formats.words import CONLLU_COLUMNS, BlockReader
from hinshi.io.files import InputFile

DOCUMENT_TAG = re.compile(r"(?i)\s*<(/?)(text|doc|document)(\s.*)?>\s*")
ATTRIBUTE = re.compile(r"""\s([-\w:.]+)=(?:"([^"]*)"|'([^']*)')""")
CACHED_ROWS = 1 << 16


def read(file: InputFile) -> Iterator[Sentence]:
    """Yield the sentences of a vertical file."""
    head = preview_lines(file)
    layout = find_vertical_layout(head, file.name)
    reader = BlockReader("vertical", layout, file.name)
    roles = _find_roles(head, layout, reader, file.name)
    return make_sentences(_read_rows(file, reader), roles, file.name)


def _find_roles(
    head: Sequence[str], layout: VerticalLayout, reader: BlockReader, source: str
) -> ColumnRoles:
    block = reader.parse("\n".join(head).encode())
    rows = [
        [form, *reader.native.cells(rest)]
        for form, rest in zip(block.forms, block.rows, strict=True)
    ]
    if layout.header:
        return roles_from_header(layout.column_names(), rows)
    first_line = block.line_numbers[0] if rows else 1
    if layout.width == len(CONLLU_COLUMNS) - 1:
        message = f"found {layout.width} columns; if this is CoNLL-U, is the ID column missing?"
        raise InputError(source, first_line, message)
    return roles_from_values(rows, source, first_line)


def _read_rows(file: InputFile, reader: BlockReader) -> Iterator[SentenceRows]:
    @lru_cache(CACHED_ROWS)
    def split_cells(after_word: str) -> tuple[str, ...]:
        # The word's own cell is left empty, so that many words can share the cached row.
        return ("", *reader.native.cells(after_word))

    documents = _OpenDocuments()
    for block in reader.parse_all(file.text()):
        rows = list(map(split_cells, block.rows))
        other_lines = deque(block.other_lines)
        for span in block.sentence_slices():
            while other_lines:
                word_index, _, line = other_lines[0]
                if word_index > span.start:  # The line comes after this sentence's first word.
                    break
                other_lines.popleft()
                documents.read_line(line)
            first_line = block.line_numbers[span.start]
            yield SentenceRows(first_line, block.forms[span], rows[span], documents.attributes)
        for _, _, line in other_lines:
            documents.read_line(line)


class _OpenDocuments:
    """Tracks the attributes of the <text> and <doc> elements that are open."""

    def __init__(self) -> None:
        self._attributes_by_element: dict[str, dict[str, str]] = {}
        self.attributes: dict[str, object] = {}

    def read_line(self, line: str) -> None:
        if len(line) < len("<doc>"):  # Most lines here are <s> and </s>.
            return
        tag = DOCUMENT_TAG.fullmatch(line)
        if not tag:
            return
        slash, name, attribute_text = tag.groups("")
        self._attributes_by_element.pop(name.lower(), None)
        if not slash:
            attributes = {
                key: unescape(double_quoted or single_quoted)
                for key, double_quoted, single_quoted in ATTRIBUTE.findall(attribute_text)
            }
            if name == "text" and "file" in attributes:
                attributes.pop("id", None)  # hinshi made this id from the file's name.
            self._attributes_by_element[name.lower()] = attributes
        self.attributes = {}  # Earlier sentences keep the old dictionary.
        for attributes in self._attributes_by_element.values():
            self.attributes.update(attributes)
