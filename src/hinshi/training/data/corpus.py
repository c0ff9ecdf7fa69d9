"""Everything that a run learns from, encoded once as arrays that stay on disk."""

from __future__ import annotations

import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from hinshi.errors import InputError
from hinshi.formats import Sentence
from hinshi.io.files import FilePath
from hinshi.tokens import TAGSETS
from hinshi.training.data.batching import ALL_FOLDS, FOLDS, Pieces, parts_of
from hinshi.training.data.labels import (
    CELLS_SHAPE,
    CERTAIN,
    Labels,
    Partial,
    TagCollector,
    foreign_tags,
)
from hinshi.training.data.silver import SilverReader
from hinshi.training.data.treebanks import columns_of
from hinshi.training.tags import SCORED_COLUMNS

WORDS_IN_CHUNK = 1 << 20
# A teacher's rarest combinations of tags are slips, such as a noun with a tense.
LEAST_SILVER_SHARE = 2e-6


class Corpus:
    """The words of the gold sentences and then of the silver ones, end to end."""

    def __init__(
        self,
        gold: list[Sentence],
        silver: Sequence[FilePath],
        tags: TagCollector,
        encoding: str | None,
        rehearsed: Iterable[tuple[list[str], bytes]] = (),
    ) -> None:
        """`rehearsed` is more silver text, which comes last and brings no new tags."""
        self.gold = gold
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._lengths = array("q")
        reader = SilverReader(tags)
        with tempfile.TemporaryFile() as words, tempfile.TemporaryFile() as cells:
            self._files = words, cells
            label = cache(tags.certain)
            self._append(
                (s.forms, b"".join(map(label, zip(*columns_of(s), strict=True)))) for s in gold
            )
            self.vocabulary = frozenset(self._numbers)
            self.gold_words = len(self.cells)
            seen = _combinations(self.cells, tags)
            for path in silver:
                start, known = len(self.cells), [list(numbers) for numbers in tags.numbers]
                self._append(reader.read(path, encoding))
                seen += _silver_combinations(path, self.cells[start:], tags, known)
            self.taught_forms = len(self._numbers)  # how many come before those only rehearsed
            self._append(rehearsed)
        self.forms = list(self._numbers)
        self.silver_lemmas = reader.lemmas
        self.tags = tags.finish(seen)
        lacks = self.tags.lacks
        keys = (
            [None if no else tag for tag, no in zip(each, lacks, strict=True)]
            for each in self.tags.analysis_names
        )
        self.uses = np.array([seen[tuple(key)] for key in keys])  # of each analysis
        self.lengths = np.array(self._lengths)
        self.counts = np.zeros(len(self.forms), np.int64)
        for chunk in _chunks(self.words):
            self.counts += np.bincount(chunk, minlength=len(self.forms))
        self.folds = np.full(len(self.lengths), ALL_FOLDS)
        self.folds[: len(gold)] = parts_of(len(gold), FOLDS)
        self.pieces = Pieces.of(self.lengths)

    @property
    def silver_words(self) -> int:
        return len(self.words) - self.gold_words

    def summary(self) -> str:
        silver = f" and {self.silver_words:,} silver words" if self.silver_words else ""
        columns = zip(TAGSETS, self.tags.names, self.tags.lacks, strict=True)
        sizes = [f"{len(tags)} {name.upper()}" for name, tags, lacks in columns if not lacks]
        return f"Training on {self.gold_words:,} words{silver}, with {', '.join(sizes)} tags."

    def labels(self, places: NDArray[np.int64] | slice) -> Labels:
        return Labels.unpack(self.cells[places])

    def count_silver_words(self) -> Counter[tuple[str, Partial]]:
        """How often each form has each combination of likeliest tags."""
        names = [[None, *tags] for tags in self.tags.names]
        shape = [len(self.forms), *map(len, names)]
        counts: Counter[int] = Counter()
        silver = slice(self.gold_words, None)
        for words, cells in zip(
            _chunks(self.words[silver]), _chunks(self.cells[silver]), strict=True
        ):
            best = np.where(cells[:, :, 0, 1] > 0, cells[:, :, 0, 0] + 1, 0)
            codes, times = np.unique(
                np.ravel_multi_index((words, *best.T), shape), return_counts=True
            )
            counts.update(dict(zip(codes.tolist(), times.tolist(), strict=True)))
        columns = (
            each.tolist() for each in np.unravel_index(np.array(list(counts), np.int64), shape)
        )
        return Counter(
            {
                (self.forms[word], tuple(map(list.__getitem__, names, tags))): count
                for count, word, *tags in zip(counts.values(), *columns, strict=True)
            }
        )

    def silver_sentences(self, most: int) -> Iterator[Sentence]:
        """The first of them, with their likeliest UPOS and XPOS."""
        names = [np.array([*tags, None]) for tags in self.tags.names[:SCORED_COLUMNS]]
        start = self.gold_words
        for length in self.lengths[len(self.gold) :][:most].tolist():
            places = slice(start, start := start + length)
            labels = self.labels(places)
            best = np.where(labels.is_given, labels.best, -1).T
            upos, xpos = (own[tags].tolist() for own, tags in zip(names, best, strict=False))
            yield Sentence([self.forms[word] for word in self.words[places].tolist()], upos, xpos)

    def _append(self, sentences: Iterable[tuple[list[str], bytes]]) -> None:
        words, cells = self._files
        for forms, labels in sentences:
            words.write(array("I", map(self._numbers.__getitem__, forms)))
            cells.write(labels)
            self._lengths.append(len(forms))
        self.words = _mapped(words, np.uint32)  # for each word, its place in `forms`
        self.cells = _mapped(cells, np.uint16).reshape(-1, *CELLS_SHAPE)


