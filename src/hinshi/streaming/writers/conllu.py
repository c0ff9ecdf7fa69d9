"""Writing CoNLL-U, with comments that say which file and record each sentence is from."""

from __future__ import annotations

import re
from typing import cast
from unicodedata import normalize

from hinshi import _native
from hinshi.errors import InputError
from hinshi.formats.words import CONLLU_COLUMNS
from hinshi.io.unique_names import unique_name
from hinshi.streaming.options import RECORD_FORMATS
from hinshi.streaming.parts import Part, Record, Source, TextBlock
from hinshi.streaming.writers.base import FramedRecord, NativeWriter, Write, WriteResult
from hinshi.streaming.writers.escaping import to_json
from hinshi.streaming.writers.nfc import compose

COLUMNS_COMMENT = b"# global.columns"
MAX_ID_DIGITS = 18


class ConlluWriter(NativeWriter):
    def start(self, write: Write) -> None:
        super().start(write)
        self._current_source: Source | None = None
        self._columns: tuple[str, ...] = ()  # The output's columns, once it has started.
        self._sentence_ids = _SentenceIds()

    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        fields = record.other_fields()
        if self.options.name_files:
            fields = {unique_name("file", record.fields): source.name, **fields}
        comments = "# newdoc\n"
        if fields:
            comments += f"# fields = {normalize('NFC', to_json(fields))}\n"
        return comments.encode(), b""

    def convert_records(
        self, converter: _native.Converter, source: Source, part: Part, framed: list[FramedRecord]
    ) -> WriteResult:
        # `write_output` checks the input text for decomposed characters, so it is given a block.
        texts = [
            value if isinstance(value, str) else " ".join(value or ()) for _, value, _ in framed
        ]
        block = TextBlock(" ".join(texts).encode(errors="replace"))
        return super().convert_records(converter, source, block, framed)

    def write_output(self, source: Source, part: Part, output: _native.Output) -> None:
        data = compose(self.number_sentences(output), cast(TextBlock, part).data)
        is_retagged = source.block_format == "conllu"
        if is_retagged and COLUMNS_COMMENT in data:
            data = re.sub(rb"(?m)^# global\.columns.*\n", b"", data)

        starts_source = source is not self._current_source
        if starts_source:
            data = data.lstrip(b"\n \t")
            if not data:
                if is_retagged and not self._columns:  # It may have only named its columns.
                    self._start_source(source)
                return
            self._start_source(source)
            self._current_source = source

        if self.options.name_files:
            if source.format not in RECORD_FORMATS:  # A record names its file among its fields.
                data = _add_file_comments(data, source.name, starts_source, is_retagged)
            if is_retagged or self._sentence_ids.has_input_ids:
                data = self._sentence_ids.make_unique(data, source.name)
            else:
                self._sentence_ids.last_generated = self.sentence_count
        self.write(data)

    def _start_source(self, source: Source) -> None:
        """Check that all inputs have the same columns, since only the first line may name them."""
        is_plus = source.block_format == "conllu" and source.layout.is_plus
        columns = source.layout.columns if is_plus else CONLLU_COLUMNS
        tag_column = self.options.tagset.upper()
        if tag_column not in columns:
            columns = (*columns, tag_column)
        if not self._columns:
            self._columns = columns
            if is_plus:
                self.write(COLUMNS_COMMENT + f" = {' '.join(columns)}\n".encode())
        elif columns != self._columns:
            message = (
                f"its columns ({' '.join(columns)}) are not those of the inputs before it "
                f"({' '.join(self._columns)}); keep them apart with -o FOLDER/"
            )
            raise InputError(source.name, None, message)


def _escape_name(source: str) -> str:
    """Return a file name with any line breaks and control characters escaped, as in JSON."""
    return to_json(source)[1:-1]


def _add_file_comments(conllu: bytes, source: str, starts_source: bool, is_retagged: bool) -> bytes:
    """Make the file a document. If it has documents of its own, each of them names the file."""
    escaped = _escape_name(source).replace("\\\\", "\\")  # A Windows path stays as it is.
    name = normalize("NFC", escaped).encode()
    needs_newdoc = starts_source and not re.match(rb"(#.*\n)*# *newdoc\b", conllu)
    if is_retagged and b"newdoc" in conllu:
        file_comment = b"# file = %b\n" % name
        conllu = re.sub(rb"(?m)^# *newdoc\b.*\n", lambda newdoc: newdoc[0] + file_comment, conllu)
    if needs_newdoc:
        conllu = b"# newdoc id = %b\n" % name + conllu
    return conllu


class _SentenceIds:
    """Keeps each `sent_id` unique, by putting the file's name before one that has been used."""

    def __init__(self) -> None:
        # Until an input brings its own ids, they are the numbers up to this, and need no storing.
        self.last_generated = 0
        self._used: set[bytes] = set()

    @property
    def has_input_ids(self) -> bool:
        return bool(self._used)

    def make_unique(self, conllu: bytes, source: str) -> bytes:
        # UD allows no space in an id, and reserves the slash for parallel treebanks.
        prefix = re.sub(r"[\s/]", "_", _escape_name(source)).encode() + b":"

        def rename(comment: re.Match[bytes]) -> bytes:
            start, sentence_id = comment.groups()
            while sentence_id in self._used or self._was_generated(sentence_id):
                sentence_id = prefix + sentence_id
            self._used.add(sentence_id)
            return start + sentence_id

        # Searching for "\n" is much faster than for "^".
        return re.sub(rb"(\n# *sent_id *= *)(.*)", rename, b"\n" + conllu)[1:]

    def _was_generated(self, sentence_id: bytes) -> bool:
        if not sentence_id.isdigit() or len(sentence_id) > MAX_ID_DIGITS:
            return False
        return 1 <= int(sentence_id) <= self.last_generated
