"""Silver sentences with their contractions whole, as `im` is in the output of other tokenisers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path

from hinshi.formats import read_tagged
from hinshi.io.files import writing
from recipes.distil.silver import silver_rows

ONE_SENTENCE_IN = 8

Pair = tuple[str, ...]


def contractions(treebanks: Iterable[Path]) -> dict[Pair, str]:
    """The usual spelling of each pair of words that is written as one token."""
    spellings: dict[Pair, Counter[str]] = defaultdict(Counter)
    for sentence in chain.from_iterable(map(read_tagged, treebanks)):
        for token in sentence.multiword_tokens:
            spellings[tuple(sentence.forms[token.first : token.stop])][token.form] += 1
    return {words: each.most_common(1)[0][0] for words, each in spellings.items()}


def contracted(rows: list[list[str]], whole: Mapping[Pair, str]) -> Iterator[list[str]]:
    """A contraction gets the labels of its first word."""
    at = 0
    while at < len(rows):
        form = whole.get(tuple(row[0] for row in rows[at : at + 2]))
        yield [form, *rows[at][1:4]] if form else rows[at]
        at += 2 if form else 1


def with_contractions(silver: list[Path], treebanks: Iterable[Path], output: Path) -> list[Path]:
    """The silver files, and one more if the language has contractions."""
    whole, text = contractions(treebanks), []
    sentences = chain.from_iterable(map(silver_rows, silver if whole else ()))
    for rows in islice(sentences, 0, None, ONE_SENTENCE_IN):
        if len(shorter := list(contracted(rows, whole))) < len(rows):
            text += [*("\t".join(row) + "\n" for row in shorter), "\n"]
    if not text:
        return silver
    with writing(output) as write:
        write("".join(text).encode())
    return [*silver, output]
