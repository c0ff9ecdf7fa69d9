"""What is read and how, how it is written, and what the user is told afterwards."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

TAGGED_FORMATS = ("conllu", "inline", "vertical")
BLOCK_FORMATS = ("text", "tokens", *TAGGED_FORMATS)
TABLE_FORMATS = ("csv", "tsv", "excel")
RECORD_FORMATS = ("jsonl", "json", *TABLE_FORMATS, "parquet")
DOCUMENT_FORMATS = ("html", "markdown", "word", "xml")
SOURCE_FORMATS = (*BLOCK_FORMATS, *RECORD_FORMATS, *DOCUMENT_FORMATS)
TARGET_FORMATS = (*BLOCK_FORMATS, "jsonl", "csv", "tsv", "parquet")

# Each is "file: what happened", with how often. A count of 0 is not shown.
Notes = Counter[str]


class Reading(NamedTuple):
    format: str | None = None  # None leaves it to each file.
    encoding: str | None = None
    field: str | None = None  # None is "text", but does not say that the inputs have fields.
    sentence_per_line: bool = False
    threads: int = 1
    keeps_tags: bool = False  # Whether a file that has tags gives its own, not the model's.
    keeps_elements: bool = False  # Whether XML gives its tags as marks.


class Writing(NamedTuple):
    format: str = "conllu"
    tagset: str = "upos"
    into: str = "tokens"
    names_files: bool = False  # Whether the output says which input each sentence is from.
