"""How inputs are to be read and outputs written, and what the user is told afterwards."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

BLOCK_FORMATS = ("text", "tokens", "conllu", "inline", "vertical")
RECORD_FORMATS = ("jsonl", "json", "csv", "tsv", "excel", "parquet")
MARKUP_FORMATS = ("html", "markdown", "xml")
SOURCE_FORMATS = (*BLOCK_FORMATS, *RECORD_FORMATS, *MARKUP_FORMATS)
TARGET_FORMATS = (*BLOCK_FORMATS, "jsonl", "csv", "tsv", "parquet")

# Each is "file: what happened", with how often. A count of 0 is not shown.
Notes = Counter[str]


class Reading(NamedTuple):
    format: str | None = None  # None leaves it to each file.
    encoding: str | None = None
    field: str | None = None  # None is "text", but does not say that the inputs have fields.
    sentence_per_line: bool = False
    threads: int = 1


class Writing(NamedTuple):
    format: str = "conllu"
    tagset: str = "upos"
    into: str = "tokens"
