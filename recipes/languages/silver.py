"""Silver text as sentences of words, each with the teacher's cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import read_lines, writing


class Word(NamedTuple):
    """A cell is a label, or several with their probabilities. An empty one is unlabelled."""

    form: str
    upos: str
    xpos: str
    feats: str


Words = list[Word]


@cache
def labels_of(cell: str) -> tuple[tuple[str, float], ...]:
    """From "NOUN" or "NOUN 0.84 ADJ 0.13", the likeliest first."""
    items = cell.split()
    if len(items) == 1:
        return ((cell, 1.0),)
    return tuple(zip(items[::2], map(float, items[1::2]), strict=True))


def cell_of(labels: dict[str, float]) -> str:
    if len(labels) == 1:
        return next(iter(labels))
    total = sum(labels.values())
    ranked = sorted(labels, key=labels.__getitem__, reverse=True)
    return " ".join(f"{label} {labels[label] / total:.2f}" for label in ranked)


def likeliest(cell: str) -> str:
    return cell.partition(" ")[0]


def read_silver(path: Path) -> Iterator[Words]:
    parsed: dict[str, Word] = {}  # Most lines repeat.
    words: Words = []
    for line in read_lines(path):
        if line:
            if line not in parsed:
                parsed[line] = Word(*line.split("\t")[:4])
            words.append(parsed[line])
        elif words:
            yield words
            words = []
    if words:
        yield words


def write_silver(sentences: Iterable[Words], path: Path) -> None:
    text = "".join("\n".join(map("\t".join, words)) + "\n\n" for words in sentences)
    with writing(path) as write:
        write(text.encode())
