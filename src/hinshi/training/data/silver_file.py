"""The reader of silver files, which hold text that a teacher model has labelled.

Each line has a word, its UPOS, its XPOS, and optionally its features and lemma, separated by tabs.
A blank line ends a sentence. A cell is one tag, or tags with probabilities: "NOUN 0.84 ADJ 0.13".
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from hinshi.errors import HinshiError
from hinshi.formats import Sentence
from hinshi.io.files import FilePath, read_lines

Probabilities = list[tuple[str, float]]

# Rounded probabilities can add up to a little more than 1.
MAX_TOTAL_PROBABILITY = 1.1


class SilverLines(NamedTuple):
    """The lines of one sentence."""

    first_line: int
    forms: list[str]
    # The rest of each line. It is left unsplit, so that callers can cache what they make of it.
    labels: list[str]


def read_silver(path: FilePath, encoding: str | None = None) -> Iterator[SilverLines]:
    """Yield the sentences of a silver file, without checking their labels."""
    forms: list[str] = []
    labels: list[str] = []
    first_line = 1
    for line in read_lines(path, encoding):
        if line and not line.isspace():
            form, _, rest = line.partition("\t")
            forms.append(form.strip(" ") or form)  # A word may be nothing but a space.
            labels.append(rest)
            continue
        if forms:
            yield SilverLines(first_line, forms, labels)
            first_line += len(forms)
            forms = []
            labels = []
        first_line += 1
    if forms:
        yield SilverLines(first_line, forms, labels)


def read_likeliest(paths: Iterable[FilePath], encoding: str | None = None) -> Iterator[Sentence]:
    """Yield the sentences of silver files, with each word's likeliest UPOS and XPOS."""
    for path in paths:
        for _, forms, labels in read_silver(path, encoding):
            upos, xpos = zip(*map(_likeliest_pair, labels), strict=True)
            yield Sentence(forms, list(upos), list(xpos))


def probabilities(cell: str) -> Probabilities:
    """Return the tags of a cell with their probabilities, the likeliest first."""
    items = cell.split()
    if len(items) <= 1:
        return [(tag, 1.0) for tag in items]
    try:
        pairs = list(zip(items[::2], map(float, items[1::2]), strict=True))
    except ValueError:
        pairs = []
    values = [value for _, value in pairs]
    if 0 < sum(values) < MAX_TOTAL_PROBABILITY and min(values) >= 0:
        possible = [(tag, value) for tag, value in pairs if value > 0]
        return sorted(possible, key=lambda pair: -pair[1])
    raise HinshiError(f"expected a tag, or tags and probabilities (NOUN 0.8 ADJ 0.2), not {cell!r}")


def likeliest(cell: str) -> str:
    """Return the likeliest tag of a cell, or "_" if the cell is empty."""
    pairs = probabilities(cell)
    return pairs[0][0] if pairs else "_"


@lru_cache(maxsize=1 << 12)
def _likeliest_pair(labels: str) -> tuple[str | None, str | None]:
    """Return a word's likeliest UPOS and XPOS, with None for a missing one."""
    upos_cell, _, rest = labels.partition("\t")
    xpos_cell, _, _ = rest.partition("\t")
    upos = likeliest(upos_cell)
    xpos = likeliest(xpos_cell)
    return (None if upos == "_" else upos), (None if xpos == "_" else xpos)
