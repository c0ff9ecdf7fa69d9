"""List the known words, and rank each by how surely its characters are that word in any text.

Words are 64-bit hashes here. The engine looks for short words everywhere. It looks for a long
word only where the list has its prefix, which is its first four characters.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.segmentation.unspaced.blocks import FOLDS, SegmentedBlock
from hinshi.training.segmentation.unspaced.xor_filter import build_xor_filter

MAX_ENTRIES = 440_000  # words and prefixes, in 1.1 MB
NO_PREFIX = 0  # of a short word
# An entry is a word's rank, plus this bit for a prefix: native/segmenting/unspaced/word_list.hpp.
PREFIX_BIT = 16

# A rank is a feature of the gap model, and only needs to group similar words. A dictionary's word
# that the text never uses has a rank from 1 to 3, by how often its characters occur by chance.
FIRST_UNUSED_RANK = 1
OCCURRENCE_BINS = (1, 3)
# A word of the text has a rank from 4 to 15, by how often it is used, and by the fraction of its
# characters' occurrences in which they are that word.
FIRST_USED_RANK = 4
USE_BINS = (2, 6)
FRACTION_BINS = (0.1, 0.4, 0.8)

Hashes = NDArray[np.uint64]


class _HashedWords(NamedTuple):
    hashes: Hashes
    prefixes: Hashes
    uses: NDArray[np.int64]


class WordCounts:
    """Counts for each fold: how often a word is used, and how often its characters occur at all."""

    def __init__(
        self, alphabet: _native.Alphabet, blocks: list[SegmentedBlock], dictionary: Iterable[str]
    ) -> None:
        folds = [[block for block in blocks if block.fold == fold] for fold in range(FOLDS)]
        used = [_count_words(alphabet, fold) for fold in folds]
        listed = _hash_dictionary(alphabet, dictionary)
        self._hashes, self._prefixes = _choose_words([*used, listed])
        self._is_listed = np.isin(self._hashes, listed.hashes)
        self._uses = np.array([self._align(words.hashes, words.uses) for words in used])

        all_words = self._native_list(ranks=np.ones(len(self._hashes), np.uint16))
        self._occurrences = np.zeros_like(self._uses)  # [FOLDS, words]
        for index, fold in enumerate(folds):
            matches = b"".join(alphabet.word_matches(all_words, block.text) for block in fold)
            hashes, counts = np.unique(np.frombuffer(matches, np.uint64), return_counts=True)
            self._occurrences[index] = self._align(hashes, counts)

    def word_list(self) -> Arrays:
        """Return the model's list, which is counted in all folds."""
        return self._pack(self._ranks(list(range(FOLDS))))

    def held_out_lists(self) -> list[_native.WordList]:
        """Return, for each fold, the list that is counted in the other folds."""
        lists = []
        for held_out in range(FOLDS):
            others = [fold for fold in range(FOLDS) if fold != held_out]
            lists.append(self._native_list(self._ranks(others)))
        return lists

    def _align(self, hashes: Hashes, counts: NDArray[np.int64]) -> NDArray[np.int32]:
        """Return a count for each word of the list, given the counts of some distinct words."""
        _, list_indices, given_indices = np.intersect1d(
            self._hashes, hashes, assume_unique=True, return_indices=True
        )
        aligned = np.zeros(len(self._hashes), np.int32)
        aligned[list_indices] = counts[given_indices]
        return aligned

    def _ranks(self, folds: list[int]) -> NDArray[np.uint16]:
        """Return each word's rank, or 0 if neither these folds nor the dictionary has it."""
        uses = self._uses[folds].sum(axis=0)
        occurrences = self._occurrences[folds].sum(axis=0)
        unused_ranks = FIRST_UNUSED_RANK + np.digitize(occurrences, OCCURRENCE_BINS)
        use_bins = np.digitize(uses, USE_BINS)
        fraction_bins = np.digitize(uses / np.maximum(occurrences, 1), FRACTION_BINS)
        used_ranks = FIRST_USED_RANK + use_bins * (len(FRACTION_BINS) + 1) + fraction_bins
        ranks = np.select([uses > 0, self._is_listed], [used_ranks, unused_ranks], default=0)
        return np.asarray(ranks, np.uint16)

    def _native_list(self, ranks: NDArray[np.uint16]) -> _native.WordList:
        return _native.WordList(to_tensors(self._pack(ranks)))

    def _pack(self, ranks: NDArray[np.uint16]) -> Arrays:
        is_kept = ranks > 0
        prefixes = np.unique(self._prefixes[is_kept & (self._prefixes != NO_PREFIX)])
        hashes = np.append(self._hashes[is_kept], prefixes)
        values = np.append(ranks[is_kept], np.full(len(prefixes), PREFIX_BIT))
        # A word may also be the prefix of another. Its two values are added up.
        keys, inverse = np.unique(hashes, return_inverse=True)
        entries = np.bincount(inverse, weights=values).astype(np.uint16)
        return {"text.word_list": build_xor_filter(keys, entries)}


def _hash_words(alphabet: _native.Alphabet, texts: Iterable[bytes]) -> tuple[Hashes, Hashes]:
    """Return the hash and the prefix of each word that has more than one character."""
    recorded = b"".join(alphabet.word_hashes(text) for text in texts)
    rows = np.frombuffer(recorded, np.uint64).reshape(-1, 2)
    return rows[:, 0], rows[:, 1]


def _count_words(alphabet: _native.Alphabet, blocks: list[SegmentedBlock]) -> _HashedWords:
    hashes, prefixes = _hash_words(alphabet, (block.words for block in blocks))
    distinct, first_indices, uses = np.unique(hashes, return_index=True, return_counts=True)
    return _HashedWords(distinct, prefixes[first_indices], uses)


def _hash_dictionary(alphabet: _native.Alphabet, dictionary: Iterable[str]) -> _HashedWords:
    """Hash a dictionary's words, in their order. Its phrases are left out."""
    text = "\n".join(word for word in dictionary if len(word.split()) == 1)
    hashes, prefixes = _hash_words(alphabet, [text.encode(errors="surrogatepass")])
    return _HashedWords(hashes, prefixes, uses=np.zeros(len(hashes), np.int64))


def _choose_words(sources: list[_HashedWords]) -> tuple[Hashes, Hashes]:
    """Return the sorted hashes of the words that there is room for, and their prefixes.

    The most used words are chosen. Among equals, the one that comes first in `sources` wins.
    """
    hashes, first_indices, inverse = np.unique(
        np.concatenate([source.hashes for source in sources]),
        return_index=True,
        return_inverse=True,
    )
    prefixes = np.concatenate([source.prefixes for source in sources])[first_indices]
    uses = np.bincount(inverse, weights=np.concatenate([source.uses for source in sources]))
    best_first = np.lexsort((first_indices, -uses))

    # The first word with each prefix takes a second entry for it, unless the prefix is a word.
    distinct_prefixes, first_users = np.unique(prefixes[best_first], return_index=True)
    entry_counts = np.ones(len(hashes), np.int64)
    entry_counts[first_users[~np.isin(distinct_prefixes, hashes)]] = 2
    kept = np.sort(best_first[np.cumsum(entry_counts) <= MAX_ENTRIES])
    return hashes[kept], prefixes[kept]
