"""The words and labels that the network learns from, encoded once as memory-mapped arrays."""

from __future__ import annotations

import os
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.tokens import TAGSETS
from hinshi.training.arrays import Integers
from hinshi.training.data.batching import ALL_FOLDS, FOLDS, Pieces, assign_parts
from hinshi.training.data.labels import (
    CELLS_SHAPE,
    CERTAIN,
    Cells,
    EncodedSentence,
    Labels,
    PartialAnalysis,
    TagCollector,
    describe_foreign_tags,
)
from hinshi.training.data.silver import SilverEncoder
from hinshi.training.data.tag_set import FEATS, SCORED_COLUMNS, UPOS, XPOS, TagSet
from hinshi.training.data.treebanks import tag_columns

WORDS_IN_CHUNK = 1 << 20
SENTENCES_IN_CHUNK = 2000
# A silver file's columns are checked against the treebank's tags on this many words.
CHECKED_SILVER_WORDS = 2000
# A teacher's rarest combinations of tags are mistakes, such as a noun with a tense.
MIN_SILVER_FREQUENCY = 2e-6


@dataclass(frozen=True, kw_only=True)
class Corpus:
    """All the words of a run, concatenated: the gold ones, the silver ones, and rehearsed ones."""

    gold: list[Sentence]
    gold_words: int  # How many words the gold sentences have.
    vocabulary: frozenset[str]  # The forms of the gold sentences.
    forms: list[str]  # Every distinct form, in order of first occurrence.
    taught_forms: int  # How many of the forms are in gold or silver sentences.
    form_counts: Integers
    words: NDArray[np.uint32]  # For each word, its index in `forms`.
    cells: Cells  # For each word, its labels.
    lengths: Integers  # For each sentence, its number of words.
    folds: Integers  # For each sentence, its fold.
    pieces: Pieces
    tags: TagSet
    analysis_counts: Integers
    # How often the teacher gave each form, UPOS, XPOS, features and lemma.
    silver_lemmas: Counter[tuple[str, ...]]

    @property
    def silver_words(self) -> int:
        return len(self.words) - self.gold_words

    def summary(self) -> str:
        words = f"{self.gold_words:,} words"
        if self.silver_words:
            words += f" and {self.silver_words:,} silver words"
        columns = zip(TAGSETS, self.tags.names, self.tags.is_missing, strict=True)
        sizes = [f"{len(tags)} {name.upper()}" for name, tags, missing in columns if not missing]
        return f"Training on {words}, with {', '.join(sizes)} tags."

    def labels(self, positions: Integers | slice) -> Labels:
        return Labels.unpack(self.cells[positions])

    def count_silver_words(self) -> Counter[tuple[str, PartialAnalysis]]:
        """Count how often each form has each combination of likeliest tags in silver text."""
        names = [[None, *tags] for tags in self.tags.names]
        shape = [len(self.forms), *map(len, names)]
        word_chunks = _chunks(self.words[self.gold_words :])
        cell_chunks = _chunks(self.cells[self.gold_words :])
        counts: Counter[tuple[str, PartialAnalysis]] = Counter()
        for words, cells in zip(word_chunks, cell_chunks, strict=True):
            tags = _likeliest_tags(cells, min_probability=1)
            for (form, *indices), times in _count_rows([words, *tags.T], shape):
                counts[self.forms[form], _tag_names(names, indices)] += times
        return counts

    def silver_sentences(self, max_sentences: int | None = None) -> Iterator[Sentence]:
        """Yield the silver sentences in order, with their likeliest UPOS and XPOS."""
        upos_names = np.array([None, *self.tags.names[UPOS]])
        xpos_names = np.array([None, *self.tags.names[XPOS]])
        lengths = self.lengths[len(self.gold) :][:max_sentences]
        start = self.gold_words
        for first in range(0, len(lengths), SENTENCES_IN_CHUNK):
            ends = lengths[first : first + SENTENCES_IN_CHUNK].cumsum().tolist()
            chunk = slice(start, start + ends[-1])
            start = chunk.stop
            forms = [self.forms[index] for index in self.words[chunk].tolist()]
            tags = _likeliest_tags(self.cells[chunk], min_probability=1)
            upos = upos_names[tags[:, UPOS]].tolist()
            xpos = xpos_names[tags[:, XPOS]].tolist()
            for begin, end in pairwise([0, *ends]):
                yield Sentence(forms[begin:end], upos[begin:end], xpos[begin:end])


