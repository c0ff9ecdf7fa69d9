"""The readings: the lemma of each word in each context, from all sources."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from math import log

from hinshi import _native
from hinshi.training.lemmas.analyses import NAMES, Analyses, Matches
from hinshi.training.lemmas.classes import Classes, Example
from hinshi.training.lemmas.dictionary import ENDING, OPEN_CLASSES, Dictionary
from hinshi.training.lemmas.edits import NO_EDIT, Edit, find_edits
from hinshi.training.lemmas.known import MIN_LOG_PROBABILITY, PER_LOG_COUNT, KnownLemmas, Text
from hinshi.training.lemmas.siblings import Siblings
from hinshi.training.lemmas.treebank import WELL_ATTESTED, Attested, Word, lemma_counts

# These are added to the logarithm of a lemma's probability.
OTHER_FEATURES = -4.0  # The dictionary has the form under this lemma, but with other features.
ATTESTED = 1.0  # The treebank gives the word this lemma in another class.
SECOND_FORM = -2.5  # The lemma has a commoner form in the class: "sited" is not of "sit".
COMMONER = 5
MAX_REGULAR_ENDINGS = 5  # of each class
MAX_CLASSES_TRIED = 8
MIN_FRACTION = 0.005
# Typos and abbreviations stay well below this fraction of a class's words.
MIN_INFLECTED_FRACTION = 0.1

Readings = dict[tuple[str, int], str]  # from a word and a context to a lemma


def sure_examples(
    attested: Attested,
    taught: Container[Word],
    dictionary: Dictionary,
    text: Counter[tuple[str, int]],
    analyses: Analyses,
) -> list[Example]:
    """Words whose lemma needs no guess. `text` counts words with their analyses."""
    examples = []
    for (word, upos), seen in attested.items():
        totals = lemma_counts(seen)
        for analysis, lemma in seen:
            # One occurrence does not stand against many.
            if totals[lemma] * 10 >= max(totals.values()):
                matches = Matches(() if analysis is None else (analysis,), True)
                is_common = totals[lemma] >= WELL_ATTESTED and (word, upos) not in taught
                examples.append(Example(word, upos, matches, find_edits(word, lemma), is_common))
    for (word, upos), entries in dictionary.entries.items():
        for entry in entries:
            if entry.is_tagged or not attested:
                examples.append(Example(word, upos, entry.matches, find_edits(word, entry.lemma)))
    # The text shows the features of the words that come without them.
    for word, analysis in text:
        upos = analyses.upos[analysis]
        seen = attested.get((word, upos), Counter())
        entries = dictionary.entries.get((word, upos), [])
        has_features = any(each is not None for each, _ in seen)
        if has_features or any(entry.matches.is_exact for entry in entries):
            continue
        lemmas = list(lemma_counts(seen)) or dictionary.lemmas_of(word, upos)
        if len(lemmas) == 1 and (seen or lemmas != [word] or not attested):
            examples.append(
                Example(word, upos, Matches((analysis,), True), find_edits(word, lemmas[0]))
            )
    return examples


def inflected_fractions(examples: Sequence[Example], classes: Classes) -> list[float]:
    """For each context, the fraction of its words that differ from their lemmas."""
    totals = [0] * len(classes.upos)
    inflected = [0] * len(classes.upos)
    for example in examples:
        if example.matches.is_exact:
            for context in {*classes.contexts(example.matches), classes.group[example.upos]}:
                totals[context] += 1
                inflected[context] += example.edits != (NO_EDIT, NO_EDIT)
    return [count / max(total, 1) for count, total in zip(inflected, totals, strict=True)]


def inflecting_contexts(fractions: Sequence[float], classes: Classes) -> set[int]:
    return {each for each in classes.representative if fractions[each] >= MIN_INFLECTED_FRACTION}


def contested_forms(
    examples: Sequence[Example], dictionary: Dictionary, classes: Classes, inflecting: set[int]
) -> list[tuple[str, int]]:
    """The regular forms that two bare lemmas may both have, as "pin" and "pine" may "pined"."""
    endings: dict[int, Counter[Edit]] = defaultdict(Counter)
    for example in examples:
        if example.matches.is_exact:
            for context in classes.contexts(example.matches) & inflecting:
                endings[context][example.edits[1]] += 1
    contested = []
    for context, counts in endings.items():
        lemmas = dictionary.bare_lemmas.get(classes.upos[context], ())
        forms = Counter(
            lemma.removesuffix(added) + removed
            for (removed, added), count in counts.most_common(MAX_REGULAR_ENDINGS)
            if count > 1
            for lemma in lemmas
            if lemma.endswith(added)
        )
        contested += [(form, context) for form, count in forms.items() if count > 1]
    return contested


class Ranker:
    """Chooses among a dictionary's or a treebank's lemmas, or else among the guesser's."""

    def __init__(
        self,
        attested: Attested,
        taught: Container[Word],
        dictionary: Dictionary,
        text: Text,
        classes: Classes,
        known: KnownLemmas,
        guesser: _native.LemmaGuesser,
        fractions: Sequence[float],
    ) -> None:
        """`taught` are those of the attested words that only a teacher gave a lemma."""
        self._attested = attested
        self._dictionary = dictionary
        self._text = text
        self._classes = classes
        self._known = known
        self._guesser = guesser
        self._fractions = fractions
        self._inflecting = inflecting_contexts(fractions, classes)
        self._taught = taught

    def readings(self, analyses: Analyses, others: Iterable[tuple[str, int]]) -> Readings:
        """Words whose lemma stays a mere guess are left out, for the guesser to settle."""
        by_count = sorted(self._text, key=lambda key: -self._text[key])
        readings = {}
        unsure = []
        for word, context in dict.fromkeys([*by_count, *self._wanted(analyses), *others]):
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

    def _wanted(self, analyses: Analyses) -> Iterator[tuple[str, int]]:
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
                        if len(contexts) > MAX_CLASSES_TRIED and analyses.shares_words(upos):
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
        seen = self._attested.get((word, upos), Counter())
        if (
            seen
            and self._is_doubtful(word, context)
            and (listed := self._listed_guess(word, context))
        ):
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
        if any(here[each] for each in trusted):
            return max(trusted, key=lambda each: (here[each], totals[each]))
        lemmas = self.sure_lemmas(word, upos)
        # Beside the irregular forms that a list of lemmas has, a word may be a regular one.
        entries = self._dictionary.entries.get((word, upos), ())
        is_bare = upos in self._dictionary.bare_lemmas and not any(
            e.matches.analyses for e in entries
        )
        if lemmas and not seen and is_bare:
            regular = self._listed_guess(word, context)
            if regular and regular not in lemmas and word.startswith(regular[:-1]):
                lemmas.append(regular)
        if len(lemmas) == 1:
            return lemmas[0]
        if lemmas:
            return max(lemmas, key=lambda lemma: self._score(word, context, lemma))
        guess = self._best_guess(word, context)
        if self._dictionary.lists(word, upos) and not self._dictionary.lists(guess, upos):
            return word
        return guess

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
        existing = [(score, lemma) for score, lemma in scores if self._known.exists(lemma, upos)]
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
