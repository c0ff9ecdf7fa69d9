"""Recognizing file types by extension or first bytes, and rejecting those that are unsupported."""

from __future__ import annotations

import os
import re
from pathlib import PurePath
from typing import NamedTuple

from hinshi.errors import InputError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
# The first extension of each format is the one that output files get.
EXTENSIONS_OF_FORMAT = {
    "text": ".txt .text",
    "tokens": ".tokens .tok",
    "conllu": ".conllu .conllup .conllx",
    "conll": ".conll",  # CoNLL-U or vertical, depending on the content.
    "inline": ".inline",
    "vertical": ".vert .vrt .vertical",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "excel": ".xlsx .xlsm .xlsb .xls .ods",
    "parquet": ".parquet .pq",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown .mdown .mkd .mdx .rmd .qmd",
    "xml": ".xml .tei",
    "word": ".docx .docm .dotx",
    "penn": ".mrg",
}
FORMAT_OF_EXTENSION = {
    extension: format
    for format, extensions in EXTENSIONS_OF_FORMAT.items()
    for extension in extensions.split()
}


class FileTypeError(InputError):
    """A file has an unsupported type, is damaged, or has nothing to tag.

    When a folder is tagged, a file that raises this error is skipped and reported.
    """


class NotTextError(FileTypeError):
    """A file is full of control characters in the encoding that it is read with."""


class UnsupportedType(NamedTuple):
    """A type of file that users often have, and that hinshi does not read."""

    description: str
    extensions: str  # Separated by spaces.
    advice: str
    signature: bytes | None = None  # A pattern that matches the first bytes of such a file.

    def error(self, source: str) -> FileTypeError:
        return FileTypeError(source, None, f"this is {self.description}; {self.advice}")


CONVERT = "convert it to text first"
USE_PANDOC = f"{CONVERT}, for example with `pandoc -t plain`"
OR_FORCE_TEXT = "or pass --from text to tag it as it is"
UNPACK = "unpack it, and pass the folder"
UNSUPPORTED_TYPES = (
    UnsupportedType("PDF", ".pdf", f"{CONVERT}, for example with `pdftotext`", rb"%PDF-\d"),
    UnsupportedType(
        "an old Word or Office document",
        ".doc .ppt .msg",
        "save it as .docx or as text",
        signature=rb"\xd0\xcf\x11\xe0",
    ),
    UnsupportedType("an OpenDocument text", ".odt .fodt", USE_PANDOC),
    UnsupportedType("a presentation", ".pptx .odp", CONVERT),
    UnsupportedType("an e-book", ".epub .mobi .azw3", USE_PANDOC),
    UnsupportedType("RTF", ".rtf", f"{USE_PANDOC}, {OR_FORCE_TEXT}"),
    UnsupportedType("LaTeX", ".tex .ltx", f"{USE_PANDOC}, {OR_FORCE_TEXT}"),
    UnsupportedType("PostScript", ".ps .eps", f"{CONVERT}, for example with `ps2ascii`"),
    UnsupportedType("a Jupyter notebook", ".ipynb", f"{USE_PANDOC}, {OR_FORCE_TEXT}"),
    UnsupportedType(
        "a mail or web archive", ".eml .mbox .mht .mhtml .warc", f"{CONVERT}, {OR_FORCE_TEXT}"
    ),
    UnsupportedType(
        "a subtitle file (SRT, WebVTT or the like)",
        ".srt .vtt .ass .ssa .sbv",
        f"{CONVERT}, without its timestamps, {OR_FORCE_TEXT}",
    ),
    UnsupportedType(
        "source code or settings",
        ".py .js .css .java .cpp .sh .yaml .yml .toml .ini .sql",
        f"{CONVERT}, {OR_FORCE_TEXT}",
    ),
    UnsupportedType(
        "UTF-32 text",
        extensions="",
        advice="save it as UTF-8, for example with `iconv -f utf-32 -t utf-8`",
        signature=rb"\xff\xfe\0\0|\0\0\xfe\xff",
    ),
    UnsupportedType("a zip archive", ".zip", UNPACK, signature=rb"PK\x03\x04"),
    UnsupportedType("a tar archive", ".tar .tgz", UNPACK, signature=rb".{257}ustar[\0 ]"),
    UnsupportedType("an archive", ".7z .rar", UNPACK, signature=rb"7z\xbc\xaf|Rar!\x1a"),
    UnsupportedType(
        "an image",
        ".png .jpg .jpeg .gif .webp .tif .tiff .bmp .ico .svg",
        f"{CONVERT}, by OCR",
        signature=rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,9}\0|II\*\0|MM\0\*|RIFF....WEBP",
    ),
    UnsupportedType(
        "sound or video", ".mp3 .wav .flac .ogg .mp4 .mov .mkv", f"{CONVERT}, by transcribing it"
    ),
    UnsupportedType(
        "a database or data frame",
        ".sqlite .db .feather .arrow .avro .orc .pkl .rds .sav .dta",
        "export it as CSV or Parquet",
        signature=rb"SQLite format 3\0|ARROW1\0",
    ),
)
UNSUPPORTED_EXTENSIONS = {
    extension: file_type
    for file_type in UNSUPPORTED_TYPES
    for extension in file_type.extensions.split()
}
UNSUPPORTED_SIGNATURES = {
    file_type.signature: file_type for file_type in UNSUPPORTED_TYPES if file_type.signature
}
# One combined pattern clears an ordinary text file quickly.
ANY_UNSUPPORTED_SIGNATURE = re.compile(b"|".join(UNSUPPORTED_SIGNATURES), re.DOTALL)

