"""The file formats: `read_tagged` for training and scoring, and `conversion` for tagging."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hinshi.corpus import Sentence
    from hinshi.files import FilePath

TAGGED_FORMATS = ("conllu", "conllx", "inline", "vertical", "penn")


def read_tagged(
    path: FilePath, format: str | None = None, encoding: str | None = None
) -> Iterator[Sentence]:
    """The sentences of a tagged file, whose content tells its format unless one is given.

    Raises `InputError` if the file is malformed, has no tags, or has its columns out of place.
    """
    from hinshi.formats import tagged  # `hinshi tag` starts sooner without the readers.

    return tagged.read(path, format, encoding)
