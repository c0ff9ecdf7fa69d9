"""What the network is told of a word: its vector, its usual cases and its dictionary readings."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray
from spacy.vectors import Vectors

from hinshi.feats import parse_feats
from hinshi.io.files import replacing
from recipes.distil.vectors import choose_words, find_vocabulary, read_rows, usage
from recipes.languages.dictionary import Dictionary

Floats = NDArray[np.float32]

RANKED_WORDS = 200_000
# Beside a vector of length 1.
USAGE_SCALE = 0.1
READING_SCALE = 0.25


def _open(code: str, package: Path) -> tuple[list[str], Callable[[list[str]], Floats]]:
    """The spellings, the commonest first, and a function that gives their vectors."""
    vocabulary = find_vocabulary(package)
    values = np.load(vocabulary / "vectors", mmap_mode="r")
    config = vocabulary / "vectors.cfg"
    options = json.loads(config.read_text()) if config.exists() else {}
    if options.get("mode") == "floret":  # Rows for pieces of words, so any word has a vector.
        options.pop("attr", None)
        table = Vectors(data=np.array(values), **options)
        return wordfreq.top_n_list(code, RANKED_WORDS), table.get_batch
    rows = read_rows(vocabulary)
    spellings = list(rows)
    if spellings[:10] == sorted(spellings[:10]):  # Navec's are in alphabetical order.
        spellings = [word for word in wordfreq.top_n_list(code, RANKED_WORDS) if word in rows]
    return spellings, lambda words: values[[rows[word] for word in words]]


def _reading_flags(words: Sequence[str], dictionary: Dictionary) -> Floats:
    """A column for each UPOS, and for each value of a feature with that UPOS."""
    columns: dict[tuple[str, ...], int] = {}
    ones = []
    for row, word in enumerate(words):
        for reading in dictionary.get(word, ()):
            flags = [(reading.upos,)]
            for name, values in parse_feats(reading.feats).items():
                flags += [(reading.upos, name, value) for value in sorted(values)]
            ones += [(row, columns.setdefault(flag, len(columns))) for flag in flags]
    table = np.zeros((len(words), len(columns)), np.float32)
    if ones:
        table[tuple(np.array(ones).T)] = 1
    return table


def write_vectors(
    code: str,
    package: Path,
    counts: Counter[str],
    dictionary: Dictionary,
    max_words: int,
    output: Path,
) -> None:
    """A word2vec binary file of the most useful words, in lower case."""
    spellings, vectors_of = _open(code, package)
    ranks = {spelling: rank for rank, spelling in enumerate(spellings, 1)}
    # The silver text was chosen for its rare words, so one use there says little.
    chosen = choose_words(ranks, counts - Counter(counts.keys()))
    words = list(chosen)[:max_words]
    # A word's vector is that of the spelling that the text uses most.
    vectors = vectors_of([max(chosen[word], key=counts.__getitem__) for word in words])
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    commonness = {each: math.log((len(ranks) + 1) / rank) for each, rank in ranks.items()}
    cases = np.array([usage(word, chosen[word], (), commonness) for word in words])
    readings = _reading_flags(words, dictionary)
    table = np.hstack([vectors, USAGE_SCALE * cases, READING_SCALE * readings]).astype("<f4")
    with replacing(output) as file:
        file.write(b"%d %d\n" % table.shape)
        for word, row in zip(words, table, strict=True):
            file.write(b"%b %b\n" % (word.encode(), row.tobytes()))
