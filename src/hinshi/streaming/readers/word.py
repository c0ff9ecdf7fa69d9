"""Converting Word documents to HTML with mammoth, so that their text can be extracted."""

from __future__ import annotations

import gc
import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from tempfile import TemporaryFile
from typing import BinaryIO, cast

import mammoth
from lxml import etree

from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.streaming.notes import Notes
from hinshi.streaming.readers.html import split_into_chunks

MAX_XML_BYTES = 50_000_000  # mammoth needs about 30 times as much memory.
EMBEDDED_DOCUMENT_WARNING = "An unrecognised element was ignored: w:altChunk"
# mammoth does not know these elements, and would drop the text inside them.
WRAPPERS = ("fldSimple", "dir", "bdo", "ruby", "rubyBase")
# It would join the words on either side of these, so they are renamed to elements that it knows.
SEPARATORS = {"cr": "br", "ptab": "tab"}
NEEDS_REWRITING = re.compile(rf"<\w+:(?:{'|'.join([*WRAPPERS, *SEPARATORS])})\b".encode())
# Page and column breaks separate words too.
STYLE_MAP = "br[type='page'] => br:fresh\nbr[type='column'] => br:fresh"


def word_to_html(file: InputFile, notes: Notes) -> Iterator[str]:
    """Return the document's HTML in chunks."""
    with TemporaryFile() as copy:  # A zip archive is read from its end, which a pipe cannot be.
        file.copy_to(cast(BinaryIO, copy))
        gc.disable()  # mammoth builds large trees, and collections would take a sixth of the time.
        try:
            with zipfile.ZipFile(copy) as archive:
                document = _simplify_archive(archive)
            result = mammoth.convert_to_html(
                document,
                convert_image=lambda _: [],
                style_map=STYLE_MAP,
                include_embedded_style_map=False,
            )
        except Exception as error:  # mammoth has no error classes of its own.
            message = f"cannot be read as a Word document: {error}; save it as text"
            raise FileTypeError(file.name, None, message) from None
        finally:
            gc.enable()
    if any(warning.message == EMBEDDED_DOCUMENT_WARNING for warning in result.messages):
        notes.add(f"{file.name}: embedded documents are left out")
    return split_into_chunks(result.value)


def _simplify_archive(archive: zipfile.ZipFile) -> BytesIO:
    """Return a copy with only the XML, in which all the text is in elements that mammoth knows."""
    members = [info for info in archive.infolist() if info.filename.endswith((".xml", ".rels"))]
    if sum(member.file_size for member in members) > MAX_XML_BYTES:
        raise ValueError(f"its XML is over the limit of {MAX_XML_BYTES // 10**6} MB")
    document = BytesIO()
    with zipfile.ZipFile(document, "w") as simplified:
        for member in members:
            xml = archive.read(member)
            if member.filename.startswith("word/") and NEEDS_REWRITING.search(xml):
                xml = _rewrite_elements(xml)
            simplified.writestr(member.filename, xml)
    return document


def _rewrite_elements(xml: bytes) -> bytes:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    etree.strip_tags(root, *(f"{{*}}{name}" for name in WRAPPERS))  # {*} is any namespace.
    for name, known_name in SEPARATORS.items():
        for element in list(root.iter(f"{{*}}{name}")):
            element.tag = element.tag.removesuffix(name) + known_name
    return bytes(etree.tostring(root))
