"""Word documents, as the HTML that mammoth makes of them."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from tempfile import NamedTemporaryFile

import mammoth

from hinshi.io.file_types import FileTypeError
from hinshi.io.files import InputFile
from hinshi.streaming.options import Notes
from hinshi.streaming.readers.html import in_chunks

MAX_XML_BYTES = 50_000_000  # The library holds about 30 times as much in memory.
IGNORED = "An unrecognised element was ignored: "
ELEMENTS_WITH_TEXT = {"w:ruby": "words with ruby", "w:altChunk": "embedded documents"}


def word_as_html(file: InputFile, notes: Notes) -> Iterator[str]:
    with NamedTemporaryFile() as copy:  # An archive is read from its end, unlike a stream.
        copy.writelines(filter(None, file.chunks()))
        try:
            with zipfile.ZipFile(copy) as archive:
                sizes = [each.file_size for each in archive.infolist() if not _is_media(each)]
            if sum(sizes) > MAX_XML_BYTES:
                raise ValueError(f"its XML is over the limit of {MAX_XML_BYTES // 10**6} MB")
            result = mammoth.convert_to_html(
                copy, convert_image=lambda _: [], include_embedded_style_map=False
            )
        except Exception as error:  # The library has no error classes of its own.
            message = f"cannot be read as a Word document: {error}; save it as text"
            raise FileTypeError(file.name, None, message) from None
    for warning in result.messages:
        if what := ELEMENTS_WITH_TEXT.get(warning.message.removeprefix(IGNORED)):
            notes[f"{file.name}: {what} are left out"] = 0
    return in_chunks(result.value)


def _is_media(member: zipfile.ZipInfo) -> bool:
    return "/media/" in member.filename or "/embeddings/" in member.filename
