"""HTML, Markdown and XML into blocks of raw text, with a blank line between paragraphs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hinshi.errors import HinshiError
from hinshi.io.decoding import decode, find_encoding
from hinshi.streaming.blocks import Block
from hinshi.streaming.detection import Chunks, peek
from hinshi.streaming.markup.paragraphs import Paragraphs
from hinshi.streaming.options import Notes, Reading

DECLARATION = {
    "html": rb"""(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([-\w]+)""",
    "xml": rb"""\A\s*<\?xml\s[^<>]*encoding\s*=\s*["']([-\w]+)""",
}


def markup_blocks(
    format: str, chunks: Chunks, source: str, reading: Reading, notes: Notes, keeps_elements: bool
) -> Iterator[Block]:
    start, chunks = peek(chunks, b"")
    encoding = reading.encoding or _declared_encoding(format, start)
    text = filter(None, decode(chunks, source, encoding))
    paragraphs = Paragraphs(source, keeps_lines=reading.sentence_per_line)
    if format == "xml":
        from hinshi.streaming.markup.xml import read_xml

        yield from read_xml(text, paragraphs, keeps_elements)
    else:
        from hinshi.streaming.markup.html import read_html, rendered_markdown

        html = text if format == "html" else rendered_markdown(text, paragraphs)
        yield from read_html(html, paragraphs)
    if start.strip() and not paragraphs.length:
        notes[f"{source}: holds no running text, only markup"] = 0


def _declared_encoding(format: str, start: bytes) -> str | None:
    try:
        found = re.search(DECLARATION[format], start)
        name = find_encoding(found[1].decode()).name if found else ""
    except (KeyError, HinshiError):
        return None
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return None if name.startswith(("utf", "ascii")) else name or None
