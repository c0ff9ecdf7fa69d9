"""Saving the same paragraphs in every format that `hinshi tag` reads."""

from __future__ import annotations

import csv
import json
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path
from zipfile import ZipFile

from hinshi.cli import main as run_hinshi
from hinshi.io.file_types import EXTENSIONS_OF_FORMAT

COLUMNS = ("id", "author", "text")
MAX_EXCEL_CELL = 32_767  # characters
WORD_DOCUMENT = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    "<w:body>{}</w:body></w:document>"
)


def save_as(format: str, paragraphs: Sequence[str], folder: Path) -> Path:
    """Write the paragraphs to a file in the folder, and return its path.

    A table gets a row for each paragraph. In markup, one word of each paragraph is in italics.
    """
    extension = EXTENSIONS_OF_FORMAT[format].split()[0]
    path = folder / f"input{extension}"
    # XML and workbooks cannot hold control characters.
    printable = ["".join(filter(str.isprintable, paragraph)) for paragraph in paragraphs]
    WRITERS[format](printable, path)
    return path


def _records(paragraphs: Sequence[str]) -> list[dict[str, object]]:
    return [
        {"id": number, "author": f"user{number % 100}", "text": text}
        for number, text in enumerate(paragraphs)
    ]


def _with_italics(paragraph: str, opening: str, closing: str) -> str:
    words = escape(paragraph, quote=False).split(" ")
    middle = len(words) // 2
    if words[middle].isalpha():
        words[middle] = f"{opening}{words[middle]}{closing}"
    return " ".join(words)


def _write_text(paragraphs: Sequence[str], path: Path) -> None:
    path.write_text("\n\n".join(paragraphs), "utf-8")


def _write_tokenized(paragraphs: Sequence[str], path: Path) -> None:
    """Let `hinshi tag` write the format that the path's extension names."""
    text = save_as("text", paragraphs, path.parent)
    run_hinshi(["tag", str(text), "-o", str(path), "--force"])


def _write_delimited(paragraphs: Sequence[str], path: Path, delimiter: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(_records(paragraphs))


def _write_excel(paragraphs: Sequence[str], path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(COLUMNS)
    # A cell that starts with "=" would become a formula.
    cells = [paragraph[:MAX_EXCEL_CELL].lstrip("=") for paragraph in paragraphs]
    for record in _records(cells):
        sheet.append(list(record.values()))
    book.save(path)


def _write_parquet(paragraphs: Sequence[str], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(_records(paragraphs)), path)


def _write_json(paragraphs: Sequence[str], path: Path) -> None:
    path.write_text(json.dumps(_records(paragraphs), indent=1), "utf-8")


def _write_json_lines(paragraphs: Sequence[str], path: Path) -> None:
    lines = [json.dumps(record) + "\n" for record in _records(paragraphs)]
    path.write_text("".join(lines), "utf-8")


def _write_word(paragraphs: Sequence[str], path: Path) -> None:
    body = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs)
    with ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", WORD_DOCUMENT.format(body))


def _write_markdown(paragraphs: Sequence[str], path: Path) -> None:
    _write_text([_with_italics(text, "*", "*") for text in paragraphs], path)


def _write_html_or_xml(paragraphs: Sequence[str], path: Path) -> None:
    body = "".join(f"<p>{_with_italics(text, '<i>', '</i>')}</p>\n" for text in paragraphs)
    path.write_text(f"<body>\n{body}</body>\n", "utf-8")


WRITERS = {
    "text": _write_text,
    "tokens": _write_tokenized,
    "conllu": _write_tokenized,
    "inline": _write_tokenized,
    "vertical": _write_tokenized,
    "csv": partial(_write_delimited, delimiter=","),
    "tsv": partial(_write_delimited, delimiter="\t"),
    "excel": _write_excel,
    "parquet": _write_parquet,
    "json": _write_json,
    "jsonl": _write_json_lines,
    "word": _write_word,
    "markdown": _write_markdown,
    "html": _write_html_or_xml,
    "xml": _write_html_or_xml,
}
