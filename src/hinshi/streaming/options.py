"""The names of the formats, and the options for reading and writing them."""

from __future__ import annotations

from typing import NamedTuple

RETAGGED_FORMATS = ("conllu", "inline", "vertical")  # These may already have tags.
BLOCK_FORMATS = ("text", "tokens", *RETAGGED_FORMATS)  # The native code parses these.
TABLE_FORMATS = ("csv", "tsv", "excel")
RECORD_FORMATS = ("jsonl", "json", *TABLE_FORMATS, "parquet")
DOCUMENT_FORMATS = ("html", "markdown", "word", "xml")
SOURCE_FORMATS = (*BLOCK_FORMATS, *RECORD_FORMATS, *DOCUMENT_FORMATS)
TARGET_FORMATS = (*BLOCK_FORMATS, "jsonl", "csv", "tsv", "parquet")

DEFAULT_FIELD = "text"


class ReadOptions(NamedTuple):
    format: str | None = None  # If this is None, each file's format is detected.
    encoding: str | None = None
    # The field to tag, if the user named one. Doing so also says that the inputs have fields.
    field: str | None = None
    sentence_per_line: bool = False
    threads: int = 1
    keep_tags: bool = False  # Whether a file that has tags keeps them, and is not retagged.
    keep_elements: bool = False  # Whether the elements of XML are passed on to the writer.


class WriteOptions(NamedTuple):
    format: str = "conllu"
    tagset: str = "upos"
    into: str = "tokens"  # The field that is added to each record.
    name_files: bool = False  # Whether the output says which input each sentence is from.
