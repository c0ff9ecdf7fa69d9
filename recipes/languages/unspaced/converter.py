"""From another tool's tags to the treebank's UPOS, which also depends on the word's context."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from hinshi.formats import Sentence
from hinshi.training import train
from recipes.distil.silver import MOST_LISTED, Likeliest

PRIVATE_USE = 0xE000
SETTINGS = {"epochs": 2, "stages.word.templates": [], "word.blocks": []}

Tagged = Sequence[tuple[str, str]]  # each word, with the tool's tag


class Converter:
    """A small tagger, which reads the tool's tag as the first letters of each word."""

    def __init__(self, examples: Iterable[tuple[Tagged, Sequence[str | None]]]) -> None:
        """An example is a sentence and its UPOS, where that is known."""
        self._letters: dict[str, int] = defaultdict(count(PRIVATE_USE).__next__)
        sentences = [
            Sentence(self._marked(words), list(upos), [None] * len(words))
            for words, upos in examples
        ]
        self._tagger = train(sentences, settings=SETTINGS, raw_text=False)

    def upos(self, words: Tagged) -> list[Likeliest]:
        return self._tagger.best_tags(self._marked(words), MOST_LISTED)

    def _marked(self, words: Tagged) -> list[str]:
        """The first letter is the tag's main class, which serves where the tag itself is new."""
        letters = self._letters
        return [
            chr(letters[tag.partition("-")[0]]) + chr(letters[tag]) + form for form, tag in words
        ]
