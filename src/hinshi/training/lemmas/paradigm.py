"""How a class of words inflects: from a lemma to the forms that it may have."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from hinshi.training.lemmas.evidence import Entry
from hinshi.training.lemmas.rules import DOUBLE, PRODUCTIVE, Edits

LONGEST_SUFFIX = 4
LEAST_PROBABILITY = 0.02
COMMON_SHARE = 0.02  # of a class's words, for trees to be sure to learn an edit
LEAST_SECOND_FORMS = 0.05
UNSEEN_ENDING = 0.2  # A lemma that ends as none of a class's do may be of another gender.
IRREGULAR_SHARE = 0.04
INFLECTED_SHARE = 0.15  # Typos and abbreviations stay well below this share of a class's words.


def inflects(entries: Collection[Entry]) -> bool:
    return sum(entry.lemma != entry.word for entry in entries) > INFLECTED_SHARE * len(entries)


class Paradigm:
    def __init__(self, entries: Collection[Entry]) -> None:
        counts = Counter(entry.pattern for entry in entries)
        self.inflects = inflects(entries)
        # A small class has few words for any edit.
        least = min(
            PRODUCTIVE, max(COMMON_SHARE * len(entries), 2), max(counts.values(), default=0)
        )
        self.common = {p for p, n in counts.items() if n >= max(least, COMMON_SHARE * len(entries))}
        # In a class that does not inflect, other edits come from wrong tags.
        self.regular = (
            {p for p, n in counts.items() if n >= least} if self.inflects else self.common
        )
        irregular = sum(count for pattern, count in counts.items() if pattern not in self.regular)
        self.is_often_irregular = self.inflects and irregular > IRREGULAR_SHARE * len(entries)
        self._commonest = max(counts, key=counts.__getitem__, default=None)
        self._counts: dict[str, Counter[Edits]] = defaultdict(Counter)
        for entry in entries:
            if (pattern := entry.pattern) in self.regular:
                for size in range(min(len(entry.lemma), LONGEST_SUFFIX) + 1):
                    self._counts[entry.lemma[len(entry.lemma) - size :]][pattern] += 1
        self._likely: dict[str, dict[Edits, float]] = {}
        # How often a lemma has a second form in the class, as in "traveled" and "travelled".
        repeated = len(entries) - len({entry.lemma for entry in entries})
        self.second_form_share = max(repeated / max(len(entries), 1), LEAST_SECOND_FORMS)

    def forms(self, lemma: str) -> Iterator[tuple[str, float, bool]]:
        """The regular forms that a lemma may have, each with its probability, and whether it
        is made as most of the class's forms are.
        """
        fit = 1 if lemma[-1:] in self._counts else UNSEEN_ENDING
        for pattern, probability in self._patterns(lemma[-LONGEST_SUFFIX:]).items():
            beginning, ending = pattern
            stem = lemma[len(beginning.added) : len(lemma) - len(ending.added)]
            if stem and lemma.startswith(beginning.added):
                suffix = ending.removed.replace(DOUBLE, stem[-1])
                yield (
                    beginning.removed + stem + suffix,
                    fit * probability,
                    pattern == self._commonest,
                )

    def _patterns(self, suffix: str) -> dict[Edits, float]:
        """The counts for each suffix are smoothed by the probabilities for the next shorter one."""
        while suffix and suffix not in self._counts:
            suffix = suffix[1:]
        if suffix not in self._likely:
            shorter = self._patterns(suffix[1:]) if suffix else {}
            counts = self._counts[suffix]
            fitting = {p: n for p, n in counts.items() if suffix.endswith(p[1].added)}
            smoothing = len(counts)  # as in Witten and Bell's method
            total = counts.total() + smoothing
            shares = {
                pattern: (fitting.get(pattern, 0) + smoothing * shorter.get(pattern, 0)) / total
                for pattern in shorter | fitting
            }
            self._likely[suffix] = {p: n for p, n in shares.items() if n >= LEAST_PROBABILITY}
        return self._likely[suffix]
