"""What each output format writes around the tokens: a file's name, and a record's other fields."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hinshi.errors import InputError
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.escaping import attributes, dumps, row_maker
from hinshi.streaming.options import Notes, Writing
from hinshi.streaming.records import Record, Value
from hinshi.tokens import Token

SEPARATORS = {"csv": ",", "tsv": "\t"}
TOKEN_COLUMNS = ("sentence", *Token._fields)

# What the native converter takes: the bytes before a record's tokens, and after them.
Framed = tuple[bytes, Value, bytes]


def table_header(format: str, columns: Sequence[str], is_named: bool) -> bytes:
    own = unique_names(["file"] * is_named, columns)
    names = [*own, *unique_names(columns, TOKEN_COLUMNS), *TOKEN_COLUMNS]
    return row_maker(SEPARATORS[format])(names)[:-1] + b"\n"


class Framing:
    """For one input. `columns` are the fields that CSV or TSV output has room for."""

    def __init__(
        self, source: str, writing: Writing, is_named: bool, columns: Sequence[str], notes: Notes
    ) -> None:
        self._source, self._format, self._into = source, writing.format, writing.into
        self._names = [source] * is_named
        self._columns, self._notes = dict.fromkeys(columns), notes
        self._row = row_maker(SEPARATORS.get(writing.format, ","))
        self._into_key = dumps(writing.into)
        self.opening = self.closing = b""  # Around the whole input.
        self.prefix = b""  # For each sentence or row that comes from no record.
        if self._format in SEPARATORS:
            self.prefix = self._row([*self._names, *self._columns.values()])
        elif is_named and self._format == "jsonl":
            self.prefix = f'"file":{dumps(source)},'.encode()
        elif is_named and self._format == "vertical":
            self.opening = f"<text{attributes({'id': source})}>\n".encode()
            self.closing = b"</text>\n"

    def with_name(self, output: bytes) -> bytes:
        """The first CoNLL-U that an input without records gives, under the input's name."""
        if not self._names or self._format != "conllu":
            return output
        plus, comments = re.match(rb"(\s*(?:# *global\.columns.*\n)?)((?:#.*\n)*)", output).groups()  # type: ignore[union-attr]
        key = "file" if re.search(rb"(?m)^# *newdoc\b", comments) else "newdoc id"
        return plus + f"# {key} = {dumps(self._source)[1:-1]}\n".encode() + output[len(plus) :]

    def frame(self, record: Record) -> Framed:
        value = record.value(self._source)
        try:
            if self._format == "jsonl":
                return self._json(record), value, b"}\n"
            before, after = self._around(record)
        except RecursionError:
            raise InputError(self._source, record.line, "the record is nested too deeply") from None
        return before, value, after

    def _json(self, record: Record) -> bytes:
        if self._into in record.fields:
            fault = f"the field {self._into!r} is taken; name another with --into"
            raise InputError(self._source, record.line, fault)
        start = (record.json or dumps(record.fields))[:-1] + "," * bool(record.fields)
        if self._names:
            start += f"{dumps(self._file_field(record))[1:-1]},"
        return f"{start}{self._into_key}:".encode()

    def _around(self, record: Record) -> tuple[bytes, bytes]:
        others = {key: value for key, value in record.fields.items() if key != record.key}
        if self._format in SEPARATORS:
            if len(cells := self._columns | others) > len(self._columns):
                fault = f"the field {list(cells)[-1]!r} comes too late for the table's header"
                raise InputError(self._source, record.line, f"{fault}; pass a file, not a pipe")
            return self._row([*self._names, *cells.values()]), b""
        if self._format == "vertical":
            return f"<doc{attributes(others)}>\n".encode(), b"</doc>\n"
        if self._format == "conllu":
            fields = self._file_field(record) | others if self._names else others
            comment = f"# fields = {dumps(fields)}\n" if fields else ""
            return f"# newdoc\n{comment}".encode(), b""
        if others:
            what = f"records with other fields, which {self._format} has no place for"
            self._notes[f"{self._source}: {what}"] += 1
        return b"", b""

    def _file_field(self, record: Record) -> dict[str, str]:
        return {unique_names(["file"], [*record.fields, self._into])[0]: self._source}


class SentenceIds:
    """Keeps `sent_id` unique where files bring their own, by putting the file's name in front."""

    def __init__(self) -> None:
        self._used: set[bytes] = set()

    def unique(self, conllu: bytes, source: str) -> bytes:
        def renamed(found: re.Match[bytes]) -> bytes:
            id = found[2]
            while id in self._used:
                # UD allows no space in an id, and keeps the slash for parallel treebanks.
                id = re.sub(r"[\s/]", "_", dumps(source)[1:-1]).encode() + b":" + id
            self._used.add(id)
            return found[1] + id

        return re.sub(rb"(\n# *sent_id *= *)(.*)", renamed, b"\n" + conllu)[1:]
