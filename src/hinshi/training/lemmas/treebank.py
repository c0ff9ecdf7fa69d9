"""Read what a treebank says about the lemma of each word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from hinshi.formats import Sentence
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.spelling import CachedOrthography

# What a treebank does this many times is a convention. What it does less often may be an error.
MIN_CONVENTION_COUNT = 3
# A number such as 12,345.6, as native/lemmas/ recognizes it.
NUMBER_WITH_THOUSANDS = re.compile(
    r"""
    [1-9] \d{0,2} (?P<separator>[,.'\ ]) \d{3}
    (?: (?P=separator) \d{3} )*
    (?: (?!(?P=separator)) [.,] \d* )?  # the decimal part
    """,
    re.ASCII | re.VERBOSE,
)

WordKey = tuple[str, str]  # a word and its UPOS
LemmaKey = tuple[str, str]  # a lemma, spelt as a word is, and its UPOS
# How often a word has each analysis and lemma. The lemma is in lower case too.
Attestations = Counter[tuple[int | None, str]]
Attested = dict[WordKey, Attestations]


class Occurrence(NamedTuple):
    """A word of tagged text, as it is written."""

    form: str
    upos: str | None
    analysis: int | None  # None if the word is only partly tagged
    lemma: str | None
    is_misspelt: bool = False


def occurrences(sentence: Sentence, analyses: Analyses) -> Iterator[Occurrence]:
    """Yield the words of a sentence. Those that can teach no lemma are given none."""
    next_relations = [*sentence.relations[1:], None] if sentence.relations else repeat(None)
    columns = zip(
        sentence.forms,
        sentence.lemmas or repeat(None),
        sentence.upos,
        sentence.xpos,
        sentence.feats or repeat(None),
        sentence.correct_forms or repeat(None),
        next_relations,
        strict=False,
    )
    for form, lemma, given_upos, xpos, feats, correct_form, next_relation in columns:
        upos, analysis = analyses.find(given_upos, xpos, feats)
        # The first part of a word that was typed with a space has the lemma of the whole.
        if next_relation == "goeswith" or upos is None:
            lemma = None
        is_corrected = bool(correct_form) and "Abbr=Yes" not in (feats or "")
        yield Occurrence(form, upos, analysis, lemma, is_misspelt=is_corrected or is_typo(feats))


def is_typo(feats: str | None) -> bool:
    return "Typo=Yes" in (feats or "")


def index_by_word(counts: Mapping[Occurrence, int], orthography: CachedOrthography) -> Attested:
    attested: Attested = defaultdict(Counter)
    for occurrence, count in counts.items():
        form = orthography.read(occurrence.form)
        lemma = orthography.read(occurrence.lemma or "")
        if form and lemma and occurrence.upos:
            attested[form.word, occurrence.upos][occurrence.analysis, lemma.word] += count
    return dict(attested)


def lemma_counts(attestations: Attestations | None) -> Counter[str]:
    """Return how often one word has each lemma. None stands for a word that is not attested."""
    counts: Counter[str] = Counter()
    if attestations:
        for (_, lemma), count in attestations.items():
            counts[lemma] += count
    return counts


def count_all_lemmas(attested: Attested) -> Counter[LemmaKey]:
    """Return how often each lemma occurs, in any of its forms."""
    counts: Counter[LemmaKey] = Counter()
    for (_, upos), attestations in attested.items():
        for (_, lemma), count in attestations.items():
            counts[lemma, upos] += count
    return counts


def consistent_occurrences(
    counts: Mapping[Occurrence, int], orthography: CachedOrthography
) -> list[Occurrence]:
    """Return the occurrences of the frequent forms that always have one lemma with their UPOS."""
    by_form = defaultdict(list)
    for occurrence in counts:
        form = orthography.read(occurrence.form)
        lemma = orthography.read(occurrence.lemma or "")
        if form and lemma and not occurrence.is_misspelt:
            by_form[form.word, form.shape, occurrence.upos].append(occurrence)
    consistent = []
    for group in by_form.values():
        count = sum(counts[occurrence] for occurrence in group)
        lemmas = {occurrence.lemma for occurrence in group}
        if count >= MIN_CONVENTION_COUNT and len(lemmas) == 1:
            consistent += group
    return consistent


def dropped_separator(words: Iterable[Occurrence]) -> str | None:
    """Return the thousands separator, if most lemmas leave it out: "12500" for "12,500"."""
    votes: Counter[str] = Counter()
    for occurrence in words:
        number = NUMBER_WITH_THOUSANDS.fullmatch(occurrence.form)
        if number and occurrence.lemma:
            separator = number["separator"]
            is_dropped = occurrence.lemma == occurrence.form.replace(separator, "")
            votes[separator] += 1 if is_dropped else -1
    if not votes:
        return None
    [(separator, margin)] = votes.most_common(1)
    return separator if margin >= MIN_CONVENTION_COUNT else None
