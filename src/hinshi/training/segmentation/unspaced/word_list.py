"""Known words, each ranked by how surely its letters are a word wherever they stand together."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.segmentation.unspaced.blocks import FOLDS, Block

MOST_ENTRIES = 440_000  # 1.1 MB
GOES_ON = 16  # as in native/segmenting/unspaced/word_list.hpp
CELLS_FOR_ENTRY = 1.23

Hashes = NDArray[np.uint64]


class WordCounts:
    """How often each word is one, and how often its letters occur at all, in each fold."""

    def __init__(
        self, alphabet: _native.Alphabet, blocks: list[Block], dictionary: Iterable[str]
    ) -> None:
        folds = [[block for block in blocks if block.fold == fold] for fold in range(FOLDS)]
        used = [_distinct([_rows(alphabet, block.words) for block in fold]) for fold in folds]
        whole_words = "\n".join(word for word in dictionary if len(word.split()) == 1)
        listed = _rows(alphabet, whole_words.encode(errors="surrogatepass"))

        rows = np.concatenate([*(rows for rows, _ in used), listed])
        hashes, first, inverse = np.unique(rows[:, 0], return_index=True, return_inverse=True)
        uses = np.bincount(inverse, np.concatenate([*(n for _, n in used), np.zeros(len(listed))]))
        best = np.lexsort((first, -uses))
        # A long word needs an entry for its start as well.
        starts = rows[first[best], 1]
        is_new_start = np.zeros(len(best), bool)
        is_new_start[np.unique(starts, return_index=True)[1]] = True
        needs_start = is_new_start & ~np.isin(starts, hashes)
        kept = np.sort(best[np.cumsum(1 + needs_start) <= MOST_ENTRIES])

        self._hashes, self._starts = hashes[kept], rows[first[kept], 1]
        self._is_listed = np.isin(self._hashes, listed[:, 0])
        self._uses = np.array([self._count(rows[:, 0], n) for rows, n in used])
        every = _native.WordList(to_tensors(self._pack(np.ones(len(kept), np.uint16))))
        self._occurrences = np.zeros_like(self._uses)
        for occurrences, fold in zip(self._occurrences, folds, strict=True):
            found = b"".join(alphabet.word_matches(every, block.text) for block in fold)
            occurrences += self._count(*np.unique(np.frombuffer(found, "u8"), return_counts=True))

    def word_list(self) -> Arrays:
        return self._pack(self._ranks(np.ones(FOLDS, bool)))

    def held_out_lists(self) -> list[_native.WordList]:
        """For each fold, the list without it. Training then meets new words, as use does."""
        others = ~np.eye(FOLDS, dtype=bool)
        return [_native.WordList(to_tensors(self._pack(self._ranks(each)))) for each in others]

    def _count(self, hashes: Hashes, counts: NDArray[np.int64]) -> NDArray[np.int32]:
        _, here, there = np.intersect1d(self._hashes, hashes, True, return_indices=True)
        result = np.zeros(len(self._hashes), np.int32)
        result[here] = counts[there]
        return result

    def _ranks(self, folds: NDArray[np.bool_]) -> NDArray[np.uint16]:
        """1 to 3 for words of a dictionary only, 4 to 15 for those of the text, or else 0."""
        uses, occurrences = self._uses[folds].sum(0), self._occurrences[folds].sum(0)
        unused = self._is_listed * (1 + np.digitize(occurrences, (1, 3)))
        share = np.digitize(uses / np.maximum(occurrences, 1), (0.1, 0.4, 0.8))
        used = 4 + 4 * np.digitize(uses, (2, 6)) + share
        return np.asarray(np.where(uses > 0, used, unused), np.uint16)

    def _pack(self, ranks: NDArray[np.uint16]) -> Arrays:
        is_kept = ranks > 0
        starts = np.unique(self._starts[is_kept & (self._starts != 0)])
        keys, inverse = np.unique(np.append(self._hashes[is_kept], starts), return_inverse=True)
        entries = np.bincount(inverse, np.append(ranks[is_kept], np.full(len(starts), GOES_ON)))
        return {"text.word_list": _xor_filter(keys, entries.astype(np.uint16))}


def _rows(alphabet: _native.Alphabet, words: bytes) -> Hashes:
    return np.frombuffer(alphabet.word_hashes(words), np.uint64).reshape(-1, 2)


def _distinct(parts: list[Hashes]) -> tuple[Hashes, NDArray[np.int64]]:
    rows = np.concatenate([np.zeros((0, 2), np.uint64), *parts])
    _, first, counts = np.unique(rows[:, 0], return_index=True, return_counts=True)
    return rows[first], counts


def _xor_filter(keys: Hashes, entries: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Three rows, such that a key's three cells and its low bits together give its entry.

    A key with a cell to itself can be set last, whatever the others do, so it is put aside. If
    that comes to a halt before all are put aside, the rows are too short.
    """
    parts = np.stack([(keys >> np.uint64(16 * row)) & np.uint64(2**32 - 1) for row in range(3)])
    for attempt in count():
        width = int(len(keys) * CELLS_FOR_ENTRY / 3 * 1.002**attempt) + 8 + attempt
        places = (parts * np.uint64(width) >> np.uint64(32)).astype(np.intp)
        places += width * np.arange(3)[:, None]
        users = np.bincount(places.ravel(), minlength=3 * width)
        rounds: list[NDArray[np.intp]] = []
        left, halts = np.arange(len(keys)), 0
        while len(left) and halts < 3:
            row = len(rounds) % 3
            is_alone = users[places[row, left]] == 1
            rounds.append(left[is_alone])
            np.subtract.at(users, places[:, rounds[-1]].ravel(), 1)
            left, halts = left[~is_alone], 0 if is_alone.any() else halts + 1
        if not len(left):
            break
    cells = np.zeros(3 * width, np.uint16)
    wanted = keys.astype(np.uint16) ^ entries
    for at, aside in reversed(list(enumerate(rounds))):
        cells[places[at % 3, aside]] = wanted[aside] ^ np.bitwise_xor.reduce(
            cells[places[:, aside]]
        )
    return cells.reshape(3, width)
