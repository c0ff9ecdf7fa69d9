"""Divide segmented text into blocks of a few thousand characters, each a step of training."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi.formats import Sentence
from hinshi.training.segmentation.silver import first_sentences
from hinshi.training.segmentation.written_text import WrittenSentence

FOLDS = 8
MAX_BLOCK_WORDS = 1500
# A small treebank gets smaller blocks, so that an epoch still has about this many steps.
MIN_TREEBANK_BLOCKS = 200
MAX_SILVER_LINES = 20_000_000
# Neighbouring blocks of silver text go to one fold. An article's names then stay in that fold, and
# are unknown words to the others.
SILVER_BLOCKS_PER_RUN = 8
# The engine separates words at this control character as it does at a space, but no text has it.
BOUNDARY = "\x1f"


class SegmentedBlock(NamedTuple):
    words: bytes  # UTF-8, with `BOUNDARY` after each word
    fold: int

    @property
    def text(self) -> bytes:
        """The text as it was written."""
        return self.words.replace(BOUNDARY.encode(), b"")

    def starts_word(self) -> NDArray[np.bool_]:
        """Return, for each byte of `text`, whether a word starts there."""
        is_boundary = np.frombuffer(self.words, np.uint8) == ord(BOUNDARY)
        follows_boundary = np.append(True, is_boundary[:-1])
        return np.asarray(follows_boundary[~is_boundary])


def treebank_blocks(sentences: list[WrittenSentence]) -> list[SegmentedBlock]:
    word_count = sum(len(sentence) for sentence in sentences)
    size = min(word_count // MIN_TREEBANK_BLOCKS, MAX_BLOCK_WORDS)
    words = ([token.text for token in sentence] for sentence in sentences)
    return _make_blocks(words, size, blocks_per_run=1)


def silver_blocks(silver: Iterable[Sentence]) -> list[SegmentedBlock]:
    words = map(_silver_words, first_sentences(silver, MAX_SILVER_LINES))
    return _make_blocks(words, MAX_BLOCK_WORDS, SILVER_BLOCKS_PER_RUN)


def _silver_words(sentence: Sentence) -> list[str]:
    """Return a sentence's words, with a space after the last if no mark ends the sentence."""
    stripped = map(str.strip, sentence.forms)
    words = [word for word in stripped if word]
    if words and words[-1][-1].isalnum():
        words[-1] += " "
    return words


def _make_blocks(
    sentences: Iterable[list[str]], size: int, blocks_per_run: int
) -> list[SegmentedBlock]:
    """Make blocks of whole sentences, and deal runs of them out to the folds in turn."""
    blocks = []
    for index, words in enumerate(_join_sentences(sentences, size)):
        text = BOUNDARY.join(words) + BOUNDARY
        fold = index // blocks_per_run % FOLDS
        blocks.append(SegmentedBlock(text.encode(errors="surrogatepass"), fold))
    return blocks


def _join_sentences(sentences: Iterable[list[str]], min_words: int) -> Iterator[list[str]]:
    words: list[str] = []
    for sentence in sentences:
        words += sentence
        if words and len(words) >= min_words:
            yield words
            words = []
    if words:
        yield words
