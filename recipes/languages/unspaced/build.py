"""The steps that Japanese and Chinese share. Each labels its own silver text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines, writing
from hinshi.model import Model
from recipes.distil.selection import Novelty
from recipes.languages.build import SILVER_KINDS, Build
from recipes.languages.finishing import with_tokeniser
from recipes.languages.silver import write_silver
from recipes.languages.typed_text import pairs_of
from recipes.words import UNSEEN_TEXTS, text_files

EVERYDAY_TEXTS = ("chat-", "sentences-tatoeba")

Rows = list[tuple[str, ...]]  # a sentence, as the cells of a silver file


class UnspacedBuild(Build):
    def label(self) -> tuple[list[Rows], list[Rows]]:
        """The prose and the everyday text."""
        raise NotImplementedError

    def paragraphs(self, is_everyday: bool) -> list[str]:
        """In a fixed random order."""
        paths = [
            path
            for path in text_files(self.language.data / "text")
            if path.name.startswith(EVERYDAY_TEXTS) == is_everyday
            and not path.name.startswith(UNSEEN_TEXTS)
        ]
        lines = [line for path in paths for line in read_lines(path) if line.strip()]
        Random(0).shuffle(lines)
        return lines

    @cached_property
    def novelty(self) -> Novelty:
        """It keeps out repeats, and whatever the dev and test sets have."""
        novelty = Novelty()
        for part in ("dev", "test"):
            for sentence in read_tagged(self.language.treebank(part)):
                novelty.hold_out(sentence.forms)
        return novelty

    def silver(self) -> list[Path]:
        paths = [self.work / f"silver-{name}.tsv" for name in SILVER_KINDS]
        if not all(path.exists() for path in paths):
            for sentences, path in zip(self.label(), paths, strict=True):
                write_silver(sentences, path)
        return paths

    @property
    def _teacher_files(self) -> list[Path]:
        return self.silver()

    def sentences(self) -> list[Sentence]:
        return self._gold[0]

    def cut_sentences(self) -> list[Sentence]:
        """Those that the tokeniser learns from last, so that their conventions win."""
        return self._gold[0]

    def _dev(self) -> list[Sentence]:
        return list(read_tagged(self.treebank("dev")))

    def _lemma_dictionaries(self) -> list[Path]:
        return [self.dictionary()]

    def tokeniser(self) -> Path:
        path = self.work / "tokeniser.hinshi"
        if not path.exists():
            with_tokeniser(
                Model.read(self.network()),
                self.cut_sentences(),
                self.silver(),
                None,
                pairs_of(self.settings["variants"]),
                [self.dictionary()],
            ).write(path)
        return path


def write_word_list(words: Iterable[str], path: Path) -> None:
    """The commonest should come first, since a model keeps only a few hundred thousand."""
    with writing(path) as write:
        write("".join(f"{word}\n" for word in dict.fromkeys(words)).encode())


def with_rare_words(sentences: Iterable[Sequence[Any]], max_uses: int) -> Iterator[Any]:
    """Those with a word that has been taken fewer than `max_uses` times."""
    uses: Counter[Any] = Counter()
    for words in sentences:
        if min(map(uses.__getitem__, words), default=max_uses) < max_uses:
            uses.update(words)
            yield words
