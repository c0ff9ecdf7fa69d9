"""Saving a plot as an image file. This needs matplotlib (extra `plot`)."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from hinshi.errors import HinshiError
from hinshi.io.files import FilePath, replacing

IMAGE_FORMATS = ("png", "svg", "pdf")
DOTS_PER_INCH = 150
# "PRP$" and "$" are tags, so matplotlib must not read dollar signs as mathematics.
PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}


def image_format(path: FilePath) -> str:
    """Return the format that the file's extension names, or raise `HinshiError`."""
    extension = PurePath(path).suffix[1:].lower()
    if extension not in IMAGE_FORMATS:
        raise HinshiError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return extension


@contextmanager
def drawing(path: FilePath, inches: tuple[float, float]) -> Iterator[Figure]:
    """Yield an empty figure, and save it to `path` when the block ends."""
    extension = image_format(path)
    with matplotlib.rc_context(PLAIN_TEXT):
        figure = Figure(figsize=inches)
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=extension, dpi=DOTS_PER_INCH, bbox_inches="tight")
