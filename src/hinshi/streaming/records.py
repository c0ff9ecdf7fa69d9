"""Records: a text or a list of words, among other fields. Tables and JSON give them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import CHUNK_BYTES
from hinshi.io.tables import Sheet
from hinshi.io.tables.sheet import unique_names
from hinshi.streaming.options import Notes

Value = str | list[str] | None


class Record(NamedTuple):
    fields: dict[str, Any]
    key: str | None  # The field to tag, as this record spells it. None if it has none.
    line: int
    size: int  # Roughly, in bytes.
    json: str | None = None  # The record as it was written, if it can pass through.

    def value(self, source: str) -> Value:
        value = None if self.key is None else self.fields[self.key]
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return value
        if value != value:  # NaN, which pandas writes for a missing text.
            return None
        fault = f"expected a string or a list of them in {self.key!r}, found {str(value)[:40]}"
        raise InputError(source, self.line, fault)


# None says that a pipe has paused, perhaps to wait for an answer.
Records = Iterator[Record | None]


def find_field(names: Iterable[str], field: str) -> str | None:
    """The name itself, or else the first that differs from it only in letter case."""
    folded = field.casefold()
    return field if field in names else next((n for n in names if n.casefold() == folded), None)


def missing_field(
    source: str, line: int | None, kind: str, field: str, names: Iterable[str]
) -> FileTypeError:
    found = ", ".join(map(repr, names))[:200] or "none"
    fault = f"no {kind} is called {field!r}; choose one with --field (found: {found})"
    if format_of(source) in (None, "text"):  # Only its content says that it is a table.
        fault += ", or name another format with --from"
    return FileTypeError(source, line, fault)


def batches_of(records: Records) -> Iterator[list[Record]]:
    """An empty batch stands for a pause."""
    batch, size = list[Record](), 0
    for record in records:
        if record:
            batch.append(record)
            size += record.size + 32
        if batch and (size >= CHUNK_BYTES or not record):
            yield batch
            batch, size = [], 0
        if not record:
            yield []
    if batch:
        yield batch


def size_of(batch: Iterable[Record]) -> int:
    return sum(record.size + 1 for record in batch)


def sheet_records(sheets: Iterable[Sheet], source: str, field: str, notes: Notes) -> Records:
    """The rows of every sheet that has the field. In a workbook of several, each names its own."""
    lacking, found = [], False
    for sheet in sheets:
        if sheet.columns is None:
            lacking += [sheet] * any(sheet.first_row)
            continue
        columns, key, found = sheet.columns, find_field(sheet.columns, field), True
        extra = dict.fromkeys(unique_names(["sheet"], columns), sheet.name) if sheet.name else {}
        for line, cells in sheet.rows:
            if (whole := "".join(cells)).strip():
                yield Record(dict(zip(columns, cells, strict=True), **extra), key, line, len(whole))
        notes.update({f"{source}: {what}": count for what, count in sheet.oddities.items()})
    if lacking and not found:
        raise missing_field(source, None, "column", field, lacking[0].first_row)
    for sheet in lacking:
        notes[f"{source}: the sheet {sheet.name!r} is left out, as it has no column {field!r}"] = 0
