"""The steps that Japanese and Chinese share. Both label their own silver text."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import TypeVar

from hinshi.formats import Sentence, read_tagged
from hinshi.io.files import read_lines, writing
from recipes.distil.selection import Novelty
from recipes.languages.build import LabelledText, LanguageBuild
from recipes.words import UNSEEN_TEXTS, text_files

EVERYDAY_FILE_PREFIXES = ("chat-", "sentences-tatoeba")

AnyWord = TypeVar("AnyWord", bound=Hashable)


class UnspacedBuild(LanguageBuild, ABC):
    @abstractmethod
    def _label_text(self) -> LabelledText:
        """Select sentences from the raw text, and label them."""

    @abstractmethod
    def _word_list(self) -> list[str]:
        """List words for the tokenizer, the most common first. A model keeps only the start."""

    def dictionary(self) -> Path:
        """Write the word list, which takes the place of a dictionary."""
        path = self.work / "words.txt"
        if not path.exists():
            words = dict.fromkeys(self._word_list())
            with writing(path) as write:
                write("".join(f"{word}\n" for word in words).encode())
        return path

    @property
    def _teacher_files(self) -> list[Path]:
        return self.silver()

    def _training_sentences(self) -> list[Sentence]:
        return self._main_treebank

    def _dev_sentences(self) -> list[Sentence]:
        return list(read_tagged(self.treebank("dev")))

    def _tokenizer_word_lists(self) -> list[Path]:
        return [self.dictionary()]

    def _lemma_dictionaries(self) -> list[Path]:
        return [self.dictionary()]

    def _paragraphs(self, is_everyday: bool) -> list[str]:
        """Return the everyday text or the prose, in a fixed random order."""
        paragraphs = []
        for path in text_files(self.language.data / "text"):
            if path.name.startswith(UNSEEN_TEXTS):
                continue
            if path.name.startswith(EVERYDAY_FILE_PREFIXES) == is_everyday:
                paragraphs += [line for line in read_lines(path) if line.strip()]
        Random(0).shuffle(paragraphs)
        return paragraphs

    @cached_property
    def _novelty(self) -> Novelty:
        """A filter that rejects repeated sentences, and those of the dev and test sets."""
        novelty = Novelty()
        for part in ("dev", "test"):
            for sentence in read_tagged(self.language.treebank(part)):
                novelty.hold_out(sentence.forms)
        return novelty


def sentences_with_rare_words(
    sentences: Iterable[list[AnyWord]], max_uses: int
) -> Iterator[list[AnyWord]]:
    """Yield the sentences with a word that has been yielded fewer than `max_uses` times."""
    uses: Counter[AnyWord] = Counter()
    for words in sentences:
        if any(uses[word] < max_uses for word in words):
            uses.update(words)
            yield words


def character_spans(forms: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Yield each word's start and end in the sentence's text, not counting spaces."""
    lengths = (len(form.replace(" ", "")) for form in forms)
    return pairwise(accumulate(lengths, initial=0))
