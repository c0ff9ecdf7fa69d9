"""Store the readings that the guesser gets wrong as exceptions, within the model's size limit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from hinshi.training.arrays import Arrays
from hinshi.training.lemmas.analyses import shares_lemmas_across_tags
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.checks import (
    LemmaCheck,
    failed_indices,
    lemmatize,
    treebank_checks,
    with_overrides,
)
from hinshi.training.lemmas.contexts import Contexts, WordInContext
from hinshi.training.lemmas.edits import NO_EDIT, find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.ranker import Ranker
from hinshi.training.lemmas.readings import Readings
from hinshi.training.lemmas.spelling import Casing, Shape
from hinshi.training.lemmas.tables import ExceptionTables, LemmaRule, replacement_rule
from hinshi.training.lemmas.treebank import WordKey

# The overrides and the neighbours' classifiers come on top of this.
MAX_BYTES = 900_000
# Words are dropped in batches until the tables fit. A batch has a word for each this many bytes of
# excess, and some more, so that few batches are needed.
BYTES_PER_WORD = 12
EXTRA_DROPPED_WORDS = 100
# The rarest words are dropped first. Being in a dictionary counts as this many occurrences.
LISTED_WORD_COUNT = 2


class Exporter:
    """Adds tables of exceptions to a guesser.

    Attributes:
        dropped_words: The words whose exceptions there was no room for.
    """

    def __init__(
        self, guesser: Arrays, evidence: Evidence, contexts: Contexts, capitals: Capitals
    ) -> None:
        self._guesser = guesser
        self._evidence = evidence
        self._attested = evidence.attested
        self._dictionary = evidence.dictionary
        self._orthography = evidence.orthography
        self._contexts = contexts
        self._capitals = capitals
        self._exceptions: dict[WordInContext, LemmaRule] = {}
        self.dropped_words: set[str] = set()

    def export(self, readings: Readings, ranker: Ranker) -> Arrays:
        """Return a lemmatizer that gives all the readings, except those of dropped words."""
        group_lemmas = self._add_group_exceptions(ranker)

        checks = []
        checked_readings = []  # the key of each check's reading
        for (word, context), lemma in readings.items():
            for check in self._reading_checks(word, context, lemma):
                checks.append(check)
                checked_readings.append((word, context))
        for index in failed_indices(checks, self._pack(), self._orthography):
            word, context = checked_readings[index]
            self._add_exception(word, context, readings[word, context])
        arrays = self._pack_within_limit()

        # Exceptions have short hashes, which may clash. Overrides repair what still goes wrong.
        final_checks = [
            check
            for (word, _), check in zip(checked_readings, checks, strict=True)
            if word not in self.dropped_words
        ]
        final_checks += self._group_checks(group_lemmas, readings)
        final_checks += treebank_checks(self._evidence)
        return with_overrides(final_checks, arrays, self._orthography)

    def _add_group_exceptions(self, ranker: Ranker) -> dict[WordKey, str]:
        """Add exceptions for a whole UPOS, so that "went" is "go" even if it is tagged as present.

        Return each word's lemma under the commonest analysis of its UPOS.
        """
        all_keys = dict.fromkeys([*self._attested, *self._dictionary.entries])
        keys = [(word, upos) for word, upos in all_keys if shares_lemmas_across_tags(upos)]
        analyses = [self._contexts.commonest_analysis[upos] for _, upos in keys]
        guesses = lemmatize([word for word, _ in keys], analyses, self._pack())

        group_lemmas = {}
        for (word, upos), guess in zip(keys, guesses, strict=True):
            lemma = word if guess == word else self._orthography.fold(guess)
            given = ranker.given_lemmas(word, upos)
            is_right = lemma in given if given else self._dictionary.has_lemma(lemma, upos)
            if not is_right:
                group = self._contexts.group[upos]
                lemma = ranker.choose(word, group)
                self._add_exception(word, group, lemma)
            group_lemmas[word, upos] = lemma
        return group_lemmas

    def _group_checks(
        self, group_lemmas: Mapping[WordKey, str], readings: Readings
    ) -> Iterator[LemmaCheck]:
        """Check the lemmas of `_add_group_exceptions`, where no reading takes their place."""
        for (word, upos), lemma in group_lemmas.items():
            analysis = self._contexts.commonest_analysis[upos]
            contexts = (self._contexts.of_analysis[analysis], self._contexts.group[upos])
            has_reading = any((word, context) in readings for context in contexts)
            if not has_reading and word not in self.dropped_words:
                yield LemmaCheck(word, analysis, lemma, ignores_case=True)

    def _reading_checks(self, word: str, context: int, lemma: str) -> Iterator[LemmaCheck]:
        """Check a reading's letters, and then its capitals for each likely way of typing it."""
        analysis = self._contexts.representative[context]
        yield LemmaCheck(word, analysis, lemma, ignores_case=True)
        for form in self._typed_forms(word, self._contexts.upos[context], lemma):
            spelling = self._orthography.read(form)
            if not spelling or spelling.word != word:
                continue  # Capitals changed its letters, as from ß to SS.
            expected = self._capitals.spelling(lemma, context, spelling.shape)
            if expected is not None:
                yield LemmaCheck(form, analysis, expected)
            elif word == lemma:
                yield LemmaCheck(form, analysis, form)

    def _typed_forms(self, word: str, upos: str, lemma: str) -> list[str]:
        """Return an attested word in every case, and a listed one in the case of its lemma."""
        usual = self._capitals.usual_spelling(lemma, upos)
        if usual is None or not word.isalpha():
            return []
        if (word, upos) in self._attested or len(word) == 1:
            return [word, word.capitalize(), word.upper()]
        if usual == lemma:
            return []
        return [word.upper()] if usual.isupper() else [word.capitalize()]

    def _add_exception(self, word: str, context: int, lemma: str) -> None:
        self._exceptions[word, context] = self._rule(word, context, lemma)

    def _rule(self, word: str, context: int, lemma: str) -> LemmaRule:
        upos = self._contexts.upos[context]
        beginning, ending = find_edits(word, lemma)
        spellings = [self._capitals.spelling(lemma, context, shape) for shape in Shape]
        usual = self._capitals.usual_spelling(lemma, upos) or spellings[Shape.LOWER] or lemma
        # An edit adds lower-case letters, and a casing changes only those that the word keeps. So
        # the two cannot give a lemma such as "McDonald", or "I" for "me".
        is_mixed = self._orthography.casing_of(usual) == Casing.KEEP
        may_add_capital = beginning != NO_EDIT or not usual.endswith(ending.added)
        if usual != lemma and (is_mixed or may_add_capital):
            return replacement_rule(word, usual)
        casings = [
            self._orthography.casing_of(spelling) if spelling else Casing.KEEP
            for spelling in spellings
        ]
        return LemmaRule(beginning, ending, casings)

    def _pack(self) -> Arrays:
        tables = ExceptionTables(self._guesser)
        for (word, context), rule in self._exceptions.items():
            # A dictionary's ordinary words are no secret, but its names may be.
            is_listed = (word, self._contexts.upos[context]) in self._dictionary.entries
            is_public = is_listed and rule.ending.added.islower()
            tables.add_exception(word, context, rule, is_public=is_public)
        return self._guesser | tables.to_arrays()

    def _pack_within_limit(self) -> Arrays:
        """Drop the exceptions of rare words until the tables fit, or only attested ones remain."""
        while True:
            arrays = self._pack()
            size = sum(array.nbytes for name, array in arrays.items() if name.startswith("lemmas."))
            if size <= MAX_BYTES:
                return arrays
            count = (size - MAX_BYTES) // BYTES_PER_WORD + EXTRA_DROPPED_WORDS
            rarest = self._droppable_words()[:count]
            if not rarest:
                return arrays
            # A word's exceptions correct each other, so all of them are dropped together.
            self.dropped_words.update(rarest)
            for word, context in list(self._exceptions):
                if word in self.dropped_words:
                    del self._exceptions[word, context]

    def _droppable_words(self) -> list[str]:
        """Return the words that have exceptions but are not attested, the rarest first."""
        listed = {word for word, _ in self._dictionary.entries}
        counts = Counter(dict.fromkeys(listed, LISTED_WORD_COUNT))
        for (word, _), count in self._evidence.word_counts.items():
            counts[word] += count
        attested = {word for word, _ in self._attested}
        words = dict.fromkeys(word for word, _ in self._exceptions if word not in attested)
        return sorted(words, key=lambda word: counts[word])
