"""Reading silver files: a word on each line with a teacher's labels, and blank lines between."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hinshi.errors import HinshiError
from hinshi.io.files import FilePath, read_lines

Probabilities = list[tuple[str, float]]


def read_silver(
    path: FilePath, encoding: str | None = None
) -> Iterator[tuple[int, list[str], list[str]]]:
    """For each sentence: the number of its first line, its words, and each word's labels.

    Labels are the rest of the line: UPOS, XPOS, and perhaps features and a lemma, between tabs.
    They recur so often that it pays to cache whatever is made of them.
    """
    forms: list[str] = []
    labels: list[str] = []
    first_line = 1
    for line in read_lines(path, encoding):
        form, _, rest = line.partition("\t")
        if line and not line.isspace():
            forms.append(form)
            labels.append(rest)
            continue
        if forms:
            yield first_line, forms, labels
            first_line += len(forms)
            forms = []
            labels = []
        first_line += 1
    if forms:
        yield first_line, forms, labels


def first_sentences(
    paths: Iterable[FilePath], encoding: str | None, max_lines: int
) -> Iterator[tuple[list[str], list[str]]]:
    """The words and labels of the sentences in the first lines of several files."""
    for path in paths:
        for _, forms, labels in read_silver(path, encoding):
            max_lines -= len(forms) + 1
            if max_lines < 0:
                return
            yield forms, labels


def probabilities(cell: str) -> Probabilities:
    """The tags of "NOUN" or "NOUN 0.84 ADJ 0.13", the likeliest first."""
    items = cell.split()
    if len(items) <= 1:
        return [(tag, 1.0) for tag in items]
    try:
        pairs = list(zip(items[::2], map(float, items[1::2]), strict=True))
    except ValueError:
        pairs = []
    values = [value for _, value in pairs]
    if 0 < sum(values) < 1.1 and min(values) >= 0:
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])
    raise HinshiError(f"expected a tag, or tags and probabilities (NOUN 0.8 ADJ 0.2), not {cell!r}")


def likeliest(cell: str) -> str:
    """The likeliest tag of a cell, or "_" if it is empty."""
    pairs = probabilities(cell)
    return pairs[0][0] if pairs else "_"
