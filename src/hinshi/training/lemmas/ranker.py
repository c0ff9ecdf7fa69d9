"""Choose the lemma of one word in one context."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from hinshi import _native
from hinshi.training.lemmas.analyses import PROPN
from hinshi.training.lemmas.contexts import Contexts, WordInContext
from hinshi.training.lemmas.dictionary import OPEN_CLASSES
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.examples import InflectionRates
from hinshi.training.lemmas.known import BONUS_PER_LOG_COUNT, MIN_LOG_PROBABILITY, KnownLemmas
from hinshi.training.lemmas.treebank import MIN_CONVENTION_COUNT, lemma_counts

# A candidate's score is a log probability, to which these may be added.
# The dictionary has the word under this lemma, but only with other features.
OTHER_FEATURES_SCORE = -4.0
# The text gives the word this lemma, though in another context.
ATTESTED_SCORE = 1.0
# The lemma already has a form in this context: "sited" is not from "sit", which has "sat".
SECOND_FORM_SCORE = -2.5
# That other form must be listed, or be over this many times as frequent.
MIN_OTHER_FORM_RATIO = 5
# In any context, a word is inflected, or uninflected, with at least this probability.
MIN_INFLECTION_PROBABILITY = 0.005
# Where few names inflect, a single occurrence of a name with another lemma is taken for an error.
MIN_INFLECTED_NAME_COUNT = 2


class _Candidate(NamedTuple):
    """Candidates compare by their scores, and a tie goes to the alphabetically later lemma."""

    score: float
    lemma: str


@dataclass
class Ranker:
    """Chooses among the lemmas that the sources give a word, or else among the guesser's."""

    evidence: Evidence
    word_counts: Counter[WordInContext]  # in the treebank and the silver text
    contexts: Contexts
    rates: InflectionRates
    known: KnownLemmas
    guesser: _native.LemmaGuesser

    def choose(self, word: str, context: int) -> str:
        """Return a word's lemma: one attested in this context, one from a source, or a guess."""
        return (
            self._attested_lemma(word, context)
            or self._given_lemma(word, context)
            or self._guessed_lemma(word, context)
        )

    def given_lemmas(self, word: str, upos: str) -> list[str]:
        """Return the lemmas that the sources give a word, unless it is only a bare lemma."""
        dictionary = self.evidence.dictionary
        attested = self._attested_lemmas(word, upos)
        if attested and upos not in OPEN_CLASSES:
            return list(attested)
        if attested or dictionary.has_form(word, upos):
            return list(dict.fromkeys([*attested, *dictionary.lemmas_of(word, upos)]))
        return []

    def listed_guess(self, word: str, context: int) -> str | None:
        """Return the dictionary's lemma of which a word is most likely a regular form, if any."""
        upos = self.contexts.upos[context]
        candidates = []
        for lemma, log_probability, bonus in self._guesses(word, context):
            is_likely = log_probability > MIN_LOG_PROBABILITY
            if is_likely and self.evidence.dictionary.has_lemma(lemma, upos):
                candidates.append(_Candidate(log_probability + bonus, lemma))
        return max(candidates).lemma if candidates else None

    # The first choice: what the text says about the word in this context.

    def _attested_lemma(self, word: str, context: int) -> str | None:
        upos = self.contexts.upos[context]
        attestations = self.evidence.attested.get((word, upos), Counter())
        if attestations and self._is_doubtful(word, context):
            listed = self.listed_guess(word, context)
            if listed:
                return listed

        in_context: Counter[str] = Counter()
        for (analysis, lemma), count in attestations.items():
            if analysis is not None and self.contexts.of_analysis[analysis] == context:
                in_context[lemma] += count
        if upos == PROPN and context not in self.rates.inflecting:
            is_rare = in_context.total() < MIN_INFLECTED_NAME_COUNT
            if is_rare and not self.evidence.dictionary.has_form(word, upos):
                return word

        totals = lemma_counts(attestations)
        existing = [lemma for lemma in totals if self.known.exists(lemma, upos)]
        candidates = existing or list(totals)
        if not any(lemma in in_context for lemma in candidates):
            return None
        return max(candidates, key=lambda lemma: (in_context[lemma], totals[lemma]))

    def _is_doubtful(self, word: str, context: int) -> bool:
        """Return whether a word's lemmas are weakly attested, and irregular or unlisted."""
        dictionary = self.evidence.dictionary
        upos = self.contexts.upos[context]
        lemmas = self._attested_lemmas(word, upos)
        is_in_treebank = (word, upos) in self.evidence.treebank
        if is_in_treebank and lemmas.total() >= MIN_CONVENTION_COUNT:
            return False
        if upos not in OPEN_CLASSES or dictionary.has_form(word, upos):
            return False
        is_listed = any(dictionary.has_lemma(lemma, upos) for lemma in lemmas)
        if upos in dictionary.covered and not is_listed:
            return True
        regular = {lemma for lemma, _, _ in self._guesses(word, context)}
        return word not in lemmas and regular.isdisjoint(lemmas)

    # The second choice: the lemmas that the dictionary gives the word, or the text does elsewhere.

    def _given_lemma(self, word: str, context: int) -> str | None:
        lemmas = self.given_lemmas(word, self.contexts.upos[context])
        if not lemmas:
            return None
        rival = self._regular_rival(word, context)
        if rival and rival not in lemmas:
            lemmas.append(rival)
        if len(lemmas) == 1:
            return lemmas[0]
        return max(lemmas, key=lambda lemma: self._score(word, context, lemma))

    def _regular_rival(self, word: str, context: int) -> str | None:
        """Return a bare lemma of which a listed form may be a regular form.

        A list of bare lemmas has only irregular forms. It may say that "bases" is from "basis",
        but not that it is also from "base".
        """
        dictionary = self.evidence.dictionary
        upos = self.contexts.upos[context]
        if upos not in dictionary.bare_lemmas or (word, upos) in self.evidence.attested:
            return None
        if any(entry.matches.analyses for entry in dictionary.entries_of(word, upos)):
            return None
        lemma = self.listed_guess(word, context)
        return lemma if lemma and word.startswith(lemma[:-1]) else None

    def _score(self, word: str, context: int, lemma: str) -> float:
        upos = self.contexts.upos[context]
        score = self._context_score(word, context, lemma)
        attested = self._attested_lemmas(word, upos)
        if lemma in attested:
            score += ATTESTED_SCORE * attested[lemma] / max(attested.values())
        score += self.known.bonus(lemma, upos)
        # That bonus rests partly on guesses. The dictionary's count is surer, so it counts again.
        frequency = self.evidence.dictionary.frequencies.get((lemma, upos), 0)
        return score + BONUS_PER_LOG_COUNT * log(1 + frequency)

    def _context_score(self, word: str, context: int, lemma: str) -> float:
        """Return the log probability that this form of the lemma occurs in this context."""
        entries = self.evidence.dictionary.entries_of(word, self.contexts.upos[context])
        listed = [
            self.contexts.of_matches(entry.matches) for entry in entries if entry.lemma == lemma
        ]
        if any(context in contexts for contexts in listed):
            return 0.0
        if listed and all(listed):  # Each entry has features, and none has these.
            return OTHER_FEATURES_SCORE
        rate = self.rates.of_context[context]
        probability = 1 - rate if lemma == word else rate
        return log(max(probability, MIN_INFLECTION_PROBABILITY))

    # The last choice: the guesser's candidates.

    def _guessed_lemma(self, word: str, context: int) -> str:
        """Return the best guess. But a listed lemma stays as it is, unless that guess is known."""
        dictionary = self.evidence.dictionary
        upos = self.contexts.upos[context]
        guess = self._best_guess(word, context)
        if upos in dictionary.bare_lemmas:
            is_known = self.known.exists(guess, upos)
        else:
            is_known = dictionary.has_lemma(guess, upos)
        if dictionary.has_lemma(word, upos) and not is_known:
            return word
        return guess

    def _best_guess(self, word: str, context: int) -> str:
        """Return the guesser's best lemma, or an existing one that suits the word better."""
        dictionary = self.evidence.dictionary
        upos = self.contexts.upos[context]
        guesses = [
            _Candidate(log_probability + bonus, lemma)
            for lemma, log_probability, bonus in self._guesses(word, context)
        ]
        best = max(guesses).lemma if guesses else word
        existing = [guess for guess in guesses if self.known.exists(guess.lemma, upos)]
        if upos in dictionary.bare_lemmas:
            listed = [guess for guess in existing if dictionary.has_lemma(guess.lemma, upos)]
            # Text has stray words such as "ow", which must not take the forms of a listed "owe".
            longer = [guess for guess in listed if guess.lemma != word and guess.lemma[:-1] == best]
            if longer and not dictionary.has_lemma(best, upos):
                best = max(longer).lemma
            if dictionary.has_lemma(best, upos):
                existing = listed

        # With a full dictionary, any form of one of its lemmas is likelier than a new word.
        prefers_existing = upos in dictionary.covered and context in self.rates.inflecting
        may_be_form = prefers_existing and any(guess.lemma != word for guess in existing)
        if not may_be_form and not self.known.exists(best, upos):
            return best

        rescored = []
        for score, lemma in existing:
            if lemma != word and self._has_other_form(lemma, word, context):
                score += SECOND_FORM_SCORE
            rescored.append(_Candidate(score, lemma))
        return max(rescored).lemma

    def _has_other_form(self, lemma: str, word: str, context: int) -> bool:
        """Return whether a lemma has a better form than `word` in this context."""
        if self.evidence.dictionary.has_form_ending_like(word, lemma, self.contexts.upos[context]):
            return True
        count = self.word_counts.get((word, context), 1)
        return self.known.max_form_count(lemma, context) > MIN_OTHER_FORM_RATIO * count

    def _attested_lemmas(self, word: str, upos: str) -> Counter[str]:
        return lemma_counts(self.evidence.attested.get((word, upos)))

    def _guesses(self, word: str, context: int) -> list[tuple[str, float, float]]:
        """Return each candidate lemma, with its edits' log probability and its bonus."""
        analysis = self.contexts.representative.get(context)
        if analysis is None:  # This is a group, all of whose analyses are in classes.
            analysis = self.contexts.commonest_analysis[self.contexts.upos[context]]
        return self.guesser.guesses(word, analysis)
