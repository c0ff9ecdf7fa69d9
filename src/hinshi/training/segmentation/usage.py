"""Count the tags and the capitalization of each token, in a treebank or in silver text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from hinshi import _native

TagPair = tuple[str | None, str | None]  # UPOS and XPOS
# A token's form, its tags, and whether it starts a sentence. There are millions of these, and a
# plain tuple is much faster to make than a named one.
TokenUse = tuple[str, TagPair, bool]


class TokenUsage:
    """Counts by folded form, which is in lower case, with 0 for each digit.

    Attributes:
        tags: How often a token has each pair of tags, when it does not start a sentence.
        inner_capitals: How often it is capitalized, when it does not start a sentence.
        initial_capitals: How often it starts a sentence with a capital.
    """

    def __init__(self, uses: Iterable[TokenUse]) -> None:
        self.tags: defaultdict[str, Counter[TagPair]] = defaultdict(Counter)
        self.inner_capitals: Counter[str] = Counter()
        self.initial_capitals: Counter[str] = Counter()
        fold = cache(_native.fold_token)
        for (form, tags, starts_sentence), count in Counter(uses).items():
            word = fold(form)
            if starts_sentence:
                if form[0].isupper():
                    self.initial_capitals[word] += count
            else:
                self.tags[word][tags] += count
                if form[0].isupper():
                    self.inner_capitals[word] += count

    def count(self, word: str) -> int:
        """Return how often a word occurs other than at the start of a sentence."""
        return self.tags[word].total() if word in self.tags else 0

    def by_frequency(self, words: Iterable[str]) -> list[str]:
        """Sort words from the most to the least frequent, and then alphabetically."""
        return sorted(words, key=lambda word: (-self.count(word), word))

    def repeated_words(self) -> list[str]:
        """Return the words that occur more than once, the most frequent first.

        The others stay unknown, so that the classifiers see unknown words in training too.
        """
        return self.by_frequency(word for word in self.tags if self.count(word) > 1)
