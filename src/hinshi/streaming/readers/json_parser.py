"""Parsing a stream of JSON objects, which follow one another or are the items of an array."""

from __future__ import annotations

import json
import re
from collections.abc import Generator, Iterable, Iterator

from hinshi.errors import InputError
from hinshi.io.byte_stream import CHUNK_BYTES
from hinshi.io.file_types import FileTypeError
from hinshi.io.files import MAX_RECORD_SIZE
from hinshi.streaming.parts import Record
from hinshi.streaming.readers.records import find_field

EXPECTED = "expected a JSON object on each line, or an array of them"
VALUE_START = re.compile(r"\S")
VALUE_START_IN_ARRAY = re.compile(r"[^\s,]")
LONG_RECORD_LENGTH = 4 * CHUNK_BYTES


class RecordParser:
    """Finds each record in the text, and decodes it with `json`."""

    def __init__(self, source: str, field: str) -> None:
        self.array_count = 0  # The number of top-level arrays that have started.
        self._source = source
        self._field = field
        self._line = 1
        self._is_in_array = False
        self._has_records = False
        self._has_non_finite = False  # Whether the current record has NaN or Infinity.
        self._decoder = json.JSONDecoder(parse_constant=self._parse_non_finite)

    def parse(self, chunks: Iterable[str]) -> Iterator[Record | None]:
        """Yield the records, and None for each empty chunk, which means that a pipe has paused."""
        unfinished = ""  # The start of a record that has not ended yet.
        new_chunks: list[str] = []
        new_length = 0
        for chunk in chunks:
            new_chunks.append(chunk)
            new_length += len(chunk)
            # Parsing a long record again after every chunk would take quadratic time.
            if chunk and len(unfinished) > LONG_RECORD_LENGTH and new_length < len(unfinished) // 2:
                continue
            text = "".join([unfinished, *new_chunks])
            new_chunks = []
            new_length = 0
            parsed_length = yield from self._parse_whole_records(text, is_last=False)
            unfinished = text[parsed_length:]
            if len(unfinished) > MAX_RECORD_SIZE:
                limit = MAX_RECORD_SIZE // 10**6
                raise self._error(f"longer than the limit of {limit} MB for a record")
            if not chunk:
                yield None
        yield from self._parse_whole_records("".join([unfinished, *new_chunks]), is_last=True)
        if self._is_in_array:
            raise self._error("the array is not closed; is the file truncated?")

    def _parse_whole_records(self, text: str, is_last: bool) -> Generator[Record, None, int]:
        """Yield the records that are complete, and return the index at which the rest starts."""
        position = 0
        while True:
            value_start = VALUE_START_IN_ARRAY if self._is_in_array else VALUE_START
            match = value_start.search(text, position)
            start = match.start() if match else len(text)
            self._line += text.count("\n", position, start)
            if not match:
                return start

            if match[0] == "[" and not self._is_in_array:
                self._is_in_array = True
                self.array_count += 1
                position = start + 1
                continue
            if match[0] == "]" and self._is_in_array:
                self._is_in_array = False
                position = start + 1
                continue

            self._has_non_finite = False
            try:
                value, position = self._decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                # No JSON token spans lines, so more text can only fix an error on the last line.
                if not is_last and text.find("\n", error.pos) < 0:
                    return start
                line = self._line + text.count("\n", start, error.pos)
                where = f"on line {line}" if line > self._line else f"at character {error.colno}"
                raise self._error(f"{EXPECTED}; {where}: {error.msg}") from None
            except RecursionError:
                raise self._error("the record is nested too deeply") from None
            except ValueError:
                raise self._error("a number has too many digits") from None
            yield self._make_record(value, text[start:position])
            self._has_records = True

    def _make_record(self, value: object, json_text: str) -> Record:
        line = self._line
        if isinstance(value, str) and self._is_in_array and self.array_count == 1:
            # The file is an array of texts.
            return Record({self._field: value}, self._field, line, len(json_text))
        if not isinstance(value, dict):
            # A file of other data is left out of a folder, but a damaged one ends the run.
            error_type = InputError if self._has_records else FileTypeError
            found = " ".join(json_text[:40].split())
            raise error_type(self._source, line, f"{EXPECTED}, found {found}")
        if "\n" in json_text:
            self._line += json_text.count("\n")
            json_text = re.sub(r"\n\s*", "", json_text)
        key = find_field(value, self._field)
        # NaN and Infinity are not valid JSON, so a record with them must be encoded again.
        original = None if self._has_non_finite else json_text
        return Record(value, key, line, len(json_text), original)

    def _parse_non_finite(self, name: str) -> float:
        self._has_non_finite = True
        return float(name)

    def _error(self, message: str) -> InputError:
        return InputError(self._source, self._line, message)
