"""Helpers for the readers of tables, JSON and Parquet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hinshi.io.byte_stream import CHUNK_BYTES
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.streaming.parts import Record, Records

RECORD_OVERHEAD_BYTES = 32  # This keeps a batch of empty records from growing without limit.
MAX_LISTED_CHARACTERS = 200


def find_field(names: Iterable[str], field: str) -> str | None:
    """Return `field` if it is among the names, or else the first that differs only in case."""
    if field in names:
        return field
    return next((name for name in names if name.casefold() == field.casefold()), None)


def missing_field_error(
    source: str, line: int | None, noun: str, field: str, names: Iterable[str], advice: str = ""
) -> FileTypeError:
    """Return the error for a file without the field to tag. `noun` is "column" or "field"."""
    found = ", ".join(map(repr, names))[:MAX_LISTED_CHARACTERS] or "none"
    message = f"no {noun} is called {field!r}; choose one with --field (found: {found})"
    if format_of(source) in (None, "text"):  # Only its content suggests that it is a table.
        message += ", or name another format with --from"
    if advice:
        message += f"; {advice}"
    return FileTypeError(source, line, message)


def batch_records(records: Iterable[Record | None]) -> Iterator[Records]:
    """Group records into parts of about `CHUNK_BYTES`.

    None means that a pipe has paused, perhaps to wait for an answer, so it ends the current part.
    """
    batch: list[Record] = []
    size = 0
    for record in records:
        if record is not None:
            batch.append(record)
            size += record.size + RECORD_OVERHEAD_BYTES
        if batch and (size >= CHUNK_BYTES or record is None):
            yield Records(batch, size)
            batch = []
            size = 0
        if record is None:
            yield Records([], size=0)
    if batch:
        yield Records(batch, size)
