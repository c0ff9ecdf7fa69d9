"""Tagged files into sentences, for training, scoring and searching."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hinshi.errors import HinshiError

if TYPE_CHECKING:
    from hinshi.formats.sentence import Sentence, SurfaceToken
    from hinshi.io.files import FilePath

__all__ = ["TAGGED_FORMATS", "Sentence", "SurfaceToken", "read_tagged"]

TAGGED_FORMATS = ("conllu", "conllx", "inline", "vertical", "penn", "table")


def read_tagged(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a tagged file, whose name or content tells its format unless one is given.

    Raises `InputError` if the file is malformed, has no tags, or has its columns out of place.
    """
    if format is not None and format not in TAGGED_FORMATS:
        raise HinshiError(f"tags are read from {', '.join(TAGGED_FORMATS)}, not from {format!r}")
    from hinshi.formats import tagged

    return tagged.read(path, format, encoding)


def __getattr__(name: str) -> object:
    """`hinshi tag` uses this package to tell formats apart, and starts sooner without the rest."""
    if name not in ("Sentence", "SurfaceToken"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.formats import sentence

    return getattr(sentence, name)
