"""Writing word vectors in word2vec's binary format, for `hinshi train --vectors`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hinshi.io.files import replacing


def write_word2vec(words: Sequence[str], table: NDArray[np.floating], path: Path) -> None:
    """Write one row of `table` for each word."""
    with replacing(path) as file:
        file.write(b"%d %d\n" % table.shape)
        for word, row in zip(words, table, strict=True):
            file.write(b"%b %b\n" % (word.encode(), row.astype("<f4").tobytes()))