def _mapped(file: IO[bytes], kind: type) -> NDArray[Any]:
    file.flush()
    mapped = np.memmap(file, kind, "r+").view(np.ndarray)
    file.seek(0, 2)
    return mapped


def _chunks(values: NDArray[Any]) -> Iterator[NDArray[Any]]:
    return (values[at : at + WORDS_IN_CHUNK] for at in range(0, len(values), WORDS_IN_CHUNK))


def _combinations(cells: NDArray[np.uint16], tags: TagCollector) -> Counter[Partial]:
    """How often tags are given together, counting only those that are certain."""
    names = [[None, *numbers] for numbers in tags.numbers]
    shape = [len(each) for each in names]
    seen: Counter[Partial] = Counter()
    for chunk in _chunks(cells):
        best = np.where(chunk[:, :, 0, 1] == CERTAIN, chunk[:, :, 0, 0] + 1, 0)
        codes, counts = np.unique(np.ravel_multi_index(tuple(best.T), shape), return_counts=True)
        for times, *numbers in zip(counts.tolist(), *np.unravel_index(codes, shape), strict=True):
            seen[tuple(map(list.__getitem__, names, numbers))] += times
    return seen


def _silver_combinations(
    path: FilePath, cells: NDArray[np.uint16], tags: TagCollector, known: list[list[str]]
) -> Counter[Partial]:
    """Also checks the file's columns against the `known` tags."""
    if not len(cells):
        raise InputError(path, None, "the file has no sentences")
    head = Labels.unpack(cells[:2000])
    for column, name in enumerate(TAGSETS[:SCORED_COLUMNS]):
        names = list(tags.numbers[column])
        uses = Counter(names[tag] for tag in head.best[head.is_given[:, column], column])
        if known[column] and (fault := foreign_tags(uses, known[column], name)):
            advice = "the columns must be the word, UPOS and XPOS"
            raise InputError(path, 1, f"it and the treebank differ in their {fault}; {advice}")
    seen = _combinations(cells, tags)
    # A column of nothing but "_" only holds the place before the lemmas.
    if {partial[-1] for partial in seen} <= {None, "_"}:
        cells[:, -1] = 0
        seen = _combinations(cells, tags)
    return Counter({each: n for each, n in seen.items() if n >= LEAST_SILVER_SHARE * len(cells)})
