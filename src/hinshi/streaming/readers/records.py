"""What the readers of tables and JSON share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import CHUNK_BYTES
from hinshi.streaming.parts import Record, Records

RECORD_OVERHEAD = 32  # Keeps a part of empty records small too.


def find_field(names: Iterable[str], field: str) -> str | None:
    """The name itself, or else the first that differs from it only in letter case."""
    if field in names:
        return field
    return next((name for name in names if name.casefold() == field.casefold()), None)


def missing_field(
    source: str, line: int | None, kind: str, field: str, names: Iterable[str], advice: str = ""
) -> FileTypeError:
    found = ", ".join(map(repr, names))[:200] or "none"
    message = f"no {kind} is called {field!r}; choose one with --field (found: {found})"
    if format_of(source) in (None, "text"):  # Only its content says that it is a table.
        message += ", or name another format with --from"
    return FileTypeError(source, line, message + advice)


def in_parts(records: Iterable[Record | None]) -> Iterator[Records]:
    """None says that a pipe has paused, perhaps to wait for an answer."""
    batch: list[Record] = []
    size = 0
    for record in records:
        if record:
            batch.append(record)
            size += record.size + RECORD_OVERHEAD
        if batch and (size >= CHUNK_BYTES or not record):
            yield Records(batch, size)
            batch = []
            size = 0
        if not record:
            yield Records([], 0)
    if batch:
        yield Records(batch, size)
