"""HTML, Markdown, Word and XML into blocks of raw text, with a blank line between paragraphs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hinshi.errors import HinshiError
from hinshi.io.decoding import find_encoding
from hinshi.io.files import InputFile
from hinshi.streaming.options import Notes, Reading
from hinshi.streaming.parts import Block
from hinshi.streaming.readers.paragraphs import Paragraphs

DECLARATION_BYTES = 1 << 14


def read_document(file: InputFile, format: str, reading: Reading, notes: Notes) -> Iterator[Block]:
    paragraphs = Paragraphs(file.name, keeps_lines=reading.sentence_per_line)
    is_blank = not file.start(DECLARATION_BYTES).strip()
    if format == "xml":
        from hinshi.streaming.readers.xml import read_xml

        yield from read_xml(filter(None, file.text()), paragraphs, reading.keeps_elements)
    elif not is_blank or format != "word":
        from hinshi.streaming.readers.html import read_html

        yield from read_html(_as_html(file, format, notes), paragraphs)
    if not is_blank and not paragraphs.length:
        notes[f"{file.name}: holds no running text, only markup"] = 0


def _as_html(file: InputFile, format: str, notes: Notes) -> Iterator[str]:
    if format == "markdown":
        from hinshi.streaming.readers.markdown import markdown_as_html

        return markdown_as_html(file)
    if format == "word":
        from hinshi.streaming.readers.word import word_as_html

        return word_as_html(file, notes)
    return filter(None, file.text())


def declared_encoding(file: InputFile, format: str) -> str | None:
    """The encoding that a page's <meta> or an XML declaration names, if it is a known one."""
    start = file.start(DECLARATION_BYTES)
    if format == "html":
        from w3lib.encoding import html_body_declared_encoding

        label = html_body_declared_encoding(start)
    else:
        label = _xml_encoding(start)
    with suppress(HinshiError):
        # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        if label and not find_encoding(label).name.startswith(("utf-16", "utf-32")):
            return label
    return None


def _xml_encoding(start: bytes) -> str | None:
    from pyexpat import ExpatError, ParserCreate

    labels: list[str | None] = [None]
    parser = ParserCreate("iso-8859-1")
    parser.XmlDeclHandler = lambda _, encoding, __: labels.append(encoding)
    declaration, end, _ = start.lstrip().partition(b">")
    with suppress(ExpatError):
        parser.Parse(declaration + end)
    return labels[-1]
