"""Writing the formats that have a sentence on each line and nothing else: text, tokens, inline."""

from __future__ import annotations

from hinshi import _native
from hinshi.streaming.parts import Part, Record, Source
from hinshi.streaming.writers.base import NativeWriter, Write


class LineWriter(NativeWriter):
    """These formats cannot hold fields or file names, so the user is told when any are dropped."""

    def start(self, write: Write) -> None:
        super().start(write)
        self._current_source: Source | None = None

    def frame_record(self, source: Source, record: Record) -> tuple[bytes, bytes]:
        if any(name != record.key for name in record.fields):
            dropped = f"records with other fields, which {self.options.format} has no place for"
            self.notes.count(f"{source.name}: {dropped}")
        return b"", b""

    def write_output(self, source: Source, part: Part, output: _native.Output) -> None:
        if self._current_source and source is not self._current_source:
            problem = f"{self.options.format} has no place for the files' names"
            self.notes.add(f"{problem}; -o FOLDER/ keeps them apart")
        self._current_source = source
        super().write_output(source, part, output)
