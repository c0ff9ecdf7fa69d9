"""The same text, saved in every format that `hinshi tag` reads."""

from __future__ import annotations

import csv
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from zipfile import ZipFile

from hinshi.cli import main
from hinshi.io.file_types import EXTENSIONS_OF_FORMAT

LONGEST_CELL = 32_767  # Excel's limit, in characters.
WORD_DOCUMENT = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    "<w:body>{}</w:body></w:document>"
)


def save_as(format: str, paragraphs: Sequence[str], folder: Path) -> Path:
    """A table has a row for each paragraph, with two other columns. Markup marks a word in each."""
    path = folder / f"input{EXTENSIONS_OF_FORMAT[format].split()[0]}"
    header = ("id", "author", "text")
    rows = [(number, f"user{number % 100}", text) for number, text in enumerate(paragraphs)]
    records = [dict(zip(header, row, strict=True)) for row in rows]
    if format in ("tokens", "conllu", "inline", "vertical"):
        main(["tag", str(save_as("text", paragraphs, folder)), "-o", str(path), "--force"])
    elif format in ("csv", "tsv"):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="," if format == "csv" else "\t").writerows([header, *rows])
    elif format == "excel":
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for *others, text in [header, *rows]:
            sheet.append([*others, text[:LONGEST_CELL].lstrip("=")])
        book.save(path)
    elif format == "parquet":
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.Table.from_pylist(records), path)
    elif format == "json":
        path.write_text(json.dumps(records, indent=1), "utf-8")
    elif format == "jsonl":
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records), "utf-8")
    elif format == "text":
        path.write_text("\n\n".join(paragraphs), "utf-8")
    elif format == "word":
        runs = (f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
        with ZipFile(path, "w") as archive:
            archive.writestr("word/document.xml", WORD_DOCUMENT.format("".join(runs)))
    elif format == "markdown":
        path.write_text("\n\n".join(_marked(text, "*", "*") for text in paragraphs), "utf-8")
    else:
        body = "".join(f"<p>{_marked(text, '<i>', '</i>')}</p>\n" for text in paragraphs)
        path.write_text(f"<body>\n{body}</body>\n", "utf-8")
    return path


def _marked(text: str, opening: str, closing: str) -> str:
    words = escape(text, quote=False).split(" ")
    middle = len(words) // 2
    if words[middle].isalpha():
        words[middle] = f"{opening}{words[middle]}{closing}"
    return " ".join(words)
