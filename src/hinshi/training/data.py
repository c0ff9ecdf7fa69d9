"""Everything that a run learns from, read and checked before training starts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from hinshi.corpus import Sentence
from hinshi.files import FilePath
from hinshi.training.examples import ALL_FOLDS, FOLDS, Example, gold_examples, parts_of
from hinshi.training.labels import COLUMNS, TagCollector
from hinshi.training.silver import Silver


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
        words = f"{self.vocabulary.total():,} words"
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
