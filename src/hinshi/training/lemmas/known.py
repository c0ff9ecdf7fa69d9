"""The lemmas and forms that are known to exist, by part of speech."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from math import sqrt

from hinshi.training.lemmas.dictionary import Row, upos_of
from hinshi.training.lemmas.evidence import Analysis, Entry, Sightings
from hinshi.training.lemmas.spelling import LONGEST_WORD, Alphabet, compose, shape_of

ENDING = 2  # letters
NEW_ENDINGS = 0.02
OPEN_SHARE = 0.03  # of all lemmas, for a part of speech to take a dictionary's untagged words
FULL_COVERAGE = 0.7  # of the treebank's lemmas, for absence from the dictionary to mean something
# A word's rank counts for little, since it may be due to another part of speech.
RANK_SCALE = 100_000
UNLISTED_SHARE = 0.1  # A lemma that a full dictionary lacks may be an annotator's slip.


@dataclass
class Stock:
    """What is known of one part of speech. Lemmas and words are folded."""

    attested: Counter[str] = field(default_factory=Counter)  # occurrences in the treebank
    counted: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    listed: dict[str, Sightings] = field(default_factory=lambda: defaultdict(Counter))
    # Each inflected form in a dictionary, with its lemma and the analyses that it is limited to.
    forms: list[tuple[str, str, tuple[Analysis, ...]]] = field(default_factory=list)
    tagged: set[str] = field(default_factory=set)  # listed as this very part of speech
    is_covered: bool = False


class KnownLemmas:
    def __init__(
        self,
        entries: Mapping[Analysis, Sequence[Entry]],
        rows: Iterable[Row],
        ranks: Mapping[str, int],
        alphabet: Alphabet,
    ) -> None:
        self.stocks: dict[str, Stock] = defaultdict(Stock)
        self.ranks, self._analyses = ranks, list(entries)
        capitalised: Counter[str] = Counter()
        for (upos, _, _), each in entries.items():
            for entry in each:
                self.stocks[upos].attested[entry.lemma] += entry.occurrences
                capitalised[upos] += 1 if entry.spelling != entry.lemma else -1
        sizes = {upos: len(stock.attested) for upos, stock in self.stocks.items()}
        is_open = [upos for upos, size in sizes.items() if size >= OPEN_SHARE * sum(sizes.values())]
        self._open_to_small = [upos for upos in is_open if upos != "PROPN"]
        self._open_to_capitals = [upos for upos in is_open if capitalised[upos] > 0 or upos == "_"]
        self._add(rows, alphabet)
        for stock in self.stocks.values():
            words = [lemma for lemma, n in stock.attested.items() if n > 1 and lemma.isalpha()]
            found = sum(lemma in stock.listed for lemma in words)
            stock.is_covered = found > FULL_COVERAGE * len(words)

    def weight(self, upos: str, lemma: str) -> float:
        """Grows with how common a lemma is, but slowly, lest "sit" take "sited" from "site"."""
        stock = self.stocks[upos]
        count = 0.5 + stock.attested.get(lemma, 0) + stock.counted.get(lemma, 0)
        if stock.is_covered and lemma not in stock.listed:
            count *= UNLISTED_SHARE
        rank = self.ranks.get(lemma)
        return sqrt(count * sqrt(1 + RANK_SCALE / rank) if rank else count)

    def _add(self, rows: Iterable[Row], alphabet: Alphabet) -> None:
        resolve = cache(self._resolve)
        endings = {upos: _only_endings(stock.attested) for upos, stock in self.stocks.items()}
        for row in rows:
            if max(len(row.form), len(row.lemma)) > LONGEST_WORD:
                continue
            spelling, word = compose(row.lemma), alphabet.fold(row.form)
            lemma = alphabet.lower(spelling)
            parts, analyses = resolve(row.tags)
            for upos in parts or ():
                self.stocks[upos].tagged.add(lemma)
            if parts is None:
                parts = self._open_to_small if lemma == spelling else self._open_to_capitals
                parts = [p for p in parts if not endings[p] or lemma[-ENDING:] in endings[p]]
            for upos in parts:
                stock = self.stocks[upos]
                stock.listed[lemma][shape_of(spelling), spelling] = 2
                stock.counted[lemma] += row.occurrences
                if word != lemma or analyses:
                    stock.forms.append((word, lemma, analyses))

    def _resolve(self, tags: tuple[str, ...]) -> tuple[list[str] | None, tuple[Analysis, ...]]:
        """The parts of speech that tags stand for, or None if they are unknown, and the analyses
        that they pick out among those.
        """
        xpos = {analysis[1] for analysis in self._analyses}.intersection(tags) - set(self.stocks)
        upos = {name for tag in tags if tag not in xpos and (name := upos_of(tag))}
        features = {feature for tag in tags if "=" in tag for feature in tag.split("|")}
        if "_" in self.stocks:
            upos = set()
        matches = tuple(
            analysis
            for analysis in (self._analyses if xpos or features else ())
            if analysis[0] in (upos or self.stocks)
            and (not xpos or analysis[1] in xpos)
            and features.issubset(analysis[2].split("|"))
        )
        parts = upos or {analysis[0] for analysis in matches}
        return (sorted(parts.intersection(self.stocks)) if parts else None), matches


def _only_endings(lemmas: Collection[str]) -> set[str]:
    """The endings of a part of speech's lemmas, if a new one will hardly have another. Else none.

    Russian verbs end in a few ways, so an untagged list need not be conjugated whole.
    """
    counts = Counter(lemma[-ENDING:] for lemma in lemmas)
    seen_once = sum(count == 1 for count in counts.values())
    return set(counts) if seen_once + 1 < NEW_ENDINGS * len(lemmas) else set()
