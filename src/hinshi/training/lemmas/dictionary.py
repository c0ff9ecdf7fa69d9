"""A user's dictionaries, indexed by word, and the slips that they show in a treebank."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hinshi.training.data.dictionary_file import Row, Tags
from hinshi.training.lemmas.analyses import NAMES, Analyses, Matches
from hinshi.training.lemmas.edits import Edits, find_edits
from hinshi.training.lemmas.spelling import Orthography
from hinshi.training.lemmas.treebank import WELL_ATTESTED, Attested, Word, lemma_counts

# For these the dictionary comes first, and for others the treebank. "_" stands for no UPOS.
OPEN_CLASSES = ("NOUN", NAMES, "VERB", "AUX", "ADJ", "ADV", "_")
# With this much of the treebank's common lemmas, absence from the dictionary means something.
FULL_COVERAGE = 0.7
MIN_WORDS_FOR_REGULAR_EDIT = 3
ENDING = 2  # letters

Lemma = tuple[str, str]  # in lower case, with its UPOS


class Entry(NamedTuple):
    lemma: str
    matches: Matches
    tags: Tags

    @property
    def is_tagged(self) -> bool:
        return any(self.tags)


class Dictionary:
    def __init__(
        self, rows: Iterable[Row], attested: Attested, analyses: Analyses, orthography: Orthography
    ) -> None:
        self._analyses = analyses
        self.entries: dict[Word, list[Entry]] = defaultdict(list)
        self.frequencies: dict[Lemma, float] = {}  # It has every lemma.
        self.spellings: dict[Lemma, set[str]] = defaultdict(set)
        self._inflected: set[Lemma] = set()
        # The last letters of each lemma's forms that come without features.
        self.endings: set[tuple[str, str, str]] = set()
        attested_lemmas = count_lemmas(attested)
        parts_of_speech = cache(self._parts_of_speech)
        for row in rows:
            form = orthography.read(row.form)
            lemma = orthography.read(row.lemma)
            if not form or not lemma:
                continue
            for upos in parts_of_speech(row.tags, lemma.word != lemma.written):
                key = lemma.word, upos
                # Dictionaries list auxiliaries as verbs.
                if upos == "AUX" and row.tags.upos == "VERB" and key not in attested_lemmas:
                    continue
                entry = Entry(lemma.word, analyses.match(upos, row.tags), row.tags)
                self.entries[form.word, upos].append(entry)
                self.frequencies[key] = self.frequencies.get(key, 0) + row.frequency
                self.spellings[key].add(lemma.written)
                if form.word != lemma.word:
                    self._inflected.add(key)
                    if not row.tags.feats:
                        self.endings.add((*key, form.word[-ENDING:]))
        self.entries = dict(self.entries)
        # Where a part of speech is mostly listed without its forms, those are left to be inferred.
        lemmas = defaultdict(list)
        for each, upos in self.frequencies:
            lemmas[upos].append(each)
        inflected = Counter(upos for _, upos in self._inflected)
        self.bare_lemmas = {
            upos: own for upos, own in lemmas.items() if 2 * inflected[upos] < len(own)
        }
        self.covered = self._covered_parts_of_speech(attested_lemmas)

    def _parts_of_speech(self, tags: Tags, has_capitals: bool) -> list[str]:
        if not self._analyses.has_upos:
            wanted: Sequence[str] = ["_"]
        elif tags.upos:
            wanted = ["VERB", "AUX"] if tags.upos == "VERB" else [tags.upos]
        elif tags.xpos and self._analyses.upos_with(tags.xpos):
            wanted = self._analyses.upos_with(tags.xpos)
        elif has_capitals:
            wanted = ["NOUN", NAMES]
        else:
            wanted = ["NOUN", "VERB", "ADJ", "ADV"]
        return [upos for upos in wanted if upos in self._analyses.of_upos]

    def _covered_parts_of_speech(self, attested: Mapping[Lemma, int]) -> set[str]:
        common = [key for key, count in attested.items() if count > 1 and key[0].isalpha()]
        totals = Counter(upos for _, upos in common)
        listed = Counter(upos for lemma, upos in common if (lemma, upos) in self.frequencies)
        return {upos for upos in listed if listed[upos] > FULL_COVERAGE * totals[upos]}

    def lists(self, lemma: str, upos: str) -> bool:
        return (lemma, upos) in self.frequencies

    def lemmas_of(self, word: str, upos: str) -> list[str]:
        return list(dict.fromkeys(entry.lemma for entry in self.entries.get((word, upos), ())))

    def analyses_form(self, word: str, upos: str) -> bool:
        """False for a word that is listed only as a bare lemma: it may be another's form too."""
        entries = self.entries.get((word, upos), ())
        return any(entry.lemma != word or entry.matches.analyses for entry in entries)

    def without_slips(self, attested: Attested, may_be_convention: bool) -> Attested:
        """For an open-class form that is listed, tagged text only chooses among its lemmas."""
        edits = Counter(
            (upos, find_edits(word, lemma))
            for (word, upos), seen in attested.items()
            for lemma in lemma_counts(seen)
        )
        regular = {key for key, count in edits.items() if count >= MIN_WORDS_FOR_REGULAR_EDIT}
        reviewed = {}
        for (word, upos), seen in attested.items():
            slips = {
                lemma
                for lemma, count in lemma_counts(seen).items()
                if self._is_slip(
                    (word, upos),
                    lemma,
                    may_be_convention and count >= WELL_ATTESTED,
                    regular,
                    attested,
                )
            }
            kept = Counter({key: count for key, count in seen.items() if key[1] not in slips})
            if kept:
                reviewed[word, upos] = kept
        return reviewed

    def _is_slip(
        self,
        key: Word,
        lemma: str,
        is_common: bool,
        regular: set[tuple[str, Edits]],
        attested: Attested,
    ) -> bool:
        word, upos = key
        entries = self.entries.get(key, ())
        if upos not in OPEN_CLASSES or not entries or lemma in self.lemmas_of(word, upos):
            return False
        # A row without tags may be meant for another part of speech.
        if not any(entry.is_tagged for entry in entries):
            is_other_form = self.analyses_form(word, upos) and not self.lists(lemma, upos)
            return (
                is_other_form and lemma != word and (upos, find_edits(word, lemma)) not in regular
            )
        if is_common and lemma != word and lemma.replace(".", "") == word:  # "pm" is "p.m."
            return False
        if not self.lists(lemma, upos):
            # A dictionary of verbs may lack "would".
            return upos != "AUX" or lemma == word or (lemma, upos) not in attested
        is_regular = (upos, find_edits(word, lemma)) in regular
        if not self.analyses_form(word, upos):  # "years" is a lemma, and so is "yr".
            return not is_regular and not is_common
        # The regular forms of a bare lemma count as listed.
        return not is_regular or not is_common or (lemma, upos) in self._inflected


def count_lemmas(attested: Attested) -> Counter[Lemma]:
    counts: Counter[Lemma] = Counter()
    for (_, upos), seen in attested.items():
        for (_, lemma), count in seen.items():
            counts[lemma, upos] += count
    return counts
