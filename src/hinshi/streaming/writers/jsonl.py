"""Writing JSON Lines: each record with its tokens added, or else an object for each sentence."""

from __future__ import annotations

from functools import cached_property

from hinshi.errors import InputError
from hinshi.io.unique_names import unique_name
from hinshi.streaming.parts import Record, Source
from hinshi.streaming.writers.base import NativeWriter
from hinshi.streaming.writers.escaping import to_json


class JsonlWriter(NativeWriter):
    def row_prefix(self, source: Source) -> bytes:
        if self.options.name_files:
            return f'"file":{to_json(source.name)},'.encode()
        return b""

    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        into = self.options.into
        if into in record.fields:
            message = f"the field {into!r} is taken; name another with --into"
            raise InputError(source.name, record.line, message)
        # The record's object is left open, so that the new fields can follow its own.
        start = (record.json or to_json(record.fields)).removesuffix("}")
        if record.fields:
            start += ","
        if self.options.name_files:
            file_key = unique_name("file", [*record.fields, into])
            start += f'"{file_key}": {to_json(source.name)},'
        return f"{start}{self._into_key}:".encode(), b"}\n"

    @cached_property
    def _into_key(self) -> str:
        return to_json(self.options.into)
