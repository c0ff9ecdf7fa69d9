"""Silver files as words whose tags can be looked at and rewritten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from hinshi.errors import InputError
from hinshi.io.files import read_lines, replacing

# A teacher that reads only a word's first subword sees the same few bytes in all of these.
QUOTES = {"“": "``", "«": "``", "‘": "``", "”": "''", "»": "''"}


class Word(NamedTuple):
    """A silver file's cells. Each of the tags is one tag, or several with probabilities."""

    form: str
    upos: str
    xpos: str
    feats: str = ""
    lemma: str = ""

    @property
    def upos_tag(self) -> str:
        return self.upos.partition(" ")[0]

    @property
    def xpos_tag(self) -> str:
        return self.xpos.partition(" ")[0]


Sentence = list[Word]


def read_silver(paths: Iterable[Path]) -> Iterator[Sentence]:
    for path in paths:
        lines = enumerate(read_lines(path), 1)
        for has_words, group in groupby(lines, lambda item: bool(item[1].strip())):
            if has_words:
                yield [_word(line, path, number) for number, line in group]


def write_silver(sentences: Iterable[Sentence], path: Path) -> None:
    with replacing(path) as file:
        for sentence in sentences:
            file.write(
                "".join("\t".join(word).rstrip("\t") + "\n" for word in sentence).encode() + b"\n"
            )


def _word(line: str, path: Path, number: int) -> Word:
    cells = line.split("\t")
    if not 3 <= len(cells) <= 5:
        raise InputError(path, number, "expected a word, its UPOS and its XPOS, separated by tabs")
    if cells[0] in QUOTES:
        cells[1:3] = "PUNCT", QUOTES[cells[0]]
    return Word(*cells)
