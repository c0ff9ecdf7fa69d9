"""Tables for the readings that the guesser misses. Every reading is checked through the engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.edits import NO_EDIT, find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.readings import Ranker, Readings
from hinshi.training.lemmas.spelling import Casing, Orthography, Shape
from hinshi.training.lemmas.tables import ExceptionTables, Rule, respelling
from hinshi.training.lemmas.treebank import (
    WELL_ATTESTED,
    Word,
    consistent_occurrences,
    lemma_counts,
)

MAX_BYTES = 900_000  # The words with two lemmas and the overrides come on top.
BYTES_PER_WORD = 12  # about
LISTED_WORTH = 2  # When words are dropped, being in a dictionary counts as this many occurrences.


class Check(NamedTuple):
    """A form and its analysis, with the lemma that the engine must give."""

    form: str
    analysis: int
    lemma: str
    ignores_case: bool = False


def failures(checks: Sequence[Check], arrays: Arrays, orthography: Orthography) -> list[int]:
    """The indices of the checks that fail."""
    found = run_engine(checks, arrays)
    return [
        index
        for index, (check, lemma) in enumerate(zip(checks, found, strict=True))
        if lemma != check.lemma
        and not (check.ignores_case and orthography.fold(lemma) == check.lemma)
    ]


def run_engine(checks: Sequence[Check], arrays: Arrays) -> list[str]:
    lemmatiser = _native.Lemmatizer(to_tensors(arrays))
    return lemmatiser.lemmas([each.form for each in checks], [each.analysis for each in checks])


def with_overrides(checks: Sequence[Check], arrays: Arrays, orthography: Orthography) -> Arrays:
    """Arrays that pass every check. Of two checks on one form and analysis, the later counts."""
    wrong = [checks[index] for index in failures(checks, arrays, orthography)]
    wrong_keys = {(orthography.fold(check.form), check.analysis) for check in wrong}
    wanted = {}
    for check in checks:
        form = orthography.read(check.form)
        if form and (form.word, check.analysis) in wrong_keys:
            wanted[form.word, form.shape, check.analysis] = check
    tables = ExceptionTables(arrays)
    final = list(wanted.values())
    for index in failures(final, arrays, orthography):
        check = final[index]
        if form := orthography.read(check.form):
            tables.add_override(form, check.analysis, check.lemma)
    arrays = arrays | tables.to_arrays()
    for index in failures(final, arrays, orthography):
        raise HinshiError(f"the lemma of {final[index].form!r} cannot be stored in a model")
    return arrays


class Exporter:
    def __init__(
        self,
        guesser: Arrays,
        evidence: Evidence,
        classes: Classes,
        capitals: Capitals,
    ) -> None:
        """`guesser` holds all that the engine needs but the tables."""
        self._guesser = guesser
        self._evidence = evidence
        self._attested = evidence.attested
        self._dictionary = evidence.dictionary
        self._analyses = evidence.analyses
        self._classes = classes
        self._capitals = capitals
        self._orthography = evidence.orthography
        self._exceptions: dict[tuple[str, int], Rule] = {}
        self.dropped: set[str] = set()  # words that there was no room for

    def export(self, readings: Readings, ranker: Ranker) -> Arrays:
        grouped = self._add_group_exceptions(ranker)
        keys = []
        checks = []
        for key, lemma in readings.items():
            for check in self._checks(*key, lemma):
                keys.append(key)
                checks.append(check)
        for index in failures(checks, self._packed(), self._orthography):
            word, context = keys[index]
            self._exceptions[word, context] = self._rule(word, context, readings[word, context])
        arrays = self._packed()
        while _size(arrays) > MAX_BYTES and self._drop_rarest(_size(arrays) - MAX_BYTES):
            arrays = self._packed()
        kept = [
            check for key, check in zip(keys, checks, strict=True) if key[0] not in self.dropped
        ]
        kept += self._group_checks(grouped, readings)
        kept += _treebank_checks(self._evidence)
        return with_overrides(kept, arrays, self._orthography)

    def _add_group_exceptions(self, ranker: Ranker) -> dict[Word, str]:
        """So that "went" gets its lemma even with the tags of a present tense.

        Gives each word's lemma under the commonest analysis of its part of speech.
        """
        words = [
            (word, upos)
            for word, upos in dict.fromkeys([*self._attested, *self._dictionary.entries])
            if self._analyses.shares_words(upos)
        ]
        checks = [Check(word, self._classes.commonest[upos], word) for word, upos in words]
        grouped = {}
        for (word, upos), found in zip(words, run_engine(checks, self._packed()), strict=True):
            lemma = found if found == word else self._orthography.fold(found)
            allowed = ranker.sure_lemmas(word, upos)
            if lemma not in allowed and (allowed or not self._dictionary.lists(lemma, upos)):
                group = self._classes.group[upos]
                lemma = ranker.choose(word, group)
                self._exceptions[word, group] = self._rule(word, group, lemma)
            grouped[word, upos] = lemma
        return grouped

    def _group_checks(self, grouped: Mapping[Word, str], readings: Readings) -> Iterator[Check]:
        for (word, upos), lemma in grouped.items():
            analysis = self._classes.commonest[upos]
            has_own = (word, self._classes.of_analysis[analysis]) in readings
            if (
                not has_own
                and word not in self.dropped
                and (word, self._classes.group[upos]) not in readings
            ):
                yield Check(word, analysis, lemma, ignores_case=True)

    def _checks(self, word: str, context: int, lemma: str) -> Iterator[Check]:
        """A treebank's word is checked in any case, and a dictionary's in its own."""
        upos = self._classes.upos[context]
        analysis = self._classes.representative[context]
        yield Check(word, analysis, lemma, ignores_case=True)
        usual = self._capitals.usual_spelling(lemma, upos)
        if usual is None:
            return
        if word.isalpha() and ((word, upos) in self._attested or len(word) == 1):
            forms = [word, word.capitalize(), word.upper()]
        elif usual != lemma and word.isalpha():
            forms = [word.upper() if usual.isupper() else word.capitalize()]
        else:
            return
        for form in forms:
            spelling = self._orthography.read(form)
            if spelling and spelling.word == word:
                expected = self._capitals.spelling(lemma, context, spelling.shape)
                if expected is None and word == lemma:
                    expected = form
                if expected is not None:
                    yield Check(form, analysis, expected)

    def _rule(self, word: str, context: int, lemma: str) -> Rule:
        upos = self._classes.upos[context]
        beginning, ending = find_edits(word, lemma)
        spellings = [self._capitals.spelling(lemma, context, shape) for shape in Shape]
        usual = self._capitals.usual_spelling(lemma, upos) or spellings[Shape.SMALL] or lemma
        # An edit's letters are in lower case, and a casing changes only those that the word keeps.
        keeps_capitals = beginning == NO_EDIT and usual.endswith(ending.added)
        is_mixed = self._orthography.casing_of(usual) == Casing.KEEP
        if usual != lemma and (is_mixed or not keeps_capitals):
            return respelling(word, usual)
        casings = [self._orthography.casing_of(each) if each else Casing.KEEP for each in spellings]
        return Rule(beginning, ending, casings)

    def _packed(self) -> Arrays:
        tables = ExceptionTables(self._guesser)
        for (word, context), rule in self._exceptions.items():
            is_listed = (word, self._classes.upos[context]) in self._dictionary.entries
            is_public = is_listed and rule.ending.added.islower()
            tables.add_exception(word, context, rule, is_public)
        return self._guesser | tables.to_arrays()

    def _drop_rarest(self, excess_bytes: int) -> bool:
        """A word's entries correct each other, so they go together. The treebank's all stay."""
        counts: Counter[str] = Counter()
        for (word, _), count in self._evidence.text.items():
            counts[word] += count
        attested = {word for word, _ in self._attested}
        listed = {word for word, _ in self._dictionary.entries}
        words = dict.fromkeys(word for word, _ in self._exceptions if word not in attested)
        rarest = sorted(
            words, key=lambda word: counts[word] + (LISTED_WORTH if word in listed else 0)
        )
        self.dropped.update(rarest[: excess_bytes // BYTES_PER_WORD + 100])
        self._exceptions = {
            k: rule for k, rule in self._exceptions.items() if k[0] not in self.dropped
        }
        return bool(rarest)


def _treebank_checks(evidence: Evidence) -> Iterator[Check]:
    """Lemmas that depend on more than a word's class, and those that a treebank insists on."""
    orthography = evidence.orthography
    for (word, upos), seen in evidence.treebank.items():
        if len(lemma_counts(seen)) > 1:
            is_rare = seen.total() <= WELL_ATTESTED and upos not in evidence.dictionary.covered
            rarest_first = seen.most_common()[::-1]
            best = {analysis: (lemma, count) for (analysis, lemma), count in rarest_first}
            for analysis, (lemma, count) in best.items():
                # One occurrence does not stand against many in the rest of the class.
                if analysis is not None and (count > 1 or is_rare):
                    yield Check(word, analysis, lemma, ignores_case=True)
    for each in consistent_occurrences(evidence.gold, orthography):
        spelt = orthography.read(each.lemma or "")
        seen = evidence.treebank.get((orthography.fold(each.form), each.upos or ""), Counter())
        if each.analysis is not None and spelt and seen[each.analysis, spelt.word]:
            # A dictionary's "CEO" shows the treebank's "ceo" to be a slip.
            listed = evidence.dictionary.spellings.get((spelt.word, each.upos or ""), ())
            is_slip = each.form.isupper() and spelt.written.islower() and set(listed) == {each.form}
            yield Check(each.form, each.analysis, spelt.written, ignores_case=is_slip)


def _size(arrays: Arrays) -> int:
    return sum(array.nbytes for name, array in arrays.items() if name.startswith("lemmas."))
