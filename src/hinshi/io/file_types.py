"""What a file's name or first bytes say that it is, and the refusal of what hinshi cannot read."""

from __future__ import annotations

import os
import re
from pathlib import PurePath

from hinshi.errors import InputError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
EXTENSIONS_OF_FORMAT = {
    "text": ".txt .text",
    "tokens": ".tokens .tok",
    "conllu": ".conllu .conllup .conllx",
    "conll": ".conll",  # CoNLL-U or vertical: only the content tells.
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
    extension: format for format, each in EXTENSIONS_OF_FORMAT.items() for extension in each.split()
}

PANDOC = "convert it to text first, as with `pandoc -t plain`"
CONVERT = "convert it to text first"
OVERRIDE = "or pass --from text to tag it as it stands"
# What each is called in its refusal, with its extensions and the way forward.
OTHER_TYPES = {
    "PDF": (".pdf", f"{CONVERT}, as with `pdftotext`"),
    "an old Word or Office document": (".doc .ppt .msg", "save it as .docx or as text"),
    "an OpenDocument text": (".odt .fodt", PANDOC),
    "a presentation": (".pptx .odp", CONVERT),
    "an e-book": (".epub .mobi .azw3", PANDOC),
    "RTF": (".rtf", f"{PANDOC}, {OVERRIDE}"),
    "LaTeX": (".tex .ltx", f"{PANDOC}, {OVERRIDE}"),
    "PostScript": (".ps .eps", f"{CONVERT}, as with `ps2ascii`"),
    "a Jupyter notebook": (".ipynb", f"{PANDOC}, {OVERRIDE}"),
    "a mail or web archive": (".eml .mbox .mht .mhtml .warc", f"{CONVERT}, {OVERRIDE}"),
    "a subtitle file (SRT, WebVTT or the like)": (
        ".srt .vtt .ass .ssa .sbv",
        f"{CONVERT}, without its times, {OVERRIDE}",
    ),
    "source code or settings": (
        ".py .js .css .java .cpp .sh .yaml .yml .toml .ini .sql",
        f"{CONVERT}, {OVERRIDE}",
    ),
    "UTF-32 text": ("", "save it as UTF-8, as with `iconv -f utf-32 -t utf-8`"),
    "a zip archive": (".zip", "unpack it, and pass the folder"),
    "a tar archive": (".tar .tgz", "unpack it, and pass the folder"),
    "an archive": (".7z .rar", "unpack it, and pass the folder"),
    "an image": (".png .jpg .jpeg .gif .webp .tif .tiff .bmp .ico .svg", f"{CONVERT}, by OCR"),
    "sound or video": (".mp3 .wav .flac .ogg .mp4 .mov .mkv", f"{CONVERT}, by transcribing it"),
    "a database or data frame": (
        ".sqlite .db .feather .arrow .avro .orc .pkl .rds .sav .dta",
        "export it as CSV or Parquet",
    ),
}
TYPE_OF_EXTENSION = {
    extension: name for name, (each, _) in OTHER_TYPES.items() for extension in each.split()
}
TYPE_OF_SIGNATURE = {
    rb"%PDF-\d": "PDF",
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "UTF-32 text",
    rb"PK\x03\x04": "a zip archive",
    rb"\xd0\xcf\x11\xe0": "an old Word or Office document",
    rb".{257}ustar[\0 ]": "a tar archive",
    rb"7z\xbc\xaf|Rar!\x1a": "an archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,9}\0|II\*\0|MM\0\*|RIFF....WEBP": "an image",
    rb"SQLite format 3\0|ARROW1\0": "a database or data frame",
}
ANY_SIGNATURE = re.compile(b"|".join(TYPE_OF_SIGNATURE), re.DOTALL)
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")
NOT_TEXT = "this is not text, or is UTF-16 or UTF-32 with no byte order mark"
PARQUET_START = b"PAR1\x15"


class FileTypeError(InputError):
    """A file is of a kind that hinshi does not read, is damaged, or has nothing to tag."""


class NotTextError(FileTypeError):
    """A file is full of control characters, in the encoding that it is read with."""


def without_compression(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def extension_of(path: str | os.PathLike[str]) -> str:
    """In lower case, and under any compression's."""
    # `pathlib` would take much of the time that a folder of small files needs.
    stem, extension = os.path.splitext(os.fspath(path).rstrip("/").lower())  # noqa: PTH122
    return os.path.splitext(stem)[1] if extension in COMPRESSIONS else extension  # noqa: PTH122


def format_of(path: str | os.PathLike[str]) -> str | None:
    """The format that a file's extension names."""
    return FORMAT_OF_EXTENSION.get(extension_of(path))


def refusal(source: str, file_type: str) -> FileTypeError:
    return FileTypeError(source, None, f"this is {file_type}; {OTHER_TYPES[file_type][1]}")


def refuse_by_name(path: str | os.PathLike[str]) -> None:
    if file_type := TYPE_OF_EXTENSION.get(extension_of(path)):
        raise refusal(os.fspath(path), file_type)


def refuse_binary(source: str, start: bytes, text: str) -> None:
    """Raises `FileTypeError` unless a file that begins with `start`, decoded as `text`, is text."""
    if start.startswith(PARQUET_START):
        raise FileTypeError(source, None, "this is Parquet, not text")
    if ANY_SIGNATURE.match(start):
        refuse_by_name(source)  # An e-book is a zip archive too.
        for signature, name in TYPE_OF_SIGNATURE.items():
            if re.match(signature, start, re.DOTALL):
                raise refusal(source, name)
    if len(CONTROL_CHARACTER.findall(text)) > len(text) // 8 + 1:
        refuse_by_name(source)
        raise NotTextError(source, 1, f"{NOT_TEXT}; pass --encoding utf-16le or the like")
