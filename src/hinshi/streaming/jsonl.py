"""JSON Lines: one field of each record is tagged, and the others go with it to the output."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

from hinshi.errors import InputError
from hinshi.streaming.blocks import Block

Value = str | list[str] | None
Record = tuple[bytes, Value, bytes]  # What is written before the tokens, and after them.

# Line separators, and surrogates, which UTF-8 cannot hold.
UNPRINTABLE = "[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]"
XML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class RecordReader:
    """Reads the records of one file, for output in the format `target`."""

    def __init__(self, source: str, field: str, into: str, target: str) -> None:
        self.source, self.field, self.into, self.target = source, field, into, target
        self._key = f"{dumps(into)}:".encode()

    def read(self, block: Block, notes: Counter[str]) -> list[Record]:
        """Counts in `notes` what the user should be told of."""
        records: list[Record] = []
        lacking: list[tuple[int, dict[str, Any]]] = []
        for number, line in enumerate(block.data.split(b"\n"), block.line):
            if not (line := line.strip()):
                continue
            try:
                fields = _parse(line)
                if self.field not in fields:
                    lacking.append((number, fields))
                records.append(self._record(line, fields, notes))
            except ValueError as error:
                raise InputError(self.source, number, str(error)) from None
        if lacking and len(lacking) == len(records) and block.line == 1:
            number, fields = lacking[0]
            names = ", ".join(map(repr, fields))[:200] or "none"
            fault = f"no field is called {self.field!r}; choose one with --field (found: {names})"
            raise InputError(self.source, number, fault)
        if lacking:
            notes[f"records with no field {self.field!r}"] += len(lacking)
        return records

    def _record(self, line: bytes, fields: dict[str, Any], notes: Counter[str]) -> Record:
        if self.target == "jsonl" and self.into in fields:
            raise ValueError(f"the field {self.into!r} is taken; name another with --into")
        comma = b"," if fields else b""
        value = fields.pop(self.field, None)
        is_list = isinstance(value, list) and all(isinstance(word, str) for word in value)
        if not (is_list or value is None or isinstance(value, str)):
            found = dumps(value)[:40]
            raise ValueError(
                f"expected a string or a list of them in {self.field!r}, found {found}"
            )
        if self.target == "jsonl":
            return line[:-1] + comma + self._key, value, b"}\n"
        if self.target == "conllu":
            comment = f"# fields = {dumps(fields)}\n" if fields else ""
            return f"# newdoc\n{comment}".encode(), value, b""
        if self.target == "vertical":
            return f"<doc{_attributes(fields)}>\n".encode(), value, b"</doc>\n"
        if fields:
            notes[f"records with other fields, which {self.target} has no place for"] += 1
        return b"", value, b""


def _parse(line: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(line.decode())
    except json.JSONDecodeError as error:
        raise ValueError(
            f"expected a JSON object on each line; at character {error.colno}: {error.msg}"
        ) from None
    except RecursionError:
        raise ValueError("the record is nested too deeply") from None
    if not isinstance(fields, dict):
        raise ValueError(f"expected a JSON object on each line, found {dumps(fields)[:40]}")
    return fields


def dumps(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(UNPRINTABLE, lambda found: f"\\u{ord(found[0]):04x}", text)


def _attributes(fields: dict[str, Any]) -> str:
    attributes: dict[str, str] = {}
    for key, value in fields.items():
        name = re.sub(r"^(?![^\W\d])|[^-.\w]", "_", key)
        while name in attributes:
            name += "_"
        printable = isinstance(value, str) and not re.search(UNPRINTABLE, value)
        attributes[name] = (value if printable else dumps(value)).translate(XML_ESCAPES)
    return "".join(f' {name}="{value}"' for name, value in attributes.items())
