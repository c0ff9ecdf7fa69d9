"""Checking the labels in silver files, and encoding them as cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hinshi.errors import HinshiError, InputError
from hinshi.io.files import FilePath
from hinshi.training.data.labels import EMPTY_CELL, EncodedSentence, TagCollector
from hinshi.training.data.silver_file import likeliest, probabilities, read_silver
from hinshi.training.data.tag_set import FEATS

# The same labels recur very often, so the encodings of this many are cached.
CACHED_CELLS = 1 << 16
CACHED_LINES = 1 << 14


class _EncodedLabels(NamedTuple):
    cells: bytes
    # The likeliest UPOS, XPOS and features, and the lemma. It is empty if there is no lemma.
    tags_and_lemma: tuple[str, ...]


class SilverEncoder:
    """Encodes silver files, and counts the lemmas in them."""

    def __init__(self, collector: TagCollector) -> None:
        # The keys are a form, its likeliest UPOS, XPOS and features, and its lemma.
        self.lemma_counts: Counter[tuple[str, ...]] = Counter()
        self._collector = collector
        self._encode_cell_cached = lru_cache(CACHED_CELLS)(self._encode_cell)

    def encode_file(self, path: FilePath, encoding: str | None) -> Iterator[EncodedSentence]:
        encode_labels = lru_cache(CACHED_LINES)(self._encode_labels)
        for first_line, forms, labels in read_silver(path, encoding):
            if "" in forms:
                raise InputError(path, first_line + forms.index(""), "expected a word in column 1")
            cells: list[bytes] = []
            try:
                for form, text in zip(forms, labels, strict=True):
                    word_cells, tags_and_lemma = encode_labels(text)
                    cells.append(word_cells)
                    if tags_and_lemma:
                        self.lemma_counts[(form, *tags_and_lemma)] += 1
            except HinshiError as error:
                raise InputError(path, first_line + len(cells), str(error)) from None
            yield EncodedSentence(forms, b"".join(cells))

    def _encode_labels(self, text: str) -> _EncodedLabels:
        """Encode the part of a line that follows the word."""
        columns = text.split("\t")
        if len(columns) < 2 or "".join(columns[4:]).strip():
            raise HinshiError(
                "expected a word, UPOS, XPOS, and perhaps features and a lemma, separated by tabs"
            )
        if text.isspace():  # A spreadsheet pads a title with empty cells.
            raise HinshiError(
                "expected tags after the word; remove this line if it is a title, "
                "or write _ for each missing tag"
            )
        upos, xpos, feats, lemma = [*columns, "", ""][:4]
        if upos.strip().lower() == "upos" and xpos.strip().lower() == "xpos":
            raise HinshiError("this is a header, which a silver file does not have; remove it")

        tag_cells = (upos, xpos, feats)
        cells = b"".join(map(self._encode_cell_cached, range(len(tag_cells)), tag_cells))
        lemma = lemma.strip()
        if lemma in ("", "_"):
            return _EncodedLabels(cells, ())
        return _EncodedLabels(cells, (*map(likeliest, tag_cells), lemma))

    def _encode_cell(self, column: int, cell: str) -> bytes:
        tags = probabilities(cell)
        # "_" is a missing UPOS or XPOS, but as features it says that the word has none.
        if not tags or (column != FEATS and cell.strip() == "_"):
            return EMPTY_CELL
        if column == FEATS and any(tag != "_" and "=" not in tag for tag, _ in tags):
            raise HinshiError(f"expected features such as Number=Plur in column 4, not {cell!r}")
        return self._collector.encode_cell(column, tags)
