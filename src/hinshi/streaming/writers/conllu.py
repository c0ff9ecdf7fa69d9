"""CoNLL-U, with comments that say which file and record a sentence is from."""

from __future__ import annotations

import re
from unicodedata import is_normalized, normalize

from hinshi import _native
from hinshi.errors import InputError
from hinshi.streaming.parts import Block, Part, Record, Source
from hinshi.streaming.writers.base import NativeWriter, Write
from hinshi.streaming.writers.escaping import dumps, file_field

ASCII = bytes(range(128))
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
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
        comment = f"# fields = {dumps(fields)}\n" if fields else ""
        return f"# newdoc\n{comment}".encode(), b""

    def put(self, source: Source, part: Part, output: _native.Output) -> None:
        first_number = self.sentence_count + 1
        data = _composed(self.numbered(output), part.data if isinstance(part, Block) else None)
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
        if self.writing.names_files and isinstance(part, Block):
            data = _with_file_name(data, source.name, is_first, is_retagged)
        if self.writing.names_files:
            numbers = None if is_retagged else range(first_number, self.sentence_count + 1)
            data = self._ids.unique(data, source.name, numbers)
        self.write(data)

    def _begin(self, source: Source) -> None:
        """Only the first line of a file may name its columns, so all inputs must agree on them."""
        is_plus = source.block_format == "conllu" and source.layout.is_plus
        columns = source.layout.columns if is_plus else COLUMNS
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


def _composed(conllu: bytes, source: bytes | None = None) -> bytes:
    """Universal Dependencies requires NFC. `source` is the input, which is quicker to look through.

    Normalising takes longer than tagging, so a stray accent must not cost it for a whole block.
    """
    source = conllu if source is None else source
    if source.isascii():
        return conllu
    if not is_normalized("NFC", source.translate(None, ASCII).decode()):
        return normalize("NFC", conllu.decode()).encode()
    # Only U+0300 to U+036F combine with a letter of ASCII.
    for lead_byte in b"\xcc\xcd":
        if lead_byte in source:
            conllu = _with_composed_lines(conllu, lead_byte)
    return conllu


def _with_composed_lines(conllu: bytes, byte: int) -> bytes:
    """Normalises the lines that hold this byte."""
    pieces: list[bytes | memoryview] = []
    end = 0
    while (found := conllu.find(byte, end)) >= 0:
        start = conllu.rfind(b"\n", 0, found) + 1
        pieces.append(memoryview(conllu)[end:start])
        end = conllu.find(b"\n", found) + 1 or len(conllu)
        pieces.append(normalize("NFC", conllu[start:end].decode()).encode())
    return b"".join([*pieces, memoryview(conllu)[end:]])


def _with_file_name(conllu: bytes, source: str, is_first: bool, is_retagged: bool) -> bytes:
    """The file is a document, unless it has documents of its own. Then each of those names it."""
    name = _composed(dumps(source)[1:-1].encode())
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
