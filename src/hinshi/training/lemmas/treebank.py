"""What tagged text says about the lemma of each word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from hinshi.formats import Sentence
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.spelling import Orthography

WELL_ATTESTED = 3  # occurrences of a word
# As in native/lemmas/lemmatiser.cpp. The group is the separator.
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?", re.ASCII)

Word = tuple[str, str]  # in lower case, with its UPOS


class Occurrence(NamedTuple):
    form: str
    upos: str | None
    analysis: int | None  # None if the word is only partly tagged
    lemma: str | None
    is_misspelt: bool = False


# For each word, how often it has each analysis and lemma. The lemma is in lower case too.
Attested = dict[Word, Counter[tuple[int | None, str]]]


def occurrences(sentence: Sentence, analyses: Analyses) -> Iterator[Occurrence]:
    words = zip(
        sentence.forms,
        sentence.lemmas or repeat(None),
        sentence.upos,
        sentence.xpos,
        sentence.feats or repeat(None),
        sentence.correct_forms or repeat(None),
        [*sentence.relations[1:], None] if sentence.relations else repeat(None),
        strict=False,
    )
    for form, lemma, upos, xpos, feats, correction, next_relation in words:
        own_upos, analysis = analyses.find(upos, xpos, feats)
        # The first part of a word that was typed with a space holds the lemma of the whole.
        if next_relation == "goeswith" or own_upos is None:
            lemma = None
        is_misspelt = is_typo(feats) or bool(correction and "Abbr=Yes" not in (feats or ""))
        yield Occurrence(form, own_upos, analysis, lemma, is_misspelt)


def is_typo(feats: str | None) -> bool:
    return "Typo=Yes" in (feats or "")


def by_word(counts: Mapping[Occurrence, int], orthography: Orthography) -> Attested:
    words: Attested = defaultdict(Counter)
    for each, count in counts.items():
        form = orthography.read(each.form)
        lemma = orthography.read(each.lemma or "")
        if form and lemma and each.upos:
            words[form.word, each.upos][each.analysis, lemma.word] += count
    return dict(words)


def lemma_counts(seen: Counter[tuple[int | None, str]]) -> Counter[str]:
    lemmas: Counter[str] = Counter()
    for (_, lemma), count in seen.items():
        lemmas[lemma] += count
    return lemmas


def consistent_occurrences(
    counts: Mapping[Occurrence, int], orthography: Orthography
) -> list[Occurrence]:
    """Those of the forms that always have one lemma with their UPOS, and are well attested."""
    by_form = defaultdict(list)
    for each in counts:
        form = orthography.read(each.form)
        if form and orthography.read(each.lemma or "") and not each.is_misspelt:
            by_form[form.word, form.shape, each.upos].append(each)
    consistent = []
    for group in by_form.values():
        is_common = sum(counts[each] for each in group) >= WELL_ATTESTED
        if is_common and len({each.lemma for each in group}) == 1:
            consistent += group
    return consistent


def dropped_separator(seen: Iterable[Occurrence]) -> str:
    """The mark between thousands, if the lemmas of most numbers leave it out."""
    votes: Counter[str] = Counter()
    for each in seen:
        if each.lemma and (number := THOUSANDS.fullmatch(each.form)):
            votes[number[1]] += 1 if each.lemma == each.form.replace(number[1], "") else -1
    return next((mark for mark, lead in votes.most_common(1) if lead >= WELL_ATTESTED), "")
