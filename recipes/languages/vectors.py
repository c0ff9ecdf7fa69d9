"""Describe each word to the network: its vector, how it is capitalized, and its readings."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import wordfreq
from numpy.typing import NDArray
from spacy.vectors import Vectors

from hinshi.feats import parse_feats
from recipes.distil.vectors import choose_words, commonness_of, find_vocabulary, read_rows, usage
from recipes.languages.dictionary import Reading, ReadingsByForm
from recipes.vector_file import write_word2vec

Matrix = NDArray[np.float32]

WORDFREQ_WORDS = 200_000  # taken from wordfreq where spaCy's vocabulary is not ranked
# The sizes of the added columns, beside a vector of length 1.
CASING_SCALE = 0.1
READING_SCALE = 0.25


class SpacyVectors(NamedTuple):
    spellings: list[str]  # the most common first
    look_up: Callable[[list[str]], Matrix]


def write_vectors(
    code: str,
    spacy_model: Path,
    form_counts: Counter[str],
    dictionary: ReadingsByForm,
    max_words: int,
    output: Path,
) -> None:
    """Write the most useful words, in lower case, as a word2vec binary file."""
    source = _open_spacy_vectors(code, spacy_model)
    ranks = {spelling: rank for rank, spelling in enumerate(source.spellings, 1)}
    # The silver text was selected for its rare words, so a word's first use there does not count.
    repeat_counts = form_counts - Counter(form_counts.keys())
    spellings_by_word = choose_words(ranks, repeat_counts)
    words = list(spellings_by_word)[:max_words]

    usual_spellings = [max(spellings_by_word[word], key=form_counts.__getitem__) for word in words]
    vectors = source.look_up(usual_spellings)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit_vectors = vectors / np.maximum(lengths, 1e-9)

    commonness = commonness_of(ranks)
    casings = np.array([usage(word, spellings_by_word[word], (), commonness) for word in words])
    readings = _reading_columns(words, dictionary)

    table = np.hstack([unit_vectors, CASING_SCALE * casings, READING_SCALE * readings])
    write_word2vec(words, table, output)


def _open_spacy_vectors(code: str, spacy_model: Path) -> SpacyVectors:
    vocabulary = find_vocabulary(spacy_model)
    matrix = np.load(vocabulary / "vectors", mmap_mode="r")
    config_path = vocabulary / "vectors.cfg"
    config = json.loads(config_path.read_text()) if config_path.exists() else {}

    if config.get("mode") == "floret":
        # The rows stand for pieces of words, so there is no word list, and any word has a vector.
        config.pop("attr", None)
        table = Vectors(data=np.array(matrix), **config)
        return SpacyVectors(wordfreq.top_n_list(code, WORDFREQ_WORDS), table.get_batch)

    rows = read_rows(vocabulary)
    spellings = list(rows)
    is_alphabetical = spellings[:10] == sorted(spellings[:10])  # as the Russian vectors are
    if is_alphabetical:
        spellings = [word for word in wordfreq.top_n_list(code, WORDFREQ_WORDS) if word in rows]

    def look_up(words: list[str]) -> Matrix:
        return matrix[[rows[word] for word in words]]

    return SpacyVectors(spellings, look_up)


def _reading_columns(words: Sequence[str], dictionary: ReadingsByForm) -> Matrix:
    """Return a row of zeros and ones for each word, which shows the flags of its readings."""
    column_of_flag: dict[tuple[str, ...], int] = {}
    rows = []
    columns = []
    for row, word in enumerate(words):
        for reading in dictionary.get(word, ()):
            for flag in _flags(reading):
                rows.append(row)
                columns.append(column_of_flag.setdefault(flag, len(column_of_flag)))
    table = np.zeros((len(words), len(column_of_flag)), np.float32)
    table[rows, columns] = 1
    return table


def _flags(reading: Reading) -> list[tuple[str, ...]]:
    """Return flags such as ("NOUN",) and ("NOUN", "Number", "Plur")."""
    flags: list[tuple[str, ...]] = [(reading.upos,)]
    for name, values in parse_feats(reading.feats).items():
        flags += [(reading.upos, name, value) for value in sorted(values)]
    return flags
