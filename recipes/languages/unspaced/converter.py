"""Convert another tool's tags to the treebank's UPOS, which also depends on a word's context."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hinshi.formats import Sentence
from hinshi.training import train
from hinshi.training.data.silver_file import Probabilities
from recipes.distil.silver import MAX_LISTED_TAGS

FIRST_PRIVATE_USE_CHARACTER = 0xE000
SETTINGS = {"epochs": 2, "stages.word.templates": [], "word.blocks": []}

TaggedWords = Sequence[tuple[str, str]]  # each word's form, and the other tool's tag


class ConversionExample(NamedTuple):
    words: TaggedWords
    upos: Sequence[str | None]  # None where it is not known


class TagConverter:
    """A small hinshi model that predicts UPOS from the words and the other tool's tags.

    A model reads only words, so each tag is written in front of its word, as two private-use
    characters. The first stands for the tag's main class, and helps when the whole tag is new.
    """

    def __init__(self, examples: Iterable[ConversionExample]) -> None:
        self._characters: dict[str, str] = {}
        sentences = [
            Sentence(self._prefix_tags(words), list(upos), xpos=[None] * len(words))
            for words, upos in examples
        ]
        self._tagger = train(sentences, settings=SETTINGS, raw_text=False)

    def convert(self, words: TaggedWords) -> list[Probabilities]:
        """Return the most probable UPOS tags of each word."""
        return self._tagger.best_tags(self._prefix_tags(words), MAX_LISTED_TAGS)

    def _prefix_tags(self, words: TaggedWords) -> list[str]:
        prefixed = []
        for form, tag in words:
            main_class = tag.partition("-")[0]
            prefixed.append(self._character(main_class) + self._character(tag) + form)
        return prefixed

    def _character(self, tag: str) -> str:
        if tag not in self._characters:
            self._characters[tag] = chr(FIRST_PRIVATE_USE_CHARACTER + len(self._characters))
        return self._characters[tag]
