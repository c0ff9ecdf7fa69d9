"""Give a word the lemma of its sibling: a word with the same stem and a related suffix.

A small treebank shows few of the changes that a stem may undergo. But if Finnish "säännön" is known
to be from "sääntö", then so is "säännöissä", since many lemmas have forms in both -n and -issä.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from hinshi.training.lemmas.contexts import WordInContext
from hinshi.training.lemmas.edits import common_prefix_length
from hinshi.training.lemmas.treebank import LemmaKey, WordKey

MIN_STEM_LENGTH = 2
MAX_SUFFIX_LENGTH = 8
# These three bound the time that learning takes. Each keeps the most frequent items.
MAX_EXAMPLES = 60_000
MAX_FORMS_PER_LEMMA = 12
MAX_RELATED_SUFFIXES = 30
# A word with a single sibling takes its lemma if such pairs share one at least this often.
MIN_SAME_LEMMA_PROBABILITY = 0.3

SuffixPair = tuple[int, str, str]  # a word's context, its suffix, and its sibling's suffix


class Siblings:
    """Learns from confirmed readings which pairs of suffixes tend to belong to one lemma."""

    def __init__(self, readings: Mapping[WordInContext, str], upos: Sequence[str]) -> None:
        """The most frequent `readings` must come first. `upos` has the UPOS of each context."""
        self._upos = upos
        self._lemmas: dict[WordKey, str] = {}
        forms: dict[LemmaKey, list[str]] = {}
        for (word, context), lemma in readings.items():
            self._lemmas.setdefault((word, upos[context]), lemma)
            lemma_forms = forms.setdefault((lemma, upos[context]), [lemma])
            if word not in lemma_forms and len(lemma_forms) < MAX_FORMS_PER_LEMMA:
                lemma_forms.append(word)
        for lemma, lemma_upos in forms:
            self._lemmas.setdefault((lemma, lemma_upos), lemma)

        examples = dict(islice(readings.items(), MAX_EXAMPLES))
        self._related_suffixes = self._find_related_suffixes(examples, forms)
        self._pair_counts: Counter[SuffixPair] = Counter()
        self._same_lemma_counts: Counter[SuffixPair] = Counter()
        for (word, context), lemma in examples.items():
            for pair, sibling_lemma in self._siblings(word, context):
                self._pair_counts[pair] += 1
                if sibling_lemma == lemma:
                    self._same_lemma_counts[pair] += 1

    def lemma_of(self, word: str, context: int) -> str | None:
        """Return the lemma that a word's siblings vote for, if their vote is strong enough."""
        # Votes are squared, so that one reliable sibling outweighs several doubtful ones.
        votes: dict[str, float] = defaultdict(float)
        for pair, lemma in self._siblings(word, context):
            probability = self._same_lemma_counts[pair] / (self._pair_counts[pair] + 1)
            votes[lemma] += probability**2
        if not votes:
            return None
        best = max(votes, key=lambda lemma: votes[lemma])
        return best if votes[best] >= MIN_SAME_LEMMA_PROBABILITY**2 else None

    def _find_related_suffixes(
        self, examples: Mapping[WordInContext, str], forms: Mapping[LemmaKey, list[str]]
    ) -> dict[tuple[int, str], list[str]]:
        """Return, for each context and suffix, the suffixes of other forms of the same lemmas."""
        counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        for (word, context), lemma in examples.items():
            for sibling in forms[lemma, self._upos[context]]:
                stem_length = common_prefix_length(word, sibling)
                if sibling != word and stem_length >= _min_stem_length(word):
                    counts[context, word[stem_length:]][sibling[stem_length:]] += 1
        related = {}
        for key, suffixes in counts.items():
            related[key] = [suffix for suffix, _ in suffixes.most_common(MAX_RELATED_SUFFIXES)]
        return related

    def _siblings(self, word: str, context: int) -> Iterator[tuple[SuffixPair, str]]:
        """Yield how each known sibling differs from the word, and that sibling's lemma."""
        upos = self._upos[context]
        for stem_length in range(_min_stem_length(word), len(word) + 1):
            stem = word[:stem_length]
            suffix = word[stem_length:]
            for related in self._related_suffixes.get((context, suffix), ()):
                if lemma := self._lemmas.get((stem + related, upos)):
                    yield (context, suffix, related), lemma


def _min_stem_length(word: str) -> int:
    return max(MIN_STEM_LENGTH, len(word) - MAX_SUFFIX_LENGTH)
