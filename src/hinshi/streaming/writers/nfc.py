"""Putting CoNLL-U into Unicode's composed form, NFC, which Universal Dependencies requires."""

from __future__ import annotations

import re
from unicodedata import is_normalized, normalize

ASCII_BYTES = bytes(range(128))
COMBINING_ACCENT = re.compile("[\u0300-\u036f]")
ACCENT_LEAD_BYTES = b"\xcc\xcd"  # In UTF-8, each of those accents starts with one of these.


def compose(conllu: bytes, input_text: bytes) -> bytes:
    """Return the output in NFC.

    Normalizing is slow, and is rarely needed. So the input, which is much shorter than the output,
    is checked first.
    """
    if input_text.isascii():
        return conllu
    # Only accents combine with ASCII letters, so the other characters can be checked alone.
    non_ascii = input_text.translate(None, delete=ASCII_BYTES).decode()
    if not is_normalized("NFC", COMBINING_ACCENT.sub("", non_ascii)):
        return _to_nfc(conllu)
    for lead_byte in ACCENT_LEAD_BYTES:
        if lead_byte in input_text:
            conllu = _compose_lines_with(lead_byte, conllu)
    return conllu


def _compose_lines_with(byte: int, conllu: bytes) -> bytes:
    """Normalize only the lines that contain this byte."""
    view = memoryview(conllu)
    pieces: list[bytes | memoryview] = []
    position = 0
    while (index := conllu.find(byte, position)) >= 0:
        line_start = conllu.rfind(b"\n", 0, index) + 1
        line_end = conllu.index(b"\n", index)
        pieces.append(view[position:line_start])
        pieces.append(_to_nfc(conllu[line_start:line_end]))
        position = line_end
    pieces.append(view[position:])
    return b"".join(pieces)


def _to_nfc(data: bytes) -> bytes:
    return normalize("NFC", data.decode()).encode()
