"""Silver text as lists of words that the recipe can edit and write out again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import writing
from hinshi.training.data.silver_file import read_silver


class SilverWord(NamedTuple):
    """A line of a silver file.

    Each cell after the form is a label, or several labels with their probabilities, as in
    "NOUN 0.84 ADJ 0.13". An empty cell means that the word has no label in that column.
    """

    form: str
    upos: str
    xpos: str
    feats: str


SilverSentence = list[SilverWord]


def format_cell(probabilities: dict[str, float]) -> str:
    """Write labels as a cell, with their probabilities scaled to sum to 1."""
    if len(probabilities) == 1:
        return next(iter(probabilities))
    total = sum(probabilities.values())
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    return " ".join(f"{label} {probabilities[label] / total:.2f}" for label in ranked)


def best_label(cell: str) -> str:
    return cell.partition(" ")[0]


def read_silver_words(path: Path) -> Iterator[SilverSentence]:
    @cache  # Most lines repeat, so sharing their words saves much memory.
    def parse(form: str, labels: str) -> SilverWord:
        upos, xpos, feats, *_ = labels.split("\t")
        return SilverWord(form, upos, xpos, feats)

    for _, forms, labels in read_silver(path):
        yield list(map(parse, forms, labels))


def write_silver(sentences: Iterable[Sequence[Sequence[str]]], path: Path) -> None:
    with writing(path) as write:
        for words in sentences:
            lines = "".join("\t".join(cells) + "\n" for cells in words)
            write(f"{lines}\n".encode())
