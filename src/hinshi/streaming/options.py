"""What is read and how, how it is written, and what the user is told afterwards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hinshi.io.files import FilePath, source_name

if TYPE_CHECKING:
    from hinshi.streaming.sources import Source

BLOCK_FORMATS = ("text", "tokens", "conllu", "inline", "vertical")
RECORD_FORMATS = ("jsonl", "json", "csv", "tsv", "excel", "parquet")
MARKUP_FORMATS = ("html", "markdown", "xml")
SOURCE_FORMATS = (*BLOCK_FORMATS, *RECORD_FORMATS, *MARKUP_FORMATS)
TARGET_FORMATS = (*BLOCK_FORMATS, "jsonl", "csv", "tsv", "parquet")

# Each is "file: what happened", with how often. A count of 0 is not shown.
Notes = Counter[str]


class Input(NamedTuple):
    path: FilePath
    relative: Path  # Where it goes in a mirrored tree.
    format: str | None  # None for a pipe, which can be read only once.
    parts: tuple[Path, ...] = ()  # The files of a Parquet table that is a folder.

    @property
    def name(self) -> str:
        return source_name(self.path)

    @property
    def files(self) -> tuple[Path, ...]:
        return self.parts or (() if self.format is None else (Path(self.path),))


class Reading(NamedTuple):
    format: str | None = None  # None leaves it to each file.
    encoding: str | None = None
    field: str | None = None  # None is "text", but does not say that the inputs have fields.
    sentence_per_line: bool = False
    threads: int = 1
    keeps_tags: bool = False  # Whether a file that has tags gives its own, not the model's.
    watch: Callable[[Source], Source] | None = None  # May look at each input as it is read.


class Writing(NamedTuple):
    format: str = "conllu"
    tagset: str = "upos"
    into: str = "tokens"
