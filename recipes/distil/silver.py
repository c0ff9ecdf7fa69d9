"""A teacher's findings as the lines of a silver file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from hinshi.io.files import read_lines
from recipes.distil.examples import COLUMNS

SURE = 0.98  # From here up, a cell holds the tag alone.
LEAST_LISTED = 0.02
MOST_LISTED = 4

Likeliest = list[tuple[str, float]]


def tag_cell(likeliest: Likeliest) -> str:
    """`NOUN`, or `NOUN 0.84 ADJ 0.13`."""
    best, probability = likeliest[0]
    if probability >= SURE:
        return best
    least = min(LEAST_LISTED, probability)
    return " ".join(f"{tag} {share:.2g}" for tag, share in likeliest if share >= least)


def silver_text(sentences: Sequence[Sequence[str]], columns: Mapping[str, list[Likeliest]]) -> str:
    """Each of the `columns` has an item for each word of all the sentences."""
    forms = [form for sentence in sentences for form in sentence]
    cells = {name: map(tag_cell, found) for name, found in columns.items()}
    width = max(2, *(COLUMNS.index(name) + 1 for name in cells))
    filled = (cells.get(name, "_" * len(forms)) for name in COLUMNS[:width])
    lines = map("\t".join, zip(forms, *filled, strict=True))
    return "".join("".join(f"{next(lines)}\n" for _ in each) + "\n" for each in sentences)


def silver_rows(path: Path) -> Iterator[list[list[str]]]:
    """For each sentence, the cells of each word."""
    for is_sentence, lines in groupby(read_lines(path), lambda line: bool(line.strip())):
        if is_sentence:
            yield [line.split("\t") for line in lines]


def silver_sentences(path: Path) -> Iterator[list[str]]:
    return ([row[0] for row in rows] for rows in silver_rows(path))


def joined(forms: Sequence[str]) -> str:
    """The text of a language without spaces, which still has them between Latin words."""
    return "".join(
        " " * ((ends := before[-1:] + form[0]).isascii() and ends.isalnum() and bool(before)) + form
        for before, form in pairwise(["", *forms])
    )
