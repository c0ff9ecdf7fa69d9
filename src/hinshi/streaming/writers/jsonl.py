"""JSON Lines: each record with its tokens added, or else an object for each sentence."""

from __future__ import annotations

from functools import cached_property

from hinshi.errors import InputError
from hinshi.streaming.parts import Record, Source
from hinshi.streaming.writers.base import NativeWriter
from hinshi.streaming.writers.escaping import dumps, file_field


class JsonlWriter(NativeWriter):
    def prefix(self, source: Source) -> bytes:
        return f'"file":{dumps(source.name)},'.encode() if self.writing.names_files else b""

    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        into = self.writing.into
        if into in record.fields:
            message = f"the field {into!r} is taken; name another with --into"
            raise InputError(source.name, record.line, message)
        start = (record.json or dumps(record.fields))[:-1]
        if record.fields:
            start += ","
        if self.writing.names_files:
            start += dumps(file_field(source.name, [*record.fields, into]))[1:-1] + ","
        return f"{start}{self._into_key}:".encode(), b"}\n"

    @cached_property
    def _into_key(self) -> str:
        return dumps(self.writing.into)