def encode_corpus(
    gold: list[Sentence],
    silver: Sequence[FilePath] = (),
    encoding: str | None = None,
    collector: TagCollector | None = None,
    rehearsed: Iterable[EncodedSentence] = (),
) -> Corpus:
    """Encode gold sentences and silver files, which are read once.

    To go on from a model, pass a `collector` that has its tags. `rehearsed` is text that this
    model has labelled. It counts as silver text, but adds no combination of tags.
    """
    collector = collector or TagCollector()
    silver_encoder = SilverEncoder(collector)
    with tempfile.TemporaryFile() as word_file, tempfile.TemporaryFile() as cell_file:
        store = _SentenceStore(word_file, cell_file)
        gold_cells = store.append(_encode_gold(gold, collector))
        vocabulary = frozenset(store.form_indices)
        combinations = _count_certain_combinations(gold_cells, collector)

        for path in silver:
            known_tags = [list(indices) for indices in collector.indices]
            silver_cells = store.append(silver_encoder.encode_file(path, encoding))
            _check_silver_tags(path, silver_cells, collector, known_tags)
            combinations += _count_silver_combinations(silver_cells, collector)
        taught_forms = len(store.form_indices)

        store.append(rehearsed)
        words = store.words()
        cells = store.cells()

    forms = list(store.form_indices)
    form_counts = np.zeros(len(forms), np.int64)
    for chunk in _chunks(words):
        form_counts += np.bincount(chunk, minlength=len(forms))
    lengths = np.array(store.lengths)
    folds = np.full(len(lengths), ALL_FOLDS)
    folds[: len(gold)] = assign_parts(len(gold), FOLDS)
    tags = collector.finish(combinations)
    return Corpus(
        gold=gold,
        gold_words=len(gold_cells),
        vocabulary=vocabulary,
        forms=forms,
        taught_forms=taught_forms,
        form_counts=form_counts,
        words=words,
        cells=cells,
        lengths=lengths,
        folds=folds,
        pieces=Pieces.from_lengths(lengths),
        tags=tags,
        analysis_counts=_count_analyses(tags, combinations),
        silver_lemmas=silver_encoder.lemma_counts,
    )


class _SentenceStore:
    """Keeps encoded sentences in temporary files, since silver text may not fit in memory."""

    def __init__(self, word_file: IO[bytes], cell_file: IO[bytes]) -> None:
        # A new form gets the next free index.
        self.form_indices: dict[str, int] = defaultdict(count().__next__)
        self.lengths = array("q")
        self._word_file = word_file
        self._cell_file = cell_file

    def append(self, sentences: Iterable[EncodedSentence]) -> Cells:
        """Add sentences, and return a writable view of their cells."""
        start = sum(self.lengths)
        for forms, cells in sentences:
            self._word_file.write(array("I", map(self.form_indices.__getitem__, forms)))
            self._cell_file.write(cells)
            self.lengths.append(len(forms))
        return self.cells()[start:]

    def words(self) -> NDArray[np.uint32]:
        return _memory_map(self._word_file, np.uint32)

    def cells(self) -> Cells:
        return _memory_map(self._cell_file, np.uint16).reshape(-1, *CELLS_SHAPE)


def _memory_map(file: IO[bytes], dtype: type) -> NDArray[Any]:
    file.flush()
    mapped = np.memmap(file, dtype, "r+").view(np.ndarray)
    file.seek(0, os.SEEK_END)
    return mapped


