"""The readings: the lemma of each word in each context, from all sources."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log

from hinshi import _native
from hinshi.training.lemmas.analyses import NAMES
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.dictionary import ENDING, OPEN_CLASSES
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.examples import inflecting_contexts
from hinshi.training.lemmas.known import MIN_LOG_PROBABILITY, PER_LOG_COUNT, KnownLemmas, Text
from hinshi.training.lemmas.siblings import Siblings
from hinshi.training.lemmas.treebank import WELL_ATTESTED, Attested, lemma_counts

# These are added to the logarithm of a lemma's probability.
OTHER_FEATURES = -4.0  # The dictionary has the form under this lemma, but with other features.
ATTESTED = 1.0  # The treebank gives the word this lemma in another class.
SECOND_FORM = -2.5  # The lemma has a commoner form in the class: "sited" is not of "sit".

COMMONER = 5  # times as common
MAX_CLASSES_TRIED = 8  # for a listed form without features
MIN_FRACTION = 0.005  # of a class's words that are taken to inflect, or not to

Readings = dict[tuple[str, int], str]  # from a word and a context to a lemma


class Ranker:
    """Chooses among a dictionary's or a treebank's lemmas, or else among the guesser's."""

    def __init__(
        self,
        evidence: Evidence,
        text: Text,
        classes: Classes,
        known: KnownLemmas,
        guesser: _native.LemmaGuesser,
        fractions: Sequence[float],
    ) -> None:
        self._analyses = evidence.analyses
        self._attested = evidence.attested
        self._taught = evidence.taught
        self._dictionary = evidence.dictionary
        self._text = text
        self._classes = classes
        self._known = known
        self._guesser = guesser
        self._fractions = fractions
        self._inflecting = inflecting_contexts(fractions, classes)

    def readings(self, others: Iterable[tuple[str, int]]) -> Readings:
        """Words whose lemma stays a mere guess are left out, for the guesser to settle."""
        by_count = sorted(self._text, key=lambda key: -self._text[key])
        readings = {}
        unsure = []
        for word, context in dict.fromkeys([*by_count, *self._wanted(), *others]):
            lemma = self.choose(word, context)
            upos = self._classes.upos[context]
            if self._known.exists(lemma, upos) or (word, upos) in self._attested:
                readings[word, context] = lemma
            elif context in self._inflecting and not self._is_likely_new(lemma, upos):
                unsure.append((word, context))
        siblings = Siblings(readings, self._classes.upos)
        for word, context in unsure:
            if shared := siblings.lemma_of(word, context):
                readings[word, context] = shared
        return readings

    def _is_likely_new(self, lemma: str, upos: str) -> bool:
        """A word that a full dictionary lacks, such as "googled", needs no sibling."""
        return upos in self._dictionary.covered and self._known.bonus(lemma, upos) > 0

    def _wanted(self) -> Iterator[tuple[str, int]]:
        """The words of the treebank and the dictionary, each in the classes that it may have."""
        classes = self._classes
        contexts_of = defaultdict(set)
        for context in classes.representative:
            contexts_of[classes.upos[context]].add(context)
        for (word, _), seen in self._attested.items():
            for analysis, _ in seen:
                if analysis is not None:
                    yield word, classes.of_analysis[analysis]
        for (word, upos), entries in self._dictionary.entries.items():
            for entry in entries:
                contexts = classes.contexts(entry.matches)
                # A form without features may be in any class. If there are many, its group's
                # entry must do.
                if not contexts and entry.lemma != word:
                    contexts = contexts_of[upos]
                    if len(self._dictionary.lemmas_of(word, upos)) == 1:
                        contexts = contexts & self._inflecting
                        if len(contexts) > MAX_CLASSES_TRIED and self._analyses.shares_words(upos):
                            continue
                for context in sorted(contexts):
                    yield word, context

    def sure_lemmas(self, word: str, upos: str) -> list[str]:
        """Those that a source gives the word, if any does more than list it as a bare lemma."""
        attested = lemma_counts(self._attested.get((word, upos), Counter()))
        if attested and upos not in OPEN_CLASSES:
            return list(attested)
        if attested or self._dictionary.analyses_form(word, upos):
            return list(dict.fromkeys([*attested, *self._dictionary.lemmas_of(word, upos)]))
        return []

    def choose(self, word: str, context: int) -> str:
        upos = self._classes.upos[context]
        if attested := self._attested_lemma(word, context):
            return attested
        lemmas = self.sure_lemmas(word, upos)
        if lemmas and (regular := self._regular_rival(word, context)) and regular not in lemmas:
            lemmas.append(regular)
        if len(lemmas) == 1:
            return lemmas[0]
        if lemmas:
            return max(lemmas, key=lambda lemma: self._score(word, context, lemma))
        guess = self._best_guess(word, context)
        if upos in self._dictionary.bare_lemmas:
            is_real = self._known.exists(guess, upos)
        else:
            is_real = self._dictionary.lists(guess, upos)
        if self._dictionary.lists(word, upos) and not is_real:
            return word
        return guess

    def _attested_lemma(self, word: str, context: int) -> str | None:
        """What follows from the word's occurrences in this class, if anything does."""
        upos = self._classes.upos[context]
        seen = self._attested.get((word, upos), Counter())
        is_doubtful = bool(seen) and self._is_doubtful(word, context)
        if is_doubtful and (listed := self._listed_guess(word, context)):
            return listed
        here: Counter[str] = Counter()
        for (analysis, lemma), count in seen.items():
            if analysis is not None and self._classes.of_analysis[analysis] == context:
                here[lemma] += count
        # Where few names inflect, one occurrence of a stemmed name is a slip.
        is_plain_name = upos == NAMES and context not in self._inflecting
        if is_plain_name and here.total() < 2 and not self._dictionary.analyses_form(word, upos):
            return word
        totals = lemma_counts(seen)
        # A lemma that does not seem to exist yields to one that does.
        trusted = [each for each in totals if self._known.exists(each, upos)] or list(totals)
        if not any(here[each] for each in trusted):
            return None
        return max(trusted, key=lambda each: (here[each], totals[each]))

    def _regular_rival(self, word: str, context: int) -> str | None:
        """A list of bare lemmas has only irregular forms, and one may be a regular form too."""
        upos = self._classes.upos[context]
        if upos not in self._dictionary.bare_lemmas or (word, upos) in self._attested:
            return None
        if any(entry.matches.analyses for entry in self._dictionary.entries.get((word, upos), ())):
            return None
        regular = self._listed_guess(word, context)
        return regular if regular and word.startswith(regular[:-1]) else None

    def _is_doubtful(self, word: str, context: int) -> bool:
        """Whether an attested lemma is rare, and either irregular or not in a full dictionary."""
        upos = self._classes.upos[context]
        lemmas = lemma_counts(self._attested[word, upos])
        is_rare = lemmas.total() < WELL_ATTESTED or (word, upos) in self._taught
        if not is_rare or upos not in OPEN_CLASSES or self._dictionary.analyses_form(word, upos):
            return False
        is_listed = any(self._dictionary.lists(lemma, upos) for lemma in lemmas)
        if upos in self._dictionary.covered and not is_listed:
            return True
        regular = {word, *(lemma for lemma, _, _ in self._guesses(word, context))}
        return regular.isdisjoint(lemmas)

    def _guesses(self, word: str, context: int) -> list[tuple[str, float, float]]:
        classes = self._classes
        analysis = classes.representative.get(context, classes.commonest[classes.upos[context]])
        return self._guesser.guesses(word, analysis)

    def _best_guess(self, word: str, context: int) -> str:
        upos = self._classes.upos[context]
        guesses = self._guesses(word, context)
        scores = [(log_probability + bonus, lemma) for lemma, log_probability, bonus in guesses]
        _, best = max(scores, default=(0, word))
        if upos in self._dictionary.bare_lemmas and not self._dictionary.lists(best, upos):
            # Text has stray words such as "ow", which must not take the forms of a listed "owe".
            longer = [each for each in scores if each[1] != word and each[1][:-1] == best]
            listed = [each for each in longer if self._dictionary.lists(each[1], upos)]
            _, best = max(listed, default=(0, best))
        existing = [(score, lemma) for score, lemma in scores if self._known.exists(lemma, upos)]
        if upos in self._dictionary.bare_lemmas and self._dictionary.lists(best, upos):
            existing = [each for each in existing if self._dictionary.lists(each[1], upos)]
        # With a full dictionary, any form of one of its lemmas is likelier than a new word.
        prefers_listed = upos in self._dictionary.covered and context in self._inflecting
        is_listed_form = prefers_listed and any(lemma != word for _, lemma in existing)
        if not self._known.exists(best, upos) and not is_listed_form:
            return best
        return max(
            (score + (SECOND_FORM if self._has_other_form(lemma, word, context) else 0), lemma)
            for score, lemma in existing
        )[1]

    def _has_other_form(self, lemma: str, word: str, context: int) -> bool:
        if lemma == word:
            return False
        is_listed = (lemma, self._classes.upos[context], word[-ENDING:]) in self._dictionary.endings
        top_count = self._known.top_counts.get((lemma, context), 0)
        return is_listed or top_count > COMMONER * self._text.get((word, context), 1)

    def _listed_guess(self, word: str, context: int) -> str | None:
        """A dictionary's lemma of which the word is a likely form."""
        upos = self._classes.upos[context]
        listed = [
            (log_probability + bonus, lemma)
            for lemma, log_probability, bonus in self._guesses(word, context)
            if log_probability > MIN_LOG_PROBABILITY and self._dictionary.lists(lemma, upos)
        ]
        return max(listed)[1] if listed else None

    def _score(self, word: str, context: int, lemma: str) -> float:
        upos = self._classes.upos[context]
        entries = [e for e in self._dictionary.entries.get((word, upos), ()) if e.lemma == lemma]
        listed = [self._classes.contexts(entry.matches) for entry in entries]
        if any(context in contexts for contexts in listed):
            score = 0.0
        elif listed and all(listed):
            score = OTHER_FEATURES
        else:
            inflected = self._fractions[context]
            score = log(max(1 - inflected if lemma == word else inflected, MIN_FRACTION))
        seen = lemma_counts(self._attested.get((word, upos), Counter()))
        if seen[lemma]:
            score += ATTESTED * seen[lemma] / max(seen.values())
        # The dictionary's own counts are of the lemma, where the text's are partly guesses.
        listed_count = self._dictionary.frequencies.get((lemma, upos), 0)
        return score + self._known.bonus(lemma, upos) + PER_LOG_COUNT * log(1 + listed_count)

    def corrections(self, misspelt: Attested) -> Readings:
        """A misspelling keeps the treebank's correction only if it is known to be no word."""
        attested = self._attested
        covered = self._dictionary.covered
        words = {word for word, _ in attested} | {word for word, _ in self._dictionary.entries}
        without_apostrophes = {
            (word.replace("'", ""), upos, lemma)
            for (word, upos), seen in attested.items()
            for _, lemma in seen
        }
        readings = {}
        for (word, upos), seen in misspelt.items():
            ((analysis, lemma), _), *_ = seen.most_common()
            rival = attested.get((word, upos), Counter())
            if analysis is None or rival.total() >= seen.total():
                continue
            context = self._classes.of_analysis[analysis]
            # A treebank lists the function words itself, but not the names.
            can_tell = upos in covered or (upos != NAMES and covered >= {"NOUN", "VERB", "ADJ"})
            is_form = self._dictionary.lists(word, upos) or self._listed_guess(word, context)
            is_no_word = can_tell and word not in words and not is_form
            # A common slip, such as "to" for "too", is no word of this part of speech.
            is_complete = upos in covered or upos not in ("NOUN", "VERB", "ADJ", "ADV", "_")
            is_habit = is_complete and not rival and not is_form and seen.total() >= WELL_ATTESTED
            if is_no_word or is_habit or (word, upos, lemma) in without_apostrophes:
                for each, _ in seen:
                    if each is not None:
                        readings[word, self._classes.of_analysis[each]] = lemma
        return readings
