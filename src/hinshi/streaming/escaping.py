"""Users' fields as JSON, XML attributes and CSV cells, in which they stay text."""

from __future__ import annotations

import csv
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from hinshi.io.tables import guarded

# Line separators, and surrogates, which UTF-8 cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")
XML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def _as_string(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_as_string).encode


def dumps(value: object) -> str:
    """Values that JSON lacks, such as dates, NaN and infinity, become strings."""
    try:
        text = _encode(value)
    except ValueError:
        text = _encode(_finite(value))
    if text.isascii():
        return text
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _as_text(value: object) -> str:
    is_json = value is None or isinstance(value, bool | dict | list | tuple)
    return dumps(value) if is_json else _as_string(value)


def attributes(fields: Mapping[str, object]) -> str:
    """Each as ` name="value"`. A value that does not fit on a line is written as JSON."""
    named: dict[str, str] = {}
    for key, value in fields.items():
        name, text = _attribute_name(key), _as_text(value)
        while name in named:
            name += "_"
        named[name] = (dumps(text) if UNPRINTABLE.search(text) else text).translate(XML_ESCAPES)
    return "".join(f' {name}="{value}"' for name, value in named.items())


@lru_cache(maxsize=1024)
def _attribute_name(key: str) -> str:
    """The Corpus Workbench allows only [a-z_][a-z0-9_-]*."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", key).lower())
    return re.sub(r"^(?=[-0-9]|\Z)|[^-a-z0-9_]", "_", plain)


def row_maker(separator: str) -> Callable[[Iterable[object]], bytes]:
    """A function that gives some cells of a row, each with the separator after it."""
    # `writerow` returns what its file's `write` returns.
    write = csv.writer(SimpleNamespace(write=str), delimiter=separator).writerow

    def row(values: Iterable[object]) -> bytes:
        cells = ["" if value is None else guarded(_as_text(value)) for value in values]
        return str(write([*cells, ""]))[:-2].encode(errors="replace") if cells else b""

    return row
