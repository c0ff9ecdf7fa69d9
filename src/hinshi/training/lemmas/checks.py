"""Run words through the engine, and store an override for each that gets the wrong lemma."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hinshi import _native
from hinshi.errors import HinshiError
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.spelling import CachedOrthography
from hinshi.training.lemmas.tables import ExceptionTables
from hinshi.training.lemmas.treebank import (
    MIN_CONVENTION_COUNT,
    consistent_occurrences,
    lemma_counts,
)


class LemmaCheck(NamedTuple):
    """A form and its analysis, with the lemma that the engine must give."""

    form: str
    analysis: int
    lemma: str
    ignores_case: bool = False


def lemmatize(forms: list[str], analyses: list[int], arrays: Arrays) -> list[str]:
    return _native.Lemmatizer(to_tensors(arrays)).lemmas(forms, analyses)


def failed_indices(
    checks: Sequence[LemmaCheck], arrays: Arrays, orthography: CachedOrthography
) -> list[int]:
    forms = [check.form for check in checks]
    lemmas = lemmatize(forms, [check.analysis for check in checks], arrays)
    failed = []
    for index, (check, lemma) in enumerate(zip(checks, lemmas, strict=True)):
        if lemma == check.lemma:
            continue
        if not check.ignores_case or orthography.fold(lemma) != check.lemma:
            failed.append(index)
    return failed


def with_overrides(
    checks: Sequence[LemmaCheck], arrays: Arrays, orthography: CachedOrthography
) -> Arrays:
    """Return tensors that pass every check. Of two checks on one form and analysis, the later wins.

    Raises:
        HinshiError: If a check fails even with its override.
    """
    failed = [checks[index] for index in failed_indices(checks, arrays, orthography)]
    failed_words = {(orthography.fold(check.form), check.analysis) for check in failed}
    latest = {}
    for check in checks:
        form = orthography.read(check.form)
        if form and (form.word, check.analysis) in failed_words:
            latest[form.word, form.shape, check.analysis] = check
    final_checks = list(latest.values())

    tables = ExceptionTables(arrays)
    for index in failed_indices(final_checks, arrays, orthography):
        check = final_checks[index]
        if form := orthography.read(check.form):
            tables.add_override(form, check.analysis, check.lemma)
    arrays = arrays | tables.to_arrays()

    still_failed = failed_indices(final_checks, arrays, orthography)
    if still_failed:
        check = final_checks[still_failed[0]]
        raise HinshiError(f"the lemma of {check.form!r} cannot be stored in a model")
    return arrays


def treebank_checks(evidence: Evidence) -> list[LemmaCheck]:
    """Return checks of the treebank's lemmas that a reading for a whole class may not give."""
    return [*_checks_by_analysis(evidence), *_checks_of_consistent_forms(evidence)]


def _checks_by_analysis(evidence: Evidence) -> Iterator[LemmaCheck]:
    """Check that a word with several lemmas has, in each analysis, its usual lemma there."""
    for (word, upos), attestations in evidence.treebank.items():
        if len(lemma_counts(attestations)) == 1:
            continue
        # A single occurrence counts only if neither many others nor a dictionary speak against it.
        is_rare = attestations.total() <= MIN_CONVENTION_COUNT
        trusts_single = is_rare and upos not in evidence.dictionary.covered
        usual = {}
        for (analysis, lemma), count in reversed(attestations.most_common()):
            usual[analysis] = (lemma, count)
        for analysis, (lemma, count) in usual.items():
            if analysis is not None and (count > 1 or trusts_single):
                yield LemmaCheck(word, analysis, lemma, ignores_case=True)


def _checks_of_consistent_forms(evidence: Evidence) -> Iterator[LemmaCheck]:
    """Check that a form which always has one lemma gets exactly that, with its capitals."""
    orthography = evidence.orthography
    consistent = consistent_occurrences(evidence.gold, orthography)
    for form, upos, analysis, written_lemma, _ in consistent:
        lemma = orthography.read(written_lemma or "")
        if upos is None or analysis is None or lemma is None:
            continue
        attestations = evidence.treebank.get((orthography.fold(form), upos), Counter())
        if (analysis, lemma.word) not in attestations:
            continue  # It was dropped as an annotation error.
        # If the dictionary has only "CEO", the treebank's lemma "ceo" has the wrong case.
        is_listed_acronym = evidence.dictionary.spellings.get((lemma.word, upos)) == {form}
        has_wrong_case = is_listed_acronym and form.isupper() and lemma.written.islower()
        yield LemmaCheck(form, analysis, lemma.written, ignores_case=has_wrong_case)