def _encode_gold(gold: list[Sentence], collector: TagCollector) -> Iterator[EncodedSentence]:
    encode_word = cache(collector.encode_certain)
    for sentence in gold:
        tags_of_words = zip(*tag_columns(sentence), strict=True)
        yield EncodedSentence(sentence.forms, b"".join(map(encode_word, tags_of_words)))


def _check_silver_tags(
    path: FilePath, cells: Cells, collector: TagCollector, known_tags: list[list[str]]
) -> None:
    """Reject a silver file that is empty, or whose tags are not those of the data before it."""
    if len(cells) == 0:
        raise InputError(path, None, "the file has no sentences")
    labels = Labels.unpack(cells[:CHECKED_SILVER_WORDS])
    for column in range(SCORED_COLUMNS):
        if not known_tags[column]:
            continue
        names = list(collector.indices[column])
        counts = Counter(names[tag] for tag in labels.best[labels.is_given[:, column], column])
        if difference := describe_foreign_tags(counts, known_tags[column], TAGSETS[column]):
            message = (
                f"this file and the treebank differ in their {difference}; "
                "the columns must be the word, UPOS and XPOS"
            )
            raise InputError(path, 1, message)


def _count_silver_combinations(cells: Cells, collector: TagCollector) -> Counter[PartialAnalysis]:
    """Count a silver file's usual combinations of tags. If it has no features, clear them."""
    combinations = _count_certain_combinations(cells, collector)
    # A column of nothing but "_" is a placeholder before the lemmas, and says nothing.
    if all(tags[FEATS] in (None, "_") for tags in combinations):
        cells[:, FEATS] = 0
        combinations = _count_certain_combinations(cells, collector)
    min_count = MIN_SILVER_FREQUENCY * len(cells)
    return Counter({tags: times for tags, times in combinations.items() if times >= min_count})


def _count_certain_combinations(cells: Cells, collector: TagCollector) -> Counter[PartialAnalysis]:
    """Count how often tags occur together. An uncertain tag counts as missing."""
    names = [[None, *indices] for indices in collector.indices]
    shape = [len(tags) for tags in names]
    combinations: Counter[PartialAnalysis] = Counter()
    for chunk in _chunks(cells):
        tags = _likeliest_tags(chunk, min_probability=CERTAIN)
        for indices, times in _count_rows(list(tags.T), shape):
            combinations[_tag_names(names, indices)] += times
    return combinations


def _count_analyses(tags: TagSet, combinations: Counter[PartialAnalysis]) -> Integers:
    counts = []
    for analysis in tags.analysis_names:
        columns = zip(analysis, tags.is_missing, strict=True)
        counts.append(combinations[tuple(None if missing else tag for tag, missing in columns)])
    return np.array(counts)


def _likeliest_tags(cells: Cells, min_probability: int) -> NDArray[Any]:
    """Return [words, columns]: 1 plus the likeliest tag's index, or 0 if it is too unlikely.

    `min_probability` is in the cells' units, from 1 to `CERTAIN`.
    """
    tags = cells[:, :, 0, 0]
    probabilities = cells[:, :, 0, 1]
    return np.where(probabilities >= min_probability, tags + 1, 0)


def _count_rows(
    columns: list[NDArray[Any]], shape: list[int]
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each distinct row of a table, with its count. `shape` bounds each column's values."""
    # This is much faster than `np.unique(..., axis=0)`.
    codes, counts = np.unique(np.ravel_multi_index(tuple(columns), shape), return_counts=True)
    distinct_columns = [column.tolist() for column in np.unravel_index(codes, shape)]
    return zip(zip(*distinct_columns, strict=True), counts.tolist(), strict=True)


def _tag_names(names: list[list[str | None]], indices: Sequence[int]) -> PartialAnalysis:
    return names[UPOS][indices[UPOS]], names[XPOS][indices[XPOS]], names[FEATS][indices[FEATS]]


def _chunks(values: NDArray[Any]) -> Iterator[NDArray[Any]]:
    for start in range(0, len(values), WORDS_IN_CHUNK):
        yield values[start : start + WORDS_IN_CHUNK]
