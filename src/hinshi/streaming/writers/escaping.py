"""Users' fields as JSON, XML attributes and CSV cells, in which they stay text."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from typing import Any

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


def as_text(value: object) -> str:
    if type(value) is str:
        return value
    is_json = value is None or isinstance(value, bool | dict | list | tuple)
    return dumps(value) if is_json else _as_string(value)


def attribute_value(value: object) -> str:
    """A value that does not fit on a line is written as JSON."""
    text = as_text(value)
    return (dumps(text) if UNPRINTABLE.search(text) else text).translate(XML_ESCAPES)


def file_field(source: str, taken: Iterable[str]) -> dict[str, str]:
    """The field that names a record's file, under a name that the record does not use."""
    from hinshi.io.tables.sheet import unique_names

    return {unique_names(["file"], taken)[0]: source}
