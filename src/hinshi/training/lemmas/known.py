"""How sure it is that each lemma exists: a bonus to the log probability of its candidates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import islice, product
from math import exp, inf, log

from hinshi import _native
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.dictionary import Dictionary, Lemma, count_lemmas
from hinshi.training.lemmas.treebank import WELL_ATTESTED, Attested, Word

LISTED = 6.0  # by a dictionary or a treebank
UNLISTED = 4.5  # by a treebank, though a full dictionary lacks it
USED = 4.0  # as a word of the text, with the tags of an uninflected form
WORD = 3.5  # in a list of words without tags, and another word may be its form
INFERRED = 2.0  # from several forms that may be its own
NOT_IN_FULL_DICTIONARY = 0.5  # multiplies the last three
PER_LOG_USE = 0.55  # of an uninflected word, where the dictionary is a list of bare lemmas
PER_LOG_COUNT = 0.35

SEARCHED_CLASSES = ("NOUN", "VERB", "ADJ", "_")
MAX_SEARCHED_WORDS = 100_000  # of the list
MAX_SEARCHED_CLASSES = 4  # of each part of speech
MIN_USES_OF_NEW_WORD = 8
MAX_LEMMAS = 105_000  # at 5 bytes each
MIN_LOG_PROBABILITY = -2.5  # for a word to be evidence of a candidate
# A word that is mostly tagged as inflected is no lemma, whatever the tagger says now and then.
MIN_UNINFLECTED_FRACTION = 0.3

# How often each word occurs in tagged text, in each context.
Text = Mapping[tuple[str, int], int]


def listed_bonuses(dictionary: Dictionary, attested: Attested) -> dict[Lemma, float]:
    bonuses = dict.fromkeys(dictionary.frequencies, LISTED)
    for (lemma, upos), count in count_lemmas(attested).items():
        if upos not in dictionary.covered:
            bonuses.setdefault((lemma, upos), LISTED)
        else:  # One typo must not make "spel" a rival of "spell".
            bonuses.setdefault((lemma, upos), UNLISTED if count >= WELL_ATTESTED else USED)
    return bonuses


class KnownLemmas:
    """Adds what text without lemmas shows, as seen through a first guesser."""

    def __init__(
        self,
        dictionary: Dictionary,
        attested: Attested,
        word_list: Collection[str],
        classes: Classes,
        guesser: _native.LemmaGuesser,
    ) -> None:
        self._dictionary = dictionary
        self._attested = attested
        self._word_list = word_list
        self._classes = classes
        self._guesser = guesser
        self._evidence = listed_bonuses(dictionary, attested)
        self.counts: dict[Lemma, float] = defaultdict(float, dictionary.frequencies)
        self._forms: dict[Lemma, set[str]] = defaultdict(set)
        # For each lemma and context, the count of its commonest form there.
        # It is infinite for a form that is sure.
        self.top_counts: dict[tuple[str, int], float] = {}

    def add_text(self, text: Text) -> None:
        dictionary = self._dictionary
        uninflected: Counter[Word] = Counter()
        totals: Counter[Word] = Counter()
        for (word, context), count in text.items():
            upos = self._classes.upos[context]
            totals[word, upos] += count
            sure = {lemma for _, lemma in self._attested.get((word, upos), ())}
            if not sure and dictionary.analyses_form(word, upos):
                sure = set(dictionary.lemmas_of(word, upos))
            if len(sure) == 1:
                [lemma] = sure
                self._count(lemma, context, count)
                self.top_counts[lemma, context] = inf
            elif not sure and self._add_guesses(word, context, count):
                uninflected[word, upos] += count

        for key, forms in self._forms.items():
            if len(forms) > 1:
                self._evidence.setdefault(key, INFERRED)
        for key, count in uninflected.items():
            if count >= MIN_UNINFLECTED_FRACTION * totals[key]:
                is_confirmed = count > 1 or len(self._forms.get(key, ())) > 1
                bonus = USED if is_confirmed else INFERRED
                # A list of bare lemmas lacks newer words. A misspelling is used less often.
                if key[1] in dictionary.bare_lemmas and count >= MIN_USES_OF_NEW_WORD:
                    bonus += PER_LOG_USE * log(count)
                if not dictionary.lists(*key):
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
            if lemma != word and lemma in self._word_list:
                self._evidence.setdefault((lemma, self._classes.upos[context]), WORD)
            if probability > exp(MIN_LOG_PROBABILITY):
                self._count(lemma, context, probability * count)
                self._forms[lemma, self._classes.upos[context]].add(word)
                is_lemma |= lemma == word and probability > 0.5
        return is_lemma

    def search_word_list(self, contexts: Collection[int]) -> list[tuple[str, int]]:
        """Where there is no silver text, each listed word is tried in the commonest classes.

        Gives the words that may be forms of two others.
        """
        by_upos = defaultdict(list)
        for context in self._classes.representative:
            if context in contexts and self._classes.upos[context] in SEARCHED_CLASSES:
                by_upos[self._classes.upos[context]].append(context)
        contested = []
        for upos, own in by_upos.items():
            words = islice(self._word_list, MAX_SEARCHED_WORDS)
            for word, context in product(words, own[:MAX_SEARCHED_CLASSES]):
                guesses = self._guesser.guesses(word, self._classes.representative[context])
                lemmas = {
                    lemma: None
                    for lemma, log_probability, _ in guesses
                    if lemma != word and log_probability > MIN_LOG_PROBABILITY
                    if lemma in self._word_list
                }
                for lemma in lemmas:
                    self._evidence.setdefault((lemma, upos), USED)
                    if len(lemmas) == 1:
                        self.top_counts[lemma, context] = inf
                if len(lemmas) > 1:
                    contested.append((word, context))
        return contested

    def exists(self, lemma: str, upos: str) -> bool:
        return self._level(lemma, upos) >= USED

    def _level(self, lemma: str, upos: str) -> float:
        level = self._evidence.get((lemma, upos), 0)
        is_doubtful = upos in self._dictionary.covered and level < UNLISTED
        return NOT_IN_FULL_DICTIONARY * level if is_doubtful else level

    def bonus(self, lemma: str, upos: str) -> float:
        level = self._level(lemma, upos)
        # An unlisted word's count would be mostly its own guesses, and favour "ty" for "ties".
        is_new = upos in self._dictionary.bare_lemmas and not self._dictionary.lists(lemma, upos)
        if not level or is_new:
            return level
        return level + PER_LOG_COUNT * log(1 + self.counts.get((lemma, upos), 0))

    def bonuses(self, inflecting: Collection[str]) -> dict[Lemma, float]:
        """Those that a model has room for. `inflecting` are the parts of speech that need any."""
        useful = [
            (lemma, upos)
            for (lemma, upos), evidence in self._evidence.items()
            if upos in inflecting or (evidence >= LISTED and lemma.isalpha())
            if lemma.isalpha() or not any(map(str.isdigit, lemma))
        ]
        bonuses = {key: self.bonus(*key) for key in useful}
        # A lemma that the text uses is more likely to be needed than one that is only listed.
        by_need = sorted(
            useful, key=lambda key: -bonuses[key] - 3 * min(self.counts.get(key, 0), 1)
        )
        return {key: bonuses[key] for key in by_need[:MAX_LEMMAS]}
