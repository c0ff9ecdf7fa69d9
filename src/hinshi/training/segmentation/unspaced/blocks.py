"""Text that is cut into words, in blocks of a few thousand characters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.io.files import FilePath
from hinshi.training.data.silver_file import first_sentences
from hinshi.training.segmentation.spelling import Written

FOLDS = 8
MOST_WORDS_IN_BLOCK = 1500
LEAST_BLOCKS = 200
MOST_SILVER_WORDS = 20_000_000
BOUNDARY = "\x1f"  # It parts words as a space does, and is in no text.


class Block(NamedTuple):
    words: bytes  # UTF-8, with `BOUNDARY` after each word
    fold: int

    @property
    def text(self) -> bytes:
        return self.words.replace(BOUNDARY.encode(), b"")

    def starts_word(self) -> NDArray[np.bool_]:
        """For each byte of the text."""
        is_boundary = np.frombuffer(self.words, np.uint8) == ord(BOUNDARY)
        return np.asarray(np.append(True, is_boundary[:-1])[~is_boundary])


def treebank_blocks(sentences: list[Written]) -> list[Block]:
    size = min(sum(map(len, sentences)) // LEAST_BLOCKS, MOST_WORDS_IN_BLOCK)
    spelt = ([token.form + " " * token.space_after for token in each] for each in sentences)
    return list(_blocks(spelt, size, blocks_in_run=1))


def silver_blocks(paths: Iterable[FilePath], encoding: str | None) -> list[Block]:
    # An article keeps its names to one fold, so that they are new words to the others.
    return list(_blocks(_silver_sentences(paths, encoding), MOST_WORDS_IN_BLOCK, blocks_in_run=8))


def _silver_sentences(paths: Iterable[FilePath], encoding: str | None) -> Iterator[list[str]]:
    for forms, _ in first_sentences(paths, encoding, MOST_SILVER_WORDS):
        words = list(filter(None, map(str.strip, forms)))
        if words and words[-1][-1].isalnum():
            words[-1] += " "
        yield words


def _blocks(sentences: Iterable[list[str]], size: int, blocks_in_run: int) -> Iterator[Block]:
    words: list[str] = []
    count = 0
    for sentence in chain(sentences, [None]):
        words += sentence or []
        if words and (sentence is None or len(words) >= size):
            spelt = BOUNDARY.join([*words, ""]).encode(errors="surrogatepass")
            yield Block(spelt, count // blocks_in_run % FOLDS)
            words, count = [], count + 1
