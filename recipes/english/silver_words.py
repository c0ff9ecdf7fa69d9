"""Read and write silver sentences as lists of words, which the recipe's steps can rewrite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import replacing
from hinshi.training.data.silver_file import read_silver


class EnglishWord(NamedTuple):
    """The cells of one line of a silver file.

    A cell has one tag if the teacher was sure, as in "NOUN". Otherwise it has several, the
    likeliest first, as in "NOUN 0.84 ADJ 0.13". So `word.upos == "NOUN"` is true only for a certain
    noun, and `word.best_upos == "NOUN"` also for a likely one.
    """

    form: str
    upos: str
    xpos: str
    feats: str = ""
    lemma: str = ""

    @property
    def best_upos(self) -> str:
        return self.upos.partition(" ")[0]

    @property
    def best_xpos(self) -> str:
        return self.xpos.partition(" ")[0]

    @property
    def best_feats(self) -> str:
        return self.feats.partition(" ")[0]

    def with_form(self, form: str) -> EnglishWord:
        return self._replace(form=form)


EnglishSentence = list[EnglishWord]


def read_sentences(paths: Iterable[Path]) -> Iterator[EnglishSentence]:
    for path in paths:
        for _, forms, labels in read_silver(path):
            lines = zip(forms, labels, strict=True)
            yield [EnglishWord(form, *cells.split("\t")) for form, cells in lines]


def write_sentences(sentences: Iterable[EnglishSentence], path: Path) -> None:
    with replacing(path) as file:
        for sentence in sentences:
            lines = ["\t".join(word).rstrip("\t") + "\n" for word in sentence]
            file.write("".join(lines).encode() + b"\n")
