"""How sure it is that each lemma exists: a bonus to the log probability of its candidates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from math import exp, log

from hinshi import _native
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.dictionary import Dictionary, Lemma, count_lemmas
from hinshi.training.lemmas.treebank import Attested, Word

LISTED = 6.0  # by a dictionary or a treebank
UNLISTED = 4.0  # by a treebank, though a full dictionary lacks it
USED = 4.0  # as a word of the text, with the tags of an uninflected form
INFERRED = 2.0  # from several forms that may be its own
PER_LOG_COUNT = 0.35

MAX_LEMMAS = 90_000  # at 5 bytes each
MIN_LOG_PROBABILITY = -2.5  # for a word to be evidence of a candidate
# A word that is mostly tagged as inflected is no lemma, whatever the tagger says now and then.
MIN_UNINFLECTED_FRACTION = 0.3

# How often each word occurs in tagged text, in each context.
Text = Mapping[tuple[str, int], int]


def listed_bonuses(dictionary: Dictionary, attested: Attested) -> dict[Lemma, float]:
    bonuses = dict.fromkeys(dictionary.frequencies, LISTED)
    for lemma, upos in count_lemmas(attested):
        bonuses.setdefault((lemma, upos), UNLISTED if upos in dictionary.covered else LISTED)
    return bonuses


class KnownLemmas:
    """Adds what text without lemmas shows, as seen through a first guesser."""

    def __init__(
        self,
        dictionary: Dictionary,
        attested: Attested,
        text: Text,
        classes: Classes,
        guesser: _native.LemmaGuesser,
    ) -> None:
        self._classes = classes
        self._guesser = guesser
        self._evidence = listed_bonuses(dictionary, attested)
        self.counts: dict[Lemma, float] = defaultdict(float, dictionary.frequencies)
        self._forms: dict[Lemma, set[str]] = defaultdict(set)
        # For each lemma and context, the count of its commonest form there.
        self.top_counts: dict[tuple[str, int], float] = {}
        uninflected: Counter[Word] = Counter()
        totals: Counter[Word] = Counter()
        for (word, context), count in text.items():
            upos = classes.upos[context]
            totals[word, upos] += count
            sure = {lemma for _, lemma in attested.get((word, upos), ())}
            if not sure and dictionary.analyses_form(word, upos):
                sure = set(dictionary.lemmas_of(word, upos))
            if len(sure) == 1:
                self._count(sure.pop(), context, count)
            elif not sure and self._add_guesses(word, context, count):
                uninflected[word, upos] += count

        for key, forms in self._forms.items():
            if len(forms) > 1:
                self._evidence.setdefault(key, INFERRED)
        for key, count in uninflected.items():
            if count >= MIN_UNINFLECTED_FRACTION * totals[key]:
                is_confirmed = count > 1 or len(self._forms.get(key, ())) > 1
                bonus = USED if is_confirmed else INFERRED
                self._evidence[key] = max(self._evidence.get(key, 0), bonus)

    def _count(self, lemma: str, context: int, count: float) -> None:
        self.counts[lemma, self._classes.upos[context]] += count
        self.top_counts[lemma, context] = max(self.top_counts.get((lemma, context), 0), count)

    def _add_guesses(self, word: str, context: int, count: int) -> bool:
        """Shares the word's count among its candidates. Says if it is probably its own lemma."""
        guesses = self._guesser.guesses(word, self._classes.representative[context])
        weights = [exp(log_probability + bonus) for _, log_probability, bonus in guesses]
        total = sum(weights)
        is_lemma = False
        for (lemma, _, _), weight in zip(guesses, weights, strict=True):
            probability = weight / total
            if probability > exp(MIN_LOG_PROBABILITY):
                self._count(lemma, context, probability * count)
                self._forms[lemma, self._classes.upos[context]].add(word)
                is_lemma |= lemma == word and probability > 0.5
        return is_lemma

    def add_word_list(self, words: Collection[str], contexts: Collection[int]) -> None:
        """Without tags, a word is taken for a lemma if another word may be a form of it."""
        for context in contexts:
            analysis = self._classes.representative[context]
            upos = self._classes.upos[context]
            for word in words:
                for lemma, log_probability, _ in self._guesser.guesses(word, analysis):
                    if lemma != word and log_probability > MIN_LOG_PROBABILITY and lemma in words:
                        self._evidence.setdefault((lemma, upos), INFERRED)

    def bonus(self, lemma: str, upos: str) -> float:
        evidence = self._evidence.get((lemma, upos), 0)
        return evidence and evidence + PER_LOG_COUNT * log(1 + self.counts.get((lemma, upos), 0))

    def bonuses(self, inflecting: Collection[str]) -> dict[Lemma, float]:
        """Those that a model has room for. `inflecting` are the parts of speech that need any."""
        useful = [
            (lemma, upos)
            for (lemma, upos), evidence in self._evidence.items()
            if upos in inflecting or evidence == LISTED
        ]
        bonuses = {key: self.bonus(*key) for key in useful}
        # A lemma that the text uses is more likely to be needed than one that is only listed.
        by_need = sorted(
            useful, key=lambda key: -bonuses[key] - 3 * min(self.counts.get(key, 0), 1)
        )
        return {key: bonuses[key] for key in by_need[:MAX_LEMMAS]}
