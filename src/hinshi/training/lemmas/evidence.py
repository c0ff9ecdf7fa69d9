"""What tagged text says about the lemma of each word."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product, repeat
from typing import NamedTuple

from hinshi.formats import Sentence
from hinshi.training.lemmas.dictionary import Row, upos_of
from hinshi.training.lemmas.rules import Edit, Edits, find_edits, generalised
from hinshi.training.lemmas.spelling import LONGEST_WORD, Alphabet, Shape, compose, shape_of

WELL_ATTESTED = 3  # occurrences of a word
# As in native/lemmas/lemmatiser.cpp. The group is the separator.
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?", re.ASCII)

Analysis = tuple[str, str, str]  # UPOS, XPOS and features; "_" where there are none
# How often each lemma was given to a word, for each shape of its form.
Sightings = Counter[tuple[Shape, str]]
Words = dict[str, Sightings]  # by folded word


class Occurrence(NamedTuple):
    form: str
    analysis: Analysis
    lemma: str | None
    is_misspelt: bool = False


class Entry(NamedTuple):
    """A folded word, with the lemma that most of its occurrences have."""

    word: str
    lemma: str  # in small letters
    spelling: str  # the lemma as it is usually written
    beginning: Edit
    ending: Edit
    spellings: Mapping[tuple[Shape, str], int]  # the sightings of this lemma

    @classmethod
    def of(cls, word: str, sightings: Sightings, alphabet: Alphabet) -> Entry:
        if len(sightings) == 1:
            ((_, spelling),) = sightings
            lemma = alphabet.lower(spelling)
            return cls(word, lemma, spelling, *find_edits(word, lemma), sightings)
        lemma = lemma_counts(sightings, alphabet).most_common(1)[0][0]
        spellings = {key: n for key, n in sightings.items() if alphabet.lower(key[1]) == lemma}
        totals: Counter[str] = Counter()
        for (_, spelling), count in spellings.items():
            totals[spelling] += count
        return cls(word, lemma, totals.most_common(1)[0][0], *find_edits(word, lemma), spellings)

    @property
    def occurrences(self) -> int:
        return sum(self.spellings.values())

    @property
    def pattern(self) -> Edits:
        """The edits that it shares with words that inflect as it does."""
        return self.beginning, generalised(self.word, self.ending)


def lemma_counts(sightings: Sightings, alphabet: Alphabet) -> Counter[str]:
    lemmas: Counter[str] = Counter()
    for (_, spelling), count in sightings.items():
        lemmas[alphabet.lower(spelling)] += count
    return lemmas


class Columns:
    """Leaves out of an analysis the columns that a model lacks."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.has_upos, self.has_xpos, self.has_feats = (
            any(analysis[column] != "_" for analysis in analyses) for column in range(3)
        )

    def analysis(self, upos: str | None, xpos: str | None, feats: str | None) -> Analysis:
        return (
            upos if upos and self.has_upos else "_",
            xpos if xpos and self.has_xpos else "_",
            feats if feats and self.has_feats else "_",
        )


def occurrences(sentence: Sentence, columns: Columns) -> Iterator[Occurrence]:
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
        # The first part of a word that was typed with a space holds the lemma of the whole.
        if next_relation == "goeswith":
            lemma = None
        if columns.has_upos and not upos:  # There is no telling whose rules it would teach.
            lemma = None
        is_misspelt = is_typo(feats) or bool(correction and "Abbr=Yes" not in (feats or ""))
        yield Occurrence(form, columns.analysis(upos, xpos, feats), lemma, is_misspelt)


def looked_up(words: Iterable[Occurrence], rows: Iterable[Row]) -> Counter[Occurrence]:
    """For a treebank without lemmas: its names, and the words with just one in a dictionary."""
    lemmas: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for row in rows:
        lemmas[row.form, next(filter(None, map(upos_of, row.tags)), None)].add(row.lemma)
    found: Counter[Occurrence] = Counter()
    for word, count in Counter(words).items() if lemmas else ():
        upos = word.analysis[0]
        keys = product((word.form, word.form.lower()), (upos, None))
        options = next((lemmas[key] for key in keys if key in lemmas), set())
        if len(options) == 1 or upos == "PROPN":
            found[word._replace(lemma=word.form if upos == "PROPN" else min(options))] += count
    return found


def is_typo(feats: str | None) -> bool:
    return "Typo=Yes" in (feats or "")


def by_analysis(
    counts: Iterable[tuple[Occurrence, int]], alphabet: Alphabet
) -> dict[Analysis, Words]:
    words: dict[Analysis, Words] = defaultdict(lambda: defaultdict(Counter))
    for (form, analysis, lemma, _), count in counts:
        if form and lemma and max(len(form), len(lemma)) <= LONGEST_WORD:
            words[analysis][alphabet.fold(form)][shape_of(compose(form)), compose(lemma)] += count
    return words


def merged(tables: Iterable[Words]) -> Words:
    words: Words = defaultdict(Counter)
    for table in tables:
        for word, sightings in table.items():
            words[word].update(sightings)
    return words


def dropped_separator(seen: Iterable[Occurrence]) -> str:
    """The mark between thousands, if the lemmas of most numbers leave it out."""
    votes: Counter[str] = Counter()
    for form, _, lemma, _ in seen:
        if lemma and (number := THOUSANDS.fullmatch(form)):
            votes[number[1]] += 1 if lemma == form.replace(number[1], "") else -1
    return next((mark for mark, lead in votes.most_common(1) if lead >= WELL_ATTESTED), "")
