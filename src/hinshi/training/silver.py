"""Text that a teacher has labelled with tag probabilities, kept on disk while training."""

from __future__ import annotations

import re
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from hinshi.errors import HinshiError, InputError
from hinshi.files import FilePath, read_lines
from hinshi.training.examples import Example, pieces
from hinshi.training.labels import (
    COLUMNS,
    EMPTY_CELL,
    LABEL_BYTES,
    Labels,
    TagCollector,
    foreign_tags,
)

Shares = list[tuple[str, float]]

SENTENCES_TO_CHECK = 50


class Silver:
    """The sentences of silver files, in a temporary file that is read in any order."""

    def __init__(self, tags: TagCollector) -> None:
        self.lengths = array("l")
        self.counts: Counter[str] = Counter()
        self._tags = tags
        self._spool = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (`close` does it)
        self._offsets = array("q", [0])

    def add(self, path: FilePath, encoding: str | None = None) -> None:
        before = len(self.lengths)
        known = [list(numbers) for numbers in self._tags.numbers]
        sentences = self._read(path, encoding)
        head = list(islice(sentences, SENTENCES_TO_CHECK))
        self._check_columns(path, Labels.unpack(b"".join(labels for _, labels in head)), known)
        for forms, labels in chain(head, sentences):
            self.counts.update(forms)
            for example in pieces(forms, labels):
                record = example.labels + "\t".join(example.forms).encode()
                self._offsets.append(self._offsets[-1] + self._spool.write(record))
                self.lengths.append(len(example.forms))
        if len(self.lengths) == before:
            raise InputError(path, None, "the file has no sentences")

    def __getitem__(self, index: int) -> Example:
        self._spool.seek(self._offsets[index])
        record = self._spool.read(self._offsets[index + 1] - self._offsets[index])
        split = self.lengths[index] * LABEL_BYTES
        return Example(record[split:].decode().split("\t"), record[:split])

    def close(self) -> None:
        self._spool.close()

    def _check_columns(self, path: FilePath, labels: Labels, known: list[list[str]]) -> None:
        for column, name in enumerate(COLUMNS):
            names = list(self._tags.numbers[column])
            uses = Counter(names[tag] for tag in labels.best[labels.given[:, column], column])
            if known[column] and (fault := foreign_tags(uses, known[column], name)):
                advice = "the columns must be the word, UPOS and XPOS"
                raise InputError(path, 1, f"it and the treebank differ in their {fault}; {advice}")

    def _read(self, path: FilePath, encoding: str | None) -> Iterator[tuple[list[str], bytes]]:
        label = lru_cache(1 << 12)(self._label)
        forms: list[str] = []
        labels: list[bytes] = []
        for number, line in enumerate(read_lines(path, encoding), 1):
            form, _, cells = line.partition("\t")
            if line.strip():
                try:
                    labels.append(label(cells))
                except HinshiError as error:
                    raise InputError(path, number, str(error)) from None
                forms.append(form)
            elif forms:
                yield forms, b"".join(labels)
                forms, labels = [], []
        if forms:
            yield forms, b"".join(labels)

    def _label(self, cells: str) -> bytes:
        columns, extra = cells.split("\t")[:2], cells.split("\t")[2:]
        if len(columns) != 2 or "".join(extra).strip():
            raise HinshiError("expected a word, its UPOS and its XPOS, separated by tabs")
        if [cell.strip().lower() for cell in columns] == ["upos", "xpos"]:
            raise HinshiError("this is a title line, which a silver file does not have; remove it")
        upos, xpos = map(_parse_cell, columns)
        if len(upos) == len(xpos) == 1 and upos[0][1] == xpos[0][1] == 1:
            self._tags.add_pair(upos[0][0], xpos[0][0])
        return b"".join(
            self._tags.cell(column, shares) if shares else EMPTY_CELL
            for column, shares in enumerate((upos, xpos))
        )


def _parse_cell(cell: str) -> Shares:
    """From "NOUN", "NOUN 0.84 ADJ 0.13", or "_" for none."""
    items = cell.split()
    if len(items) <= 1:
        return [(tag, 1.0) for tag in items if tag != "_"]
    if len(items) % 2 == 0 and all(re.fullmatch(r"[\d.]+(e-\d+)?", n) for n in items[1::2]):
        try:
            shares = list(zip(items[::2], map(float, items[1::2]), strict=True))
        except ValueError:
            shares = []
        if 0 < sum(share for _, share in shares) < 1.1:
            return sorted((item for item in shares if item[1]), key=lambda item: -item[1])
    raise HinshiError(f"expected a tag, or tags and probabilities (NOUN 0.8 ADJ 0.2), not {cell!r}")
