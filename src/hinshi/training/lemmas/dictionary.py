"""Index the rows of a user's dictionaries by word."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hinshi.training.data.dictionary_file import DictionaryRow, DictionaryTags
from hinshi.training.lemmas.analyses import NO_TAG, PROPN, Analyses, Matches
from hinshi.training.lemmas.spelling import CachedOrthography
from hinshi.training.lemmas.treebank import Attested, LemmaKey, WordKey, count_all_lemmas

# In these parts of speech the dictionary overrules the treebank. In others the treebank wins.
OPEN_CLASSES = ("NOUN", PROPN, "VERB", "AUX", "ADJ", "ADV", NO_TAG)
# A dictionary covers a part of speech if it lists more than this fraction of the treebank's
# repeated lemmas. A lemma that it lacks is then suspect.
MIN_COVERAGE = 0.7
# If a smaller fraction of a part of speech's lemmas are listed with forms, its lemmas are bare.
MIN_INFLECTED_FRACTION = 0.5
# Two forms of a lemma that end in the same letters, this many, are probably in the same cell.
ENDING_LENGTH = 2


class DictionaryEntry(NamedTuple):
    lemma: str
    matches: Matches
    tags: DictionaryTags

    @property
    def is_tagged(self) -> bool:
        return any(self.tags)


class Dictionary:
    """What the dictionaries say about each word and lemma.

    Attributes:
        entries: The entries of each word. A row without a UPOS is entered under several.
        frequencies: The count of every lemma, which is 0 if the dictionary gives none.
        spellings: The ways in which each lemma is written, with its capitals.
        inflected_lemmas: The lemmas that are listed with a form other than themselves.
        bare_lemmas: All lemmas of each UPOS that is mostly listed without forms, as in WordNet.
            Their regular forms are left to the guesser.
        covered: The parts of speech of which the dictionary lists most lemmas.
    """

    def __init__(
        self,
        rows: Iterable[DictionaryRow],
        attested: Attested,
        analyses: Analyses,
        orthography: CachedOrthography,
    ) -> None:
        self._analyses = analyses
        self.entries: dict[WordKey, list[DictionaryEntry]] = {}
        self.frequencies: dict[LemmaKey, float] = {}
        self.spellings: dict[LemmaKey, set[str]] = defaultdict(set)
        self.inflected_lemmas: set[LemmaKey] = set()
        self._featureless_endings: set[tuple[str, str, str]] = set()  # lemma, UPOS and ending

        attested_lemmas = count_all_lemmas(attested)
        parts_of_speech = cache(self._parts_of_speech)
        for row in rows:
            form = orthography.read(row.form)
            lemma = orthography.read(row.lemma)
            if not form or not lemma:
                continue
            has_capitals = lemma.word != lemma.written
            for upos in parts_of_speech(row.tags, has_capitals):
                # A verb's row serves for an auxiliary only if the treebank has that auxiliary.
                is_verb_as_auxiliary = upos == "AUX" and row.tags.upos == "VERB"
                if not is_verb_as_auxiliary or (lemma.word, upos) in attested_lemmas:
                    self._add(form.word, lemma.word, upos, row)
                    self.spellings[lemma.word, upos].add(lemma.written)
        self.bare_lemmas = self._find_bare_lemmas()
        self.covered = self._find_covered(attested_lemmas)

    def _add(self, word: str, lemma: str, upos: str, row: DictionaryRow) -> None:
        entry = DictionaryEntry(lemma, self._analyses.match(upos, row.tags), row.tags)
        self.entries.setdefault((word, upos), []).append(entry)
        key = (lemma, upos)
        self.frequencies[key] = self.frequencies.get(key, 0) + row.frequency
        if word != lemma:
            self.inflected_lemmas.add(key)
            if not row.tags.feats:
                self._featureless_endings.add((lemma, upos, word[-ENDING_LENGTH:]))

    def _parts_of_speech(self, tags: DictionaryTags, has_capitals: bool) -> list[str]:
        """Return each UPOS of the model that a row applies to."""
        if not self._analyses.has_upos:
            candidates = [NO_TAG]
        elif tags.upos == "VERB":
            candidates = ["VERB", "AUX"]  # Dictionaries list auxiliaries as verbs.
        elif tags.upos:
            candidates = [tags.upos]
        elif tags.xpos and self._analyses.upos_with_xpos(tags.xpos):
            candidates = self._analyses.upos_with_xpos(tags.xpos)
        elif has_capitals:
            candidates = ["NOUN", PROPN]
        else:
            candidates = ["NOUN", "VERB", "ADJ", "ADV"]
        return [upos for upos in candidates if upos in self._analyses.of_upos]

    def _find_bare_lemmas(self) -> dict[str, list[str]]:
        lemmas_by_upos = defaultdict(list)
        for lemma, upos in self.frequencies:
            lemmas_by_upos[upos].append(lemma)
        inflected_counts = Counter(upos for _, upos in self.inflected_lemmas)
        return {
            upos: lemmas
            for upos, lemmas in lemmas_by_upos.items()
            if inflected_counts[upos] < MIN_INFLECTED_FRACTION * len(lemmas)
        }

    def _find_covered(self, attested_lemmas: Mapping[LemmaKey, int]) -> set[str]:
        totals: Counter[str] = Counter()
        listed: Counter[str] = Counter()
        for (lemma, upos), count in attested_lemmas.items():
            if count > 1 and lemma.isalpha():
                totals[upos] += 1
                if self.has_lemma(lemma, upos):
                    listed[upos] += 1
        return {upos for upos in listed if listed[upos] > MIN_COVERAGE * totals[upos]}

    def has_lemma(self, lemma: str, upos: str) -> bool:
        return (lemma, upos) in self.frequencies

    def entries_of(self, word: str, upos: str) -> Sequence[DictionaryEntry]:
        return self.entries.get((word, upos), ())

    def lemmas_of(self, word: str, upos: str) -> list[str]:
        return list(dict.fromkeys(entry.lemma for entry in self.entries_of(word, upos)))

    def has_form(self, word: str, upos: str) -> bool:
        """Return whether a word is listed with another lemma, or with its analysis.

        A word that is only a bare lemma does not count, as it may be another lemma's form too.
        """
        entries = self.entries_of(word, upos)
        return any(entry.lemma != word or entry.matches.analyses for entry in entries)

    def has_form_ending_like(self, word: str, lemma: str, upos: str) -> bool:
        """Return whether a lemma has a form without features that ends as `word` does."""
        return (lemma, upos, word[-ENDING_LENGTH:]) in self._featureless_endings
