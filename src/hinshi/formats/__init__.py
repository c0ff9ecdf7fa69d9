"""Reading tagged files into sentences, for training, evaluation and search."""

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
    """Read the sentences of a tagged file, one at a time.

    Args:
        path: The file, which may be compressed, or "-" for standard input.
        format: One of `TAGGED_FORMATS`. By default it is detected from the extension or content.
        encoding: The file's encoding, UTF-8 by default. A byte order mark overrides it.

    Returns:
        An iterator of `Sentence` objects.

    Raises:
        InputError: While iterating, if the file is malformed, has no tags, or has its columns in
            the wrong order.
    """
    if format is not None and format not in TAGGED_FORMATS:
        raise HinshiError(f"tags are read from {', '.join(TAGGED_FORMATS)}, not from {format!r}")
    from hinshi.formats import tagged

    return tagged.read(path, format, encoding)


def __getattr__(name: str) -> object:
    """Import the sentence classes on first use, so that `hinshi tag` starts without them."""
    if name not in ("Sentence", "SurfaceToken"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hinshi.formats import sentence

    return getattr(sentence, name)
