"""Word documents, as the HTML that mammoth makes of them."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from io import BytesIO
from tempfile import NamedTemporaryFile

import mammoth
from lxml import etree

from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.streaming.options import Notes
from hinshi.streaming.readers.html import in_chunks

MAX_XML_BYTES = 50_000_000  # The library holds about 30 times as much in memory.
EMBEDDED_DOCUMENT = "An unrecognised element was ignored: w:altChunk"
# mammoth would drop the text inside these, and join the words around those.
WRAPPERS = ("fldSimple", "dir", "bdo", "ruby", "rubyBase")
SEPARATORS = {"cr": "br", "ptab": "tab"}
NEEDS_REWRITING = re.compile(rf"<\w+:(?:{'|'.join([*WRAPPERS, *SEPARATORS])})\b".encode())
STYLE_MAP = "br[type='page'] => br:fresh\nbr[type='column'] => br:fresh"


def word_as_html(file: InputFile, notes: Notes) -> Iterator[str]:
    with NamedTemporaryFile() as copy:  # An archive is read from its end, unlike a stream.
        copy.writelines(filter(None, file.chunks()))
        try:
            with zipfile.ZipFile(copy) as archive:
                document = _simplified(archive)
            result = mammoth.convert_to_html(
                document,
                convert_image=lambda _: [],
                style_map=STYLE_MAP,
                include_embedded_style_map=False,
            )
        except Exception as error:  # The library has no error classes of its own.
            message = f"cannot be read as a Word document: {error}; save it as text"
            raise FileTypeError(file.name, None, message) from None
    if any(warning.message == EMBEDDED_DOCUMENT for warning in result.messages):
        notes[f"{file.name}: embedded documents are left out"] = 0
    return in_chunks(result.value)


def _simplified(archive: zipfile.ZipFile) -> BytesIO:
    """The document's XML alone, with its text in elements that mammoth reads."""
    members = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    if sum(each.file_size for each in members) > MAX_XML_BYTES:
        raise ValueError(f"its XML is over the limit of {MAX_XML_BYTES // 10**6} MB")
    document = BytesIO()
    with zipfile.ZipFile(document, "w") as simplified:
        for member in members:
            xml = archive.read(member)
            is_text = member.filename.startswith("word/") and NEEDS_REWRITING.search(xml)
            simplified.writestr(member.filename, _rewritten(xml) if is_text else xml)
    return document


def _rewritten(xml: bytes) -> bytes:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    etree.strip_tags(root, *(f"{{*}}{name}" for name in WRAPPERS))
    for name, known_name in SEPARATORS.items():
        for element in list(root.iter(f"{{*}}{name}")):
            element.tag = element.tag.removesuffix(name) + known_name
    return bytes(etree.tostring(root))
