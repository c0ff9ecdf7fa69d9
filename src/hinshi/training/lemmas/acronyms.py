"""Acronyms keep their capitals, though a treebank may give "api" for one and "CPU" for the next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from hinshi.training.lemmas.evidence import Entry, Sightings
from hinshi.training.lemmas.spelling import LONGEST_ACRONYM, Shape

NOMINAL = ("NOUN", "PROPN", "X", "_")  # the parts of speech that have acronyms
LEAST_KEPT = 0.2


def keeps_acronyms(entries: Iterable[Entry]) -> bool:
    """False for a treebank that writes all lemmas in small letters."""
    acronyms = [entry for entry in entries if _is_acronym(entry)]
    return sum(entry.spelling != entry.lemma for entry in acronyms) >= LEAST_KEPT * len(acronyms)


def with_capitals(entry: Entry, listed: Sightings | None) -> Entry:
    """`listed` has a dictionary's spellings of the lemma, which settle the matter."""
    spelling = entry.lemma.upper()
    is_acronym = {seen for _, seen in listed} == {spelling} if listed else _is_acronym(entry)
    if not is_acronym or entry.spelling != entry.lemma:
        return entry
    spellings: Sightings = Counter()
    for (shape, seen), count in entry.spellings.items():
        spellings[shape, seen if shape == Shape.SMALL else spelling] += count
    return entry._replace(spelling=spelling, spellings=spellings)


def _is_acronym(entry: Entry) -> bool:
    """Whether it is mostly typed as "API" or "APIs" is."""
    if not (1 < len(entry.lemma) <= LONGEST_ACRONYM and entry.word.startswith(entry.lemma)):
        return False
    shape = Shape.SHORT_CAPITALS if entry.word == entry.lemma else Shape.MIXED
    typed = sum(count for (seen, _), count in entry.spellings.items() if seen == shape)
    return 2 * typed > entry.occurrences
