"""CoNLL-U, with comments that say which file and record a sentence is from."""

from __future__ import annotations

import re
from typing import cast
from unicodedata import is_normalized, normalize

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats.words import CONLLU_COLUMNS
from hinshi.streaming.options import RECORD_FORMATS
from hinshi.streaming.parts import Block, Part, Record, Source
from hinshi.streaming.writers.base import Finish, Framed, NativeWriter, Write
from hinshi.streaming.writers.escaping import dumps, file_field

ASCII = bytes(range(128))
ACCENTS = re.compile("[\u0300-\u036f]")
ACCENTS_FIRST_BYTES = b"\xcc\xcd"
PLUS_COMMENT = b"# global.columns"


class ConlluWriter(NativeWriter):
    def start(self, write: Write) -> None:
        super().start(write)
        self._source: Source | None = None
        self._columns: tuple[str, ...] = ()  # Those of the output, once it has begun.
        self._ids = _SentenceIds()

    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        fields = record.other_fields()
        if self.writing.names_files:
            fields = file_field(source.name, record.fields) | fields
        comment = f"# fields = {normalize('NFC', dumps(fields))}\n" if fields else ""
        return f"# newdoc\n{comment}".encode(), b""

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[Framed]
    ) -> Finish:
        """`put` gets their texts as one block."""
        texts = (each if isinstance(each, str) else " ".join(each or ()) for _, each, _ in framed)
        block = Block(" ".join(texts).encode(errors="replace"))
        return super().convert_records(converter, source, block, framed)

    def put(self, source: Source, part: Part, output: _native.Output) -> None:
        first_number = self.sentence_count + 1
        data = _composed(self.numbered(output), cast(Block, part).data)
        is_retagged = source.block_format == "conllu"
        if is_retagged and PLUS_COMMENT in data:
            data = re.sub(rb"(?m)^# global\.columns.*\n", b"", data)
        is_first = source is not self._source
        if is_first:
            data = data.lstrip(b"\n \t")
            if not data:
                return self._begin(source) if is_retagged and not self._columns else None
            self._begin(source)
            self._source = source
        if self.writing.names_files and source.format not in RECORD_FORMATS:
            data = _with_file_name(data, source.name, is_first, is_retagged)
        if self.writing.names_files:
            numbers = None if is_retagged else range(first_number, self.sentence_count + 1)
            data = self._ids.unique(data, source.name, numbers)
        self.write(data)

    def _begin(self, source: Source) -> None:
        """Only the first line of a file may name its columns, so all inputs must agree on them."""
        is_plus = source.block_format == "conllu" and source.layout.is_plus
        columns = source.layout.columns if is_plus else CONLLU_COLUMNS
        if self.writing.tagset.upper() not in columns:
            columns = (*columns, self.writing.tagset.upper())
        if not self._columns:
            self._columns = columns
            if is_plus:
                self.write(PLUS_COMMENT + f" = {' '.join(columns)}\n".encode())
        elif columns != self._columns:
            message = (
                f"its columns ({' '.join(columns)}) are not those of the inputs before it "
                f"({' '.join(self._columns)}); keep them apart with -o FOLDER/"
            )
            raise InputError(source.name, None, message)


def _composed(conllu: bytes, text: bytes) -> bytes:
    """UD requires NFC. That is slow to make, so the input `text` says where."""
    if text.isascii():
        return conllu
    # Only accents combine with ASCII, so the other characters can be checked without it.
    others = text.translate(None, ASCII).decode()
    if not is_normalized("NFC", ACCENTS.sub("", others)):
        return normalize("NFC", conllu.decode()).encode()
    for first_byte in ACCENTS_FIRST_BYTES:
        if first_byte in text:
            conllu = _with_lines_composed(conllu, first_byte)
    return conllu


def _with_lines_composed(conllu: bytes, having: int) -> bytes:
    view = memoryview(conllu)
    pieces: list[bytes | memoryview] = []
    done = 0
    while (found := conllu.find(having, done)) >= 0:
        start = conllu.rfind(b"\n", 0, found) + 1
        end = conllu.index(b"\n", found)
        pieces += view[done:start], normalize("NFC", conllu[start:end].decode()).encode()
        done = end
    return b"".join([*pieces, view[done:]])


def _with_file_name(conllu: bytes, source: str, is_first: bool, is_retagged: bool) -> bytes:
    """The file is a document, unless it has documents of its own. Then each of those names it."""
    one_line = dumps(source)[1:-1].replace("\\\\", "\\")  # A Windows path stays as it is.
    name = normalize("NFC", one_line).encode()
    if is_first and not re.match(rb"(#.*\n)*# *newdoc\b", conllu):
        start = b"# newdoc id = " + name + b"\n"
    else:
        start = b""
    if is_retagged and b"newdoc" in conllu:
        conllu = re.sub(rb"(?m)^# *newdoc\b.*\n", lambda m: m[0] + b"# file = %b\n" % name, conllu)
    return start + conllu


class _SentenceIds:
    """Keeps `sent_id` unique where files bring their own, by putting the file's name in front."""

    def __init__(self) -> None:
        self._used: set[bytes] = set()
        self._last_number = 0  # Ours count up to this, so they need not be kept.

    def unique(self, conllu: bytes, source: str, our_numbers: range | None) -> bytes:
        if our_numbers is not None and not self._used:
            self._last_number = our_numbers.stop - 1
            return conllu

        def renamed(found: re.Match[bytes]) -> bytes:
            id = found[2]
            while id in self._used or self._is_ours(id):
                # UD allows no space in an id, and keeps the slash for parallel treebanks.
                id = re.sub(r"[\s/]", "_", dumps(source)[1:-1]).encode() + b":" + id
            self._used.add(id)
            return found[1] + id

        return re.sub(rb"(\n# *sent_id *= *)(.*)", renamed, b"\n" + conllu)[1:]

    def _is_ours(self, id: bytes) -> bool:
        return id.isdigit() and len(id) < 19 and 0 < int(id) <= self._last_number