PARQUET_START = b"PAR1\x15"
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
MAX_CONTROL_FRACTION = 1 / 8  # Text may have a few stray control characters.
NOT_TEXT = "this is not text, or is UTF-16 or UTF-32 with no byte order mark"


def without_compression(path: PurePath) -> PurePath:
    """Remove a compression suffix, so that a.txt.gz becomes a.txt."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def extension_of(path: str | os.PathLike[str]) -> str:
    """Return the extension in lower case, ignoring compression: A.TXT.gz gives ".txt"."""
    # `pathlib` would take much of the time that a folder of small files needs.
    name = os.fspath(path).rstrip("/").lower()
    stem, extension = os.path.splitext(name)  # noqa: PTH122
    if extension in COMPRESSIONS:
        _, extension = os.path.splitext(stem)  # noqa: PTH122
    return extension


def format_of(path: str | os.PathLike[str]) -> str | None:
    """Return the format that a file's extension stands for, if any."""
    return FORMAT_OF_EXTENSION.get(extension_of(path))


def reject_by_extension(path: str | os.PathLike[str]) -> None:
    """Raise `FileTypeError` if the extension belongs to an unsupported type."""
    file_type = UNSUPPORTED_EXTENSIONS.get(extension_of(path))
    if file_type:
        raise file_type.error(os.fspath(path))


def reject_binary(source: str, start: bytes, decoded_start: str) -> None:
    """Raise `FileTypeError` unless a file that begins with these bytes is text."""
    if start.startswith(PARQUET_START):
        raise FileTypeError(source, None, "this is Parquet, not text")
    if ANY_UNSUPPORTED_SIGNATURE.match(start):
        reject_by_extension(source)  # The extension is more exact: an e-book is a zip archive too.
        for signature, file_type in UNSUPPORTED_SIGNATURES.items():
            if re.match(signature, start, re.DOTALL):
                raise file_type.error(source)
    control_count = len(CONTROL_CHARACTER.findall(decoded_start))
    if control_count > 1 + MAX_CONTROL_FRACTION * len(decoded_start):
        reject_by_extension(source)
        raise NotTextError(source, 1, f"{NOT_TEXT}; pass --encoding utf-16le or the like")
