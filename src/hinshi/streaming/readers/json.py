"""JSON objects, one after another or in an array, read as a stream."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain

from hinshi.errors import InputError
from hinshi.io.file_types import FileTypeError, format_of
from hinshi.io.files import CHUNK_BYTES, MAX_RECORD_SIZE, InputFile
from hinshi.streaming.options import Notes
from hinshi.streaming.parts import Record, Records
from hinshi.streaming.readers.records import find_field, in_parts, missing_field

HEAD_RECORDS = 1000
EXPECTED = "expected a JSON object on each line, or an array of them"
PANDAS_ADVICE = '; from pandas, save it with orient="records"'
GAP = re.compile(r"\s*")
GAP_IN_ARRAY = re.compile(r"[\s,]*")

Stream = Iterator[Record | None]  # None says that a pipe has paused.


def read_json(file: InputFile, format: str, field: str, notes: Notes) -> Iterator[Records]:
    return in_parts(_records(file, format, field, notes))


def _records(file: InputFile, format: str, field: str, notes: Notes) -> Stream:
    """A file in which none of the first records has the field is refused."""
    parser = _Parser(file.name, field)
    records = parser.records(file.text())
    head: list[Record] = []
    for record in filter(None, records):
        head.append(record)
        may_be_table = len(head) == 1 and not parser.arrays and _columns(record, format)
        if (record.key and not may_be_table) or len(head) == HEAD_RECORDS:
            break
    if len(head) == 1 and not parser.arrays:  # The whole file may be one object.
        (whole,) = head
        if columns := _columns(whole, format):
            rows = (
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            )
            head = [Record(row, whole.key, whole.line, len(str(row))) for row in rows]
        elif not whole.key and (wrapped := _unwrapped(whole, field)):
            if len(whole.fields) > 1:
                notes[f"{file.name}: the fields around its array of records are left out"] = 0
            head = wrapped
    if head and not any(record.key for record in head):
        is_one_object = len(head) == 1 and not parser.arrays
        advice = PANDAS_ADVICE if is_one_object and format_of(file.path) != "jsonl" else ""
        raise missing_field(file.name, head[0].line, "field", field, head[0].fields, advice)
    for each in chain(head, records):
        if each and not each.key:
            notes[f"{file.name}: records with no field {field!r}"] += 1
        yield each


def _columns(whole: Record, format: str) -> dict[str, list[object]] | None:
    """The columns of a table that was saved as one object, as pandas and R do."""
    values = list(whole.fields.values())
    if not whole.key or not whole.fields[whole.key]:
        return None
    if all(isinstance(value, dict) and value.keys() == values[0].keys() for value in values):
        index = list(values[0])
        columns = {name: [value[key] for key in index] for name, value in whole.fields.items()}
        is_counted = index == list(map(str, range(len(index))))
        return columns if is_counted or "index" in columns else {"index": list(index), **columns}
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        # Lists of words and their tags have this shape too.
        items = whole.fields[whole.key]
        if format == "jsonl" and min(len(values), len(items)) < 2:
            return None
        texts = sum(
            isinstance(item, str) and bool(re.search(r".[ 。].|..。", item)) for item in items
        )
        return whole.fields if 2 * texts >= len(items) else None
    return None


def _unwrapped(whole: Record, field: str) -> list[Record]:
    """The records of a file such as {"data": [...]}, as web services give them."""
    arrays = [
        [Record(item, find_field(item, field), whole.line, len(str(item))) for item in value]
        for value in whole.fields.values()
        if isinstance(value, list) and all(isinstance(item, dict) for item in value)
    ]
    arrays = [array for array in arrays if any(record.key for record in array)]
    return arrays[0] if len(arrays) == 1 else []


class _Parser:
    def __init__(self, source: str, field: str) -> None:
        self.source = source
        self.field = field
        self.line = 1
        self.arrays = 0  # How many have begun, outside any object.
        self.is_in_array = False
        self.has_records = False
        self.decode = json.JSONDecoder(parse_constant=self._constant).raw_decode
        self.is_strict = True  # Whether the last record is free of NaN and Infinity.

    def records(self, chunks: Iterable[str]) -> Stream:
        rest = ""
        waiting: list[str] = []
        size = 0
        for chunk in chunks:
            waiting.append(chunk)
            size += len(chunk)
            # Parsing a long record again after every chunk would take quadratic time.
            if chunk and len(rest) > 4 * CHUNK_BYTES and size < len(rest) // 2:
                continue
            text = "".join([rest, *waiting])
            waiting = []
            size = 0
            rest = text[(yield from self._parse(text, is_last=False)) :]
            if len(rest) > MAX_RECORD_SIZE:
                limit = MAX_RECORD_SIZE // 10**6
                raise self._error(f"longer than the limit of {limit} MB for a record")
            if not chunk:
                yield None
        yield from self._parse("".join([rest, *waiting]), is_last=True)
        if self.is_in_array:
            raise self._error("the array is not closed; is the file cut short?")

    def _parse(self, text: str, is_last: bool) -> Generator[Record, None, int]:
        """Yields the whole records, and returns where the rest begins."""
        at = 0
        while True:
            start = (GAP_IN_ARRAY if self.is_in_array else GAP).match(text, at).end()  # type: ignore[union-attr]
            self.line += text.count("\n", at, start)
            if start == len(text):
                return start
            if text[start] == ("]" if self.is_in_array else "["):
                self.is_in_array = not self.is_in_array
                if self.is_in_array:
                    self.arrays += 1
                at = start + 1
                continue
            self.is_strict = True
            try:
                value, at = self.decode(text, start)
            except json.JSONDecodeError as error:
                # No token goes past a line end, so more text could not mend a fault before one.
                if not is_last and text.find("\n", error.pos) < 0:
                    return start
                line = self.line + text.count("\n", start, error.pos)
                place = f"on line {line}" if line > self.line else f"at character {error.colno}"
                raise self._error(f"{EXPECTED}; {place}: {error.msg}") from None
            except RecursionError:
                raise self._error("the record is nested too deeply") from None
            except ValueError:
                raise self._error("a number has too many digits") from None
            yield self._record(value, text[start:at])
            self.has_records = True

    def _record(self, value: object, written: str) -> Record:
        line = self.line
        if isinstance(value, str) and self.is_in_array and self.arrays == 1:
            return Record({self.field: value}, self.field, line, len(written))
        if not isinstance(value, dict):
            # A file that holds other data is left out of a folder. A damaged one ends the run.
            error_type = InputError if self.has_records else FileTypeError
            found = " ".join(written[:40].split())
            raise error_type(self.source, line, f"{EXPECTED}, found {found}")
        if "\n" in written:
            self.line += written.count("\n")
            written = re.sub(r"\n\s*", "", written)
        key = find_field(value, self.field)
        return Record(value, key, line, len(written), written if self.is_strict else None)

    def _constant(self, name: str) -> float:
        self.is_strict = False
        return float(name)

    def _error(self, message: str) -> InputError:
        return InputError(self.source, self.line, message)
