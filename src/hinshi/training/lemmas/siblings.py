"""Lemmas that spread from one form to its siblings.

A small treebank shows few of the changes that a stem may undergo. But where Finnish "säännön" is
known to be of "sääntö", so is "säännöissä", since many lemmas have forms in both -n and -issä.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from hinshi.training.lemmas.edits import shared_length
from hinshi.training.lemmas.treebank import Word

MIN_STEM = 2
MAX_SUFFIX = 8
MAX_FORMS = 12  # of each lemma, the first ones, that show which suffixes go together
MAX_EXAMPLES = 60_000
MAX_PARTNERS = 30  # of each suffix
MIN_PROBABILITY = 0.3


class Siblings:
    def __init__(self, readings: Mapping[tuple[str, int], str], upos: Sequence[str]) -> None:
        """`readings` are sure, and the commonest come first. `upos` is that of each context."""
        self._upos = upos
        self._lemmas: dict[Word, str] = {}
        forms: dict[Word, dict[str, None]] = defaultdict(dict)
        for (word, context), lemma in readings.items():
            self._lemmas.setdefault((word, upos[context]), lemma)
            own = forms[lemma, upos[context]]
            own.setdefault(lemma)
            if len(own) < MAX_FORMS:
                own.setdefault(word)
        for key in forms:
            self._lemmas.setdefault(key, key[0])

        examples = list(readings.items())[:MAX_EXAMPLES]
        pairs: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for (word, context), lemma in examples:
            for other in forms[lemma, upos[context]]:
                stem = shared_length(word, other)
                if other != word and stem >= MIN_STEM and len(word) - stem <= MAX_SUFFIX:
                    pairs[context, word[stem:]][other[stem:]] += 1
        self._partners = {
            key: [other for other, _ in counts.most_common(MAX_PARTNERS)]
            for key, counts in pairs.items()
        }

        # How often two words that differ in this way do have one lemma.
        self._same: Counter[tuple[int, str, str]] = Counter()
        self._found: Counter[tuple[int, str, str]] = Counter()
        for (word, context), lemma in examples:
            for pair, other_lemma in self._siblings(word, context):
                self._found[pair] += 1
                if other_lemma == lemma:
                    self._same[pair] += 1

    def _siblings(self, word: str, context: int) -> Iterator[tuple[tuple[int, str, str], str]]:
        upos = self._upos[context]
        for stem in range(max(MIN_STEM, len(word) - MAX_SUFFIX), len(word) + 1):
            suffix = word[stem:]
            for other in self._partners.get((context, suffix), ()):
                if lemma := self._lemmas.get((word[:stem] + other, upos)):
                    yield (context, suffix, other), lemma

    def lemma_of(self, word: str, context: int) -> str | None:
        votes: dict[str, float] = defaultdict(float)
        for pair, lemma in self._siblings(word, context):
            probability = self._same[pair] / (self._found[pair] + 1)
            votes[lemma] += probability**2
        best = max(votes, key=votes.__getitem__, default=None)
        return best if best and votes[best] >= MIN_PROBABILITY**2 else None
