"""The lemma of each word in each class, from all sources. A treebank counts most, then a teacher,
then what follows from a dictionary, but the dictionary catches the mistakes of the first two.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from hinshi.training.lemmas.acronyms import NOMINAL, keeps_acronyms, with_capitals
from hinshi.training.lemmas.classes import Classes, WordClass
from hinshi.training.lemmas.dictionary import Row
from hinshi.training.lemmas.evidence import Analysis, Entry, Sightings, Words, merged
from hinshi.training.lemmas.known import KnownLemmas
from hinshi.training.lemmas.paradigm import Paradigm
from hinshi.training.lemmas.proposals import LIKELY, Proposals, propose
from hinshi.training.lemmas.review import Reviewer
from hinshi.training.lemmas.rules import find_edits
from hinshi.training.lemmas.spelling import Alphabet

Entries = dict[str, Entry]  # by folded word


class Evidence:
    def __init__(
        self,
        treebank: Mapping[Analysis, Words],
        rows: Iterable[Row],
        ranks: Mapping[str, int],
        alphabet: Alphabet,
    ) -> None:
        self.treebank, self.alphabet = treebank, alphabet
        entries = {
            analysis: [Entry.of(word, sightings, alphabet) for word, sightings in words.items()]
            for analysis, words in treebank.items()
        }
        self.classes = Classes(entries)
        self.known = KnownLemmas(entries, rows, ranks, alphabet)
        self.keeps_acronyms = keeps_acronyms(
            entry for (upos, _, _), each in entries.items() if upos in NOMINAL for entry in each
        )
        self.attested = self._by_class(treebank)
        self.corrections: dict[WordClass, Entries] = defaultdict(dict)
        self.paradigms = {place: Paradigm(words.values()) for place, words in self.attested.items()}
        self.proposals: dict[WordClass, Proposals] = defaultdict(dict)
        for group in {place.group: None for place in self.attested}:
            members = {p: each for p, each in self.paradigms.items() if p.group == group != p}
            members = members or {group: self.paradigms[group]}
            self.proposals |= propose(group, self.attested, members, self.known, self.classes)
        self._lend_nouns_to_names()
        self._reviewer = Reviewer(self.attested, self.paradigms, self.proposals, self.known)
        for place, words in self.attested.items():
            for entry in list(words.values()):
                if not self._reviewer.believes_treebank(place, entry):
                    del words[entry.word]

    def add_silver(self, silver: Mapping[Analysis, Words]) -> None:
        has_features = any(feats != "_" for _, _, feats in silver)
        for place, words in self._by_class(silver).items():
            if place in self.paradigms and (has_features or not place.answers):
                attested = self.attested[place]
                for word, entry in words.items():
                    if word not in attested and self._reviewer.believes_teacher(place, entry):
                        attested[word] = entry

    def add_corrections(self, misspelt: Mapping[Analysis, Words]) -> None:
        for place, words in self._by_class(misspelt).items():
            for word, entry in words.items():
                if place in self.paradigms and self._reviewer.believes_correction(place, entry):
                    self.corrections[place][word] = entry

    def entry(self, upos: str, word: str, sightings: Sightings) -> Entry:
        entry = Entry.of(word, sightings, self.alphabet)
        if self.keeps_acronyms and upos in NOMINAL:
            return with_capitals(entry, self.known.stocks[upos].listed.get(entry.lemma))
        return entry

    def derived(self, upos: str, word: str, lemma: str) -> Entry:
        """The entry for a proposal, with a dictionary's spellings in the place of sightings."""
        spellings = self.known.stocks[upos].listed.get(lemma) or Counter()
        written = [spelling for _, spelling in spellings]
        usual = lemma if lemma in written or not written else written[0]
        return Entry(word, lemma, usual, *find_edits(word, lemma), spellings)

    def _lend_nouns_to_names(self) -> None:
        """Where names have one inflected form, "Buses" and "Wolves" follow the common nouns."""
        inflecting = [place for place, each in self.paradigms.items() if each.inflects]
        names = [place for place in inflecting if place.upos == "PROPN" and place != place.group]
        if len(names) == 1:
            nouns, stock = WordClass("NOUN"), self.known.stocks["NOUN"]
            for place in dict.fromkeys(p for p in (nouns, *inflecting) if p.group == nouns):
                for word, proposal in self.proposals[place].items():
                    is_common = proposal.lemma in stock.attested or stock.counted.get(
                        proposal.lemma
                    )
                    if is_common and proposal.probability >= LIKELY and word != proposal.lemma:
                        self.proposals[names[0]].setdefault(word, proposal)

    def _by_class(self, tables: Mapping[Analysis, Words]) -> dict[WordClass, Entries]:
        """Each word is in its group too."""
        members = defaultdict(list)
        for analysis, words in tables.items():
            place = self.classes.of(analysis)
            for where in dict.fromkeys((place, place.group)):
                members[where].append(words)
        entries: dict[WordClass, Entries] = defaultdict(dict)
        for place, each in members.items():
            for word, sightings in merged(each).items():
                entries[place][word] = self.entry(place.upos, word, sightings)
        return entries
