"""Silver files as words whose tags can be looked at and rewritten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hinshi.io.files import replacing
from hinshi.training.data import silver_file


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

    @property
    def feats_tag(self) -> str:
        return self.feats.partition(" ")[0]


Sentence = list[Word]


def read_silver(paths: Iterable[Path]) -> Iterator[Sentence]:
    for path in paths:
        for _, forms, labels in silver_file.read_silver(path):
            yield [Word(form, *rest.split("\t")) for form, rest in zip(forms, labels, strict=True)]


def write_silver(sentences: Iterable[Sentence], path: Path) -> None:
    with replacing(path) as file:
        for sentence in sentences:
            file.write(
                "".join("\t".join(word).rstrip("\t") + "\n" for word in sentence).encode() + b"\n"
            )
