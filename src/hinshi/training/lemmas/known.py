"""Estimate which lemmas exist. Each gets a bonus, which is added to its log probability."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import islice, product
from math import exp, inf, log

from hinshi import _native
from hinshi.training.lemmas.analyses import NO_TAG
from hinshi.training.lemmas.contexts import Contexts, WordInContext
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.treebank import (
    MIN_CONVENTION_COUNT,
    Attested,
    LemmaKey,
    WordKey,
    count_all_lemmas,
)

# The base bonus of a lemma, from the strongest evidence to the weakest.
LISTED_BONUS = 6.0  # A dictionary has it, or the treebank does where no dictionary is full.
UNLISTED_BONUS = 4.5  # The treebank has it several times, but a full dictionary lacks it.
USED_BONUS = 4.0  # The text has it as an uninflected word. From here up, a lemma "exists".
WORD_LIST_BONUS = 3.5  # The word list has it, and a word of the text may be its form.
INFERRED_BONUS = 2.0  # Several words of the text may be its forms.
# The last three are multiplied by this if a full dictionary lacks the lemma.
UNLISTED_FACTOR = 0.5
# A frequent lemma gains this much for each unit of its log count.
BONUS_PER_LOG_COUNT = 0.35
# A list of bare lemmas lacks newer words. An unlisted word that the text uses this often is taken
# for one, and not for a misspelling, and gains with its log count.
MIN_NEW_WORD_USES = 8
NEW_WORD_BONUS_PER_LOG_COUNT = 0.55

# A less likely candidate gets no support from a word.
MIN_LOG_PROBABILITY = -2.5
# A word is taken to be its own lemma if the guesser gives that more than this probability...
MIN_OWN_LEMMA_PROBABILITY = 0.5
# ...in this fraction of its uses. Any fewer may be the tagger's errors.
MIN_UNINFLECTED_FRACTION = 0.3

# The search of a word list is slow, so it is limited to the commonest words and classes.
SEARCHED_PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", NO_TAG)
MAX_SEARCHED_WORDS = 100_000
MAX_SEARCHED_CLASSES = 4  # of each part of speech

MAX_STORED_LEMMAS = 105_000  # at 5 bytes each
# When there is no room for all, a lemma that is in use ranks as if its bonus were this much higher.
IN_USE_PRIORITY = 3


def listed_bonuses(dictionary: Dictionary, attested: Attested) -> dict[LemmaKey, float]:
    """Return the base bonus of each lemma that is listed or attested."""
    bonuses = dict.fromkeys(dictionary.frequencies, LISTED_BONUS)
    for (lemma, upos), count in count_all_lemmas(attested).items():
        if upos not in dictionary.covered:
            bonus = LISTED_BONUS
        elif count >= MIN_CONVENTION_COUNT:
            bonus = UNLISTED_BONUS
        else:
            bonus = USED_BONUS  # One typo must not make "spel" a rival of "spell".
        bonuses.setdefault((lemma, upos), bonus)
    return bonuses


class KnownLemmas:
    """The listed and attested lemmas, and those that a guesser finds in text without lemmas."""

    def __init__(
        self,
        evidence: Evidence,
        word_list: Collection[str],
        contexts: Contexts,
        guesser: _native.LemmaGuesser,
    ) -> None:
        self._dictionary = evidence.dictionary
        self._attested = evidence.attested
        self._word_list = word_list
        self._contexts = contexts
        self._guesser = guesser
        self._base_bonuses = listed_bonuses(evidence.dictionary, evidence.attested)
        self._counts = dict(evidence.dictionary.frequencies)
        self._guessed_forms: dict[LemmaKey, set[str]] = defaultdict(set)
        self._max_form_counts: dict[tuple[str, int], float] = {}

    def exists(self, lemma: str, upos: str) -> bool:
        return self._base_bonus(lemma, upos) >= USED_BONUS

    def bonus(self, lemma: str, upos: str) -> float:
        """Return a lemma's bonus, which is 0 if nothing suggests that it exists."""
        base = self._base_bonus(lemma, upos)
        if base == 0:
            return base
        if upos in self._dictionary.bare_lemmas and not self._dictionary.has_lemma(lemma, upos):
            return base  # Its count comes mostly from guesses, and would favour "ty" for "ties".
        return base + BONUS_PER_LOG_COUNT * log(1 + self._counts.get((lemma, upos), 0))

    def _base_bonus(self, lemma: str, upos: str) -> float:
        bonus = self._base_bonuses.get((lemma, upos), 0)
        if upos in self._dictionary.covered and bonus < UNLISTED_BONUS:
            return UNLISTED_FACTOR * bonus
        return bonus

    def max_form_count(self, lemma: str, context: int) -> float:
        """Return the count of a lemma's commonest form in a context: infinity if one is certain."""
        return self._max_form_counts.get((lemma, context), 0)

    def add_tagged_words(self, word_counts: Mapping[WordInContext, int]) -> None:
        """Count the lemmas of tagged text, and add those that its unknown words suggest."""
        totals: Counter[WordKey] = Counter()
        uninflected: Counter[WordKey] = Counter()
        for (word, context), count in word_counts.items():
            upos = self._contexts.upos[context]
            totals[word, upos] += count
            given = self._given_lemmas(word, upos)
            if len(given) == 1:
                [lemma] = given
                self._add_count(lemma, context, count)
                self._max_form_counts[lemma, context] = inf
            elif not given:
                own_probability = self._add_guesses(word, context, count)
                if own_probability > MIN_OWN_LEMMA_PROBABILITY:
                    uninflected[word, upos] += count

        for key, forms in self._guessed_forms.items():
            if len(forms) > 1:
                self._base_bonuses.setdefault(key, INFERRED_BONUS)
        for (word, upos), count in uninflected.items():
            is_lemma = count >= MIN_UNINFLECTED_FRACTION * totals[word, upos]
            if is_lemma and not self._dictionary.has_lemma(word, upos):
                self._add_uninflected_word(word, upos, count)

    def _given_lemmas(self, word: str, upos: str) -> set[str]:
        if (word, upos) in self._attested:
            return {lemma for _, lemma in self._attested[word, upos]}
        if self._dictionary.has_form(word, upos):
            return set(self._dictionary.lemmas_of(word, upos))
        return set()

    def _add_count(self, lemma: str, context: int, count: float) -> None:
        key = (lemma, self._contexts.upos[context])
        self._counts[key] = self._counts.get(key, 0) + count
        self._max_form_counts[lemma, context] = max(self.max_form_count(lemma, context), count)

    def _add_guesses(self, word: str, context: int, count: int) -> float:
        """Divide a word's count among its candidates. Return how likely it is its own lemma."""
        upos = self._contexts.upos[context]
        guesses = self._guesser.guesses(word, self._contexts.representative[context])
        weights = [exp(log_probability + bonus) for _, log_probability, bonus in guesses]
        total = sum(weights)
        own_probability = 0.0
        for (lemma, _, _), weight in zip(guesses, weights, strict=True):
            probability = weight / total
            if lemma == word:
                own_probability = max(own_probability, probability)
            elif lemma in self._word_list:
                self._base_bonuses.setdefault((lemma, upos), WORD_LIST_BONUS)
            if probability > exp(MIN_LOG_PROBABILITY):
                self._add_count(lemma, context, probability * count)
                self._guessed_forms[lemma, upos].add(word)
        return own_probability

    def _add_uninflected_word(self, word: str, upos: str, count: int) -> None:
        key = (word, upos)
        is_confirmed = count > 1 or len(self._guessed_forms.get(key, ())) > 1
        bonus = USED_BONUS if is_confirmed else INFERRED_BONUS
        if upos in self._dictionary.bare_lemmas and count >= MIN_NEW_WORD_USES:
            bonus += NEW_WORD_BONUS_PER_LOG_COUNT * log(count)
        self._base_bonuses[key] = max(self._base_bonuses.get(key, 0), bonus)

    def search_word_list(self, inflecting: Collection[int]) -> list[WordInContext]:
        """Add each word of the word list of which another may be a form.

        This stands in for silver text. The words have no tags, so each is tried in several classes.
        It returns the words that may be forms of more than one other.
        """
        contexts_by_upos = defaultdict(list)
        for context in self._contexts.representative:
            upos = self._contexts.upos[context]
            if context in inflecting and upos in SEARCHED_PARTS_OF_SPEECH:
                contexts_by_upos[upos].append(context)

        contested = []
        for upos, contexts in contexts_by_upos.items():
            words = islice(self._word_list, MAX_SEARCHED_WORDS)
            for word, context in product(words, contexts[:MAX_SEARCHED_CLASSES]):
                lemmas = self._guesses_in_word_list(word, context)
                for lemma in lemmas:
                    self._base_bonuses.setdefault((lemma, upos), USED_BONUS)
                if len(lemmas) == 1:
                    self._max_form_counts[lemmas[0], context] = inf
                elif len(lemmas) > 1:
                    contested.append((word, context))
        return contested

    def _guesses_in_word_list(self, word: str, context: int) -> list[str]:
        guesses = self._guesser.guesses(word, self._contexts.representative[context])
        lemmas = []
        for lemma, log_probability, _ in guesses:
            is_likely = log_probability > MIN_LOG_PROBABILITY
            if is_likely and lemma != word and lemma in self._word_list and lemma not in lemmas:
                lemmas.append(lemma)
        return lemmas

    def bonuses_to_store(self, inflecting_upos: Collection[str]) -> dict[LemmaKey, float]:
        """Return the bonuses of the most useful lemmas that a model has room for."""
        bonuses = {}
        for (lemma, upos), base in self._base_bonuses.items():
            # In a part of speech that does not inflect, a listed lemma still gives its capitals.
            is_useful = upos in inflecting_upos or (base >= LISTED_BONUS and lemma.isalpha())
            if is_useful and not any(map(str.isdigit, lemma)):
                bonuses[lemma, upos] = self.bonus(lemma, upos)

        def priority(key: LemmaKey) -> float:
            return bonuses[key] + IN_USE_PRIORITY * min(self._counts.get(key, 0), 1)

        kept = sorted(bonuses, key=priority, reverse=True)[:MAX_STORED_LEMMAS]
        return {key: bonuses[key] for key in kept}
