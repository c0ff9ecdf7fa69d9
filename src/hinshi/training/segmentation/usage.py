"""How tokens are used: their tags and their capitals, counted in a treebank or in silver text."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from hinshi import _native

Tag = tuple[str | None, str | None]
# A token's form, its tags, and whether it is the first of its sentence.
Use = tuple[str, Tag, bool]


class Usage:
    """By folded form. Only `starts` counts the first words of sentences."""

    def __init__(self, uses: Iterable[Use]) -> None:
        fold = cache(_native.fold_token)
        self.tags: defaultdict[str, Counter[Tag]] = defaultdict(Counter)
        self.capitals: Counter[str] = Counter()
        self.starts: Counter[str] = Counter()
        for (form, tag, is_first), count in Counter(uses).items():
            if not is_first:
                self.tags[fold(form)][tag] += count
            (self.starts if is_first else self.capitals)[fold(form)] += count * form[0].isupper()

    def commonest_first(self) -> list[str]:
        """Words seen once are left out, so that training meets unknown words too."""
        counts = {word: seen.total() for word, seen in self.tags.items()}
        return sorted((word for word in counts if counts[word] > 1), key=lambda w: (-counts[w], w))
