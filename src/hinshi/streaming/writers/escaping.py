"""Converting the values of users' fields to JSON, plain text and XML attributes."""

from __future__ import annotations

import json
import math
import re
from typing import Any

# Control characters, line separators, and surrogates, which UTF-8 cannot encode.
UNPRINTABLE = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")
XML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def _to_string(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_to_string)


def to_json(value: object) -> str:
    """Return strict JSON on one line. Dates, bytes, NaN and infinity become strings."""
    try:
        text = _ENCODER.encode(value)
    except ValueError:
        text = _ENCODER.encode(_replace_non_finite(value))
    if text.isascii():
        return text
    return UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _replace_non_finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_replace_non_finite, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


def to_text(value: object) -> str:
    """Return a string as it is, JSON for null, booleans and containers, and `str` of the rest."""
    if type(value) is str:
        return value
    if value is None or isinstance(value, bool | dict | list | tuple):
        return to_json(value)
    return _to_string(value)


def to_attribute_value(value: object) -> str:
    """Return a value escaped for an XML attribute. If it does not fit on a line, it is JSON."""
    text = to_text(value)
    if UNPRINTABLE.search(text):
        text = to_json(text)
    return text.translate(XML_ESCAPES)
