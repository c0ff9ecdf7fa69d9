"""JSON objects, one after another or in an array, read as a stream."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterable

from hinshi.errors import InputError
from hinshi.io.files import CHUNK_BYTES
from hinshi.streaming import blocks
from hinshi.streaming.options import Notes
from hinshi.streaming.records import Record, Records, find_field, missing_field

RECORDS_TO_JUDGE_BY = 1000
EXPECTED = "expected a JSON object on each line, or an array of them"
GAP, GAP_IN_ARRAY = re.compile(r"\s*"), re.compile(r"[\s,]*")


def json_records(chunks: Iterable[str], source: str, field: str, notes: Notes) -> Records:
    """A file in which none of the first records has the field is refused."""
    records, held = _Parser(source, field).records(chunks), list[Record]()
    for record in records:
        if record:
            held.append(record)
            if record.key or len(held) == RECORDS_TO_JUDGE_BY:
                break
    if len(held) == 1 and not held[0].key and (wrapped := _unwrapped(held[0], field)):
        if len(held[0].fields) > 1:
            notes[f"{source}: the fields around its array of records are left out"] = 0
        held = wrapped
    elif held and not held[-1].key:
        raise missing_field(source, held[0].line, "field", field, held[0].fields)
    for each in (held, records):
        for record in each:
            if record and not record.key:
                notes[f"{source}: records with no field {field!r}"] += 1
            yield record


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
        self.source, self.field = source, field
        self.line, self.arrays, self.is_in_array = 1, 0, False
        self.decode = json.JSONDecoder(parse_constant=self._constant).raw_decode
        self.is_strict = True  # Whether the last record is free of NaN and Infinity.

    def records(self, chunks: Iterable[str]) -> Records:
        rest, waiting, size = "", list[str](), 0
        for chunk in chunks:
            waiting.append(chunk)
            size += len(chunk)
            # Parsing a long record again after every chunk would take quadratic time.
            if chunk and len(rest) > 4 * CHUNK_BYTES and size < len(rest) // 2:
                continue
            text, waiting, size = "".join([rest, *waiting]), [], 0
            rest = text[(yield from self._parse(text, is_last=False)) :]
            if len(rest) > blocks.LONGEST_RECORD:
                limit = blocks.LONGEST_RECORD // 10**6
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
            if text[start] == "[]"[self.is_in_array]:
                self.is_in_array = not self.is_in_array
                self.arrays += self.is_in_array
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

    def _record(self, value: object, written: str) -> Record:
        line = self.line
        if isinstance(value, str) and self.is_in_array and self.arrays == 1:
            return Record({self.field: value}, self.field, line, len(written))
        if not isinstance(value, dict):
            raise self._error(f"{EXPECTED}, found {' '.join(written[:40].split())}")
        if "\n" in written:
            self.line += written.count("\n")
            written = re.sub(r"\n\s*", "", written)
        key = find_field(value, self.field)
        return Record(value, key, line, len(written), written if self.is_strict else None)

    def _constant(self, name: str) -> float:
        self.is_strict = False
        return float(name)

    def _error(self, fault: str) -> InputError:
        return InputError(self.source, self.line, fault)
