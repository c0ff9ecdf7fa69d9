"""The formats with a sentence on each line and nothing else: text, tokens and inline."""

from __future__ import annotations

from hinshi import _native
from hinshi.streaming.parts import Part, Record, Source
from hinshi.streaming.writers.base import NativeWriter, Write


class LineWriter(NativeWriter):
    def start(self, write: Write) -> None:
        super().start(write)
        self._source: Source | None = None

    def frame(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        if any(name != record.key for name in record.fields):
            what = f"records with other fields, which {self.writing.format} has no place for"
            self.notes[f"{source.name}: {what}"] += 1
        return b"", b""

    def put(self, source: Source, part: Part, output: _native.Output) -> None:
        if self._source and source is not self._source:
            what = f"{self.writing.format} has no place for the files' names"
            self.notes[f"{what}; -o FOLDER/ keeps them apart"] = 0
        self._source = source
        super().put(source, part, output)
