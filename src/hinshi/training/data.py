"""Everything that a run learns from, read and checked before training starts."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from hinshi.corpus import Sentence
from hinshi.errors import HinshiError
from hinshi.files import FilePath
from hinshi.formats import read_tagged
from hinshi.training.examples import ALL_FOLDS, FOLDS, Example, gold_examples, parts_of
from hinshi.training.labels import COLUMNS, TagCollector
from hinshi.training.silver import Silver

# Files, or sentences already in memory.
Treebank = FilePath | Iterable[FilePath] | Iterable[Sentence]
Paths = FilePath | Iterable[FilePath]

# One sentence in this many is held out, up to the limit.
HELD_OUT_PARTS = 20
MOST_HELD_OUT = 2000


def listed(paths: Paths) -> list[FilePath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def read_treebank(treebank: Treebank, format: str | None, encoding: str | None) -> list[Sentence]:
    items = [treebank] if isinstance(treebank, str | os.PathLike) else treebank
    sentences: list[Sentence] = []
    for item in items:
        sentences += [item] if isinstance(item, Sentence) else read_tagged(item, format, encoding)
    sentences = [sentence for sentence in sentences if sentence.forms]
    if not any(map(is_tagged, sentences)):
        raise HinshiError("there are no tagged sentences to learn from")
    return sentences


def is_tagged(sentence: Sentence) -> bool:
    return any(sentence.upos) or any(sentence.xpos)


def hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Training and dev sentences, the latter from all over the data."""
    tagged = [index for index, sentence in enumerate(sentences) if is_tagged(sentence)]
    if len(tagged) < HELD_OUT_PARTS:
        return sentences, sentences
    parts = max(HELD_OUT_PARTS, len(tagged) // MOST_HELD_OUT)
    held = {i for i, part in zip(tagged, parts_of(len(tagged), parts), strict=True) if part == 7}
    return (
        [sentence for index, sentence in enumerate(sentences) if index not in held],
        [sentences[index] for index in sorted(held)],
    )


class TrainingData:
    """Gold examples and then silver ones, under one numbering."""

    def __init__(
        self,
        sentences: list[Sentence],
        silver_paths: Sequence[FilePath],
        tags: TagCollector,
        encoding: str | None,
    ) -> None:
        self.sentences = sentences
        self.gold = gold_examples(sentences, tags)
        self.silver = Silver(tags)
        for path in silver_paths:
            self.silver.add(path, encoding)
        self.tags = tags.finish()
        self.vocabulary = Counter(chain.from_iterable(example.forms for example in self.gold))
        self.counts = self.vocabulary + self.silver.counts
        self.gold_folds = parts_of(len(self.gold), FOLDS)
        self.lengths = [*(len(example.forms) for example in self.gold), *self.silver.lengths]

    def summary(self) -> str:
        words = f"{self.vocabulary.total():,} words in {len(self.sentences):,} sentences"
        silver = f" and {sum(self.silver.lengths):,} silver words" if self.silver.lengths else ""
        columns = zip(COLUMNS, self.tags.sizes, self.tags.lacks, strict=True)
        tags = " and ".join(f"{size} {name.upper()}" for name, size, lacks in columns if not lacks)
        return f"Training on {words}{silver}, with {tags} tags."

    def folds(self, matter: bool) -> list[int]:
        """The fold of each example. Only inputs that are counted from the treebank need any."""
        gold = self.gold_folds if matter else [ALL_FOLDS] * len(self.gold)
        return gold + [ALL_FOLDS] * len(self.silver.lengths)

    def examples(self, indexes: Iterable[int]) -> Iterator[Example]:
        for index in indexes:
            yield (
                self.gold[index] if index < len(self.gold) else self.silver[index - len(self.gold)]
            )
