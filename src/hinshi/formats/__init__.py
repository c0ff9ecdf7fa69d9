"""Tagged files into sentences, for training and scoring."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hinshi.formats.sentence import Sentence, SurfaceToken

if TYPE_CHECKING:
    from hinshi.io.files import FilePath

__all__ = ["TAGGED_FORMATS", "Sentence", "SurfaceToken", "read_tagged"]

TAGGED_FORMATS = ("conllu", "conllx", "inline", "vertical", "penn", "table")


def read_tagged(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a tagged file, whose content tells its format unless one is given.

    Raises `InputError` if the file is malformed, has no tags, or has its columns out of place.
    """
    from hinshi.formats import tagged  # `hinshi tag` starts sooner without the readers.

    return tagged.read(path, format, encoding)
