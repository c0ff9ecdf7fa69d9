"""What all plots share. This needs matplotlib (extra `plot`)."""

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
# "PRP$" and "$" are tags, not mathematics.
PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}


def image_format(path: FilePath) -> str:
    extension = PurePath(path).suffix[1:].lower()
    if extension not in IMAGE_FORMATS:
        raise HinshiError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return extension


@contextmanager
def drawing(path: FilePath, inches: tuple[float, float]) -> Iterator[Figure]:
    """A figure that is saved to `path` when the block ends."""
    extension = image_format(path)
    with matplotlib.rc_context(PLAIN_TEXT):
        figure = Figure(figsize=inches)
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=extension, dpi=150, bbox_inches="tight")
