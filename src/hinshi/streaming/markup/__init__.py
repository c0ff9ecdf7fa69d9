"""HTML, Markdown and XML into blocks of raw text, with a blank line between paragraphs."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from hinshi.files import decode
from hinshi.streaming.blocks import Block
from hinshi.streaming.detection import Chunks, peek
from hinshi.streaming.markup.paragraphs import Paragraphs
from hinshi.streaming.options import Reading

DECLARATION = {
    "html": rb"""(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=\s*["']?([-\w]+)""",
    "xml": rb"""\A\s*<\?xml\s[^<>]*encoding\s*=\s*["']([-\w]+)""",
}


def markup_blocks(
    format: str, chunks: Chunks, source: str, reading: Reading, keeps_elements: bool
) -> Iterator[Block]:
    start, chunks = peek(chunks)
    encoding = reading.encoding or _declared_encoding(format, start)
    text = filter(None, decode(chunks, source, encoding))
    paragraphs = Paragraphs(source, keeps_lines=reading.sentence_per_line)
    if format == "xml":
        from hinshi.streaming.markup.xml import read_xml

        return read_xml(text, paragraphs, keeps_elements)
    from hinshi.streaming.markup.html import read_html, rendered_markdown

    return read_html(text if format == "html" else rendered_markdown(text, source), paragraphs)


def _declared_encoding(format: str, start: bytes) -> str | None:
    try:
        found = re.search(DECLARATION[format], start)
        name = codecs.lookup(found[1].decode()).name if found else ""
    except LookupError:
        return None
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return None if name.startswith(("utf", "ascii")) else name or None
