"""Reading records from JSON Lines, or from the shapes in which tables are saved as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from hinshi.io.file_types import format_of
from hinshi.io.files import InputFile
from hinshi.streaming.notes import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.json_parser import RecordParser
from hinshi.streaming.readers.records import batch_records, find_field, missing_field_error

HEAD_RECORDS = 1000  # A file is rejected if none of this many first records has the field.
PANDAS_ADVICE = 'from pandas, save it with orient="records"'
SEVERAL_WORDS = r".[ 。].|..。"

Columns = dict[str, list[Any]]


def read_json(file: InputFile, format: str, field: str, notes: Notes) -> Iterator[Records]:
    """Yield the records of a `json` or `jsonl` file in batches."""
    return batch_records(_read_records(file, format, field, notes))


def _read_records(
    file: InputFile, format: str, field: str, notes: Notes
) -> Iterator[Record | None]:
    """Yield the records, and None when a pipe pauses."""
    parser = RecordParser(file.name, field)
    records = parser.parse(file.text())
    head: list[Record] = []

    def is_single_object() -> bool:
        return len(head) == 1 and parser.array_count == 0

    # Read up to the first record with the field. If that may be a whole table, see what follows.
    for record in filter(None, records):
        head.append(record)
        may_be_table = is_single_object() and _as_columns(record, format)
        if (record.key and not may_be_table) or len(head) == HEAD_RECORDS:
            break
    if is_single_object():
        head = _unpack_object(head[0], format, field, file.name, notes)
    if head and not any(record.key for record in head):
        advice = PANDAS_ADVICE if is_single_object() and format_of(file.path) != "jsonl" else ""
        raise missing_field_error(file.name, head[0].line, "field", field, head[0].fields, advice)

    for record_or_pause in chain(head, records):
        if record_or_pause and not record_or_pause.key:
            notes.count(f"{file.name}: records with no field {field!r}")
        yield record_or_pause


def _unpack_object(
    whole: Record, format: str, field: str, source: str, notes: Notes
) -> list[Record]:
    """Return the records of a file that is one object: a table, a wrapped array, or one record."""
    columns = _as_columns(whole, format)
    if columns:
        records = []
        for values in zip(*columns.values(), strict=True):
            fields = dict(zip(columns, values, strict=True))
            records.append(Record(fields, whole.key, whole.line, size=len(str(fields))))
        return records
    if not whole.key:
        records = _wrapped_records(whole, field)
        if records:
            if len(whole.fields) > 1:
                notes.add(f"{source}: the fields around its array of records are left out")
            return records
    return [whole]


def _as_columns(whole: Record, format: str) -> Columns | None:
    """Return the columns of a table that was saved as one object, as pandas and R save them."""
    if not whole.key or not whole.fields[whole.key]:
        return None
    values = list(whole.fields.values())
    if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        return _columns_from_dicts(whole.fields)
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        # One record with a list of words and a list of tags has this shape too.
        items = whole.fields[whole.key]
        if format == "jsonl" and (len(values) < 2 or len(items) < 2):
            return None
        texts = [item for item in items if isinstance(item, str) and re.search(SEVERAL_WORDS, item)]
        if len(texts) >= len(items) / 2:
            return whole.fields
    return None


def _columns_from_dicts(table: dict[str, dict[str, Any]]) -> Columns:
    """Convert {"text": {"0": "Hi", "1": "Bye"}}. Any index but 0, 1, ... becomes a column."""
    index = list(next(iter(table.values())))
    columns = {name: [column[key] for key in index] for name, column in table.items()}
    is_default_index = index == [str(number) for number in range(len(index))]
    if is_default_index or "index" in columns:
        return columns
    return {"index": index, **columns}


def _wrapped_records(whole: Record, field: str) -> list[Record]:
    """Return the records of an object such as {"data": [...]}, if only one array has the field."""
    arrays = []
    for value in whole.fields.values():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            records = [
                Record(item, find_field(item, field), whole.line, size=len(str(item)))
                for item in value
            ]
            if any(record.key for record in records):
                arrays.append(records)
    return arrays[0] if len(arrays) == 1 else []
