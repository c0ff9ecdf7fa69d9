"""The file formats."""

from __future__ import annotations

from collections.abc import Iterator

from hinshi.corpus import Sentence
from hinshi.files import FilePath, read_lines, source_name
from hinshi.formats import conllu


def read_tagged(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a tagged corpus file."""
    return conllu.read(read_lines(path, encoding), source_name(path))
