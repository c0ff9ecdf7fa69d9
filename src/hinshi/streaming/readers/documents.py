"""Reading HTML, Markdown, Word and XML as raw text, with a blank line between paragraphs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from hinshi.errors import HinshiError
from hinshi.io.decoding import find_encoding
from hinshi.io.files import InputFile
from hinshi.streaming.notes import Notes
from hinshi.streaming.options import ReadOptions
from hinshi.streaming.parts import TextBlock
from hinshi.streaming.readers.paragraphs import Paragraphs

HEAD_BYTES = 1 << 14


def read_document(
    file: InputFile, format: str, options: ReadOptions, notes: Notes
) -> Iterator[TextBlock]:
    """Yield the running text of a document, in blocks of whole paragraphs."""
    is_blank = not file.start(HEAD_BYTES).strip()
    if is_blank and format == "word":  # An empty file is not an archive, but is not damaged either.
        return
    paragraphs = Paragraphs(file.name, keep_line_breaks=options.sentence_per_line)
    if format == "xml":
        from hinshi.streaming.readers.xml import read_xml

        yield from read_xml(filter(None, file.text()), paragraphs, options.keep_elements)
    else:
        from hinshi.streaming.readers.html import read_html

        yield from read_html(_html_chunks(file, format, notes), paragraphs)
    if not is_blank and not paragraphs.total_length:
        notes.add(f"{file.name}: holds no running text, only markup")


def _html_chunks(file: InputFile, format: str, notes: Notes) -> Iterator[str]:
    if format == "markdown":
        from hinshi.streaming.readers.markdown import markdown_to_html

        return markdown_to_html(file)
    if format == "word":
        from hinshi.streaming.readers.word import word_to_html

        return word_to_html(file, notes)
    return filter(None, file.text())


def declared_encoding(file: InputFile, format: str) -> str | None:
    """Return the encoding that HTML's <meta> or an XML declaration names, if it is a known one."""
    start = file.start(HEAD_BYTES)
    if format == "html":
        from w3lib.encoding import html_body_declared_encoding

        label = html_body_declared_encoding(start)
    else:
        label = _xml_declared_encoding(start)
    with suppress(HinshiError):
        # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        if label and not find_encoding(label).name.startswith(("utf-16", "utf-32")):
            return label
    return None


def _xml_declared_encoding(start: bytes) -> str | None:
    from pyexpat import ExpatError, ParserCreate

    label = None

    def read_declaration(version: str, encoding: str | None, standalone: int) -> None:
        nonlocal label
        label = encoding

    parser = ParserCreate("iso-8859-1")  # Any bytes are valid in this encoding.
    parser.XmlDeclHandler = read_declaration
    first_tag, closing_bracket, _ = start.lstrip().partition(b">")
    with suppress(ExpatError):
        parser.Parse(first_tag + closing_bracket)
    return label
