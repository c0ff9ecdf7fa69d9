"""Which of the lemmas in tagged text to believe."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from hinshi.training.lemmas.classes import WordClass
from hinshi.training.lemmas.evidence import WELL_ATTESTED, Entry
from hinshi.training.lemmas.known import KnownLemmas
from hinshi.training.lemmas.paradigm import Paradigm
from hinshi.training.lemmas.proposals import LIKELY, Proposal, Proposals

_APOSTROPHES = re.compile("['`´]")


class Reviewer:
    def __init__(
        self,
        attested: Mapping[WordClass, Mapping[str, Entry]],
        paradigms: Mapping[WordClass, Paradigm],
        proposals: Mapping[WordClass, Proposals],
        known: KnownLemmas,
    ) -> None:
        self._paradigms, self._proposals, self._stocks = paradigms, proposals, known.stocks
        entries = [(place.upos, e) for place in paradigms for e in attested[place].values()]
        distinct = {(upos, entry.lemma, entry.word) for upos, entry in entries}
        self._lemmas_of = defaultdict(set)
        for upos, lemma, word in distinct:
            self._lemmas_of[upos, word].add(lemma)
        self._form_counts = Counter((upos, lemma) for upos, lemma, _ in distinct)
        self._lemmas = {(place, e.lemma) for place in paradigms for e in attested[place].values()}
        self._bare = {(upos, _APOSTROPHES.sub("", e.word), e.lemma) for upos, e in entries}
        self._attested = attested

    def believes_treebank(self, place: WordClass, entry: Entry) -> bool:
        """Annotators slip: "flead" is given for "fled", and "lose" for the misspelling "loose"."""
        paradigm, stock = self._paradigms[place], self._stocks[place.upos]
        is_rare, is_unchanged = entry.occurrences < WELL_ATTESTED, entry.word == entry.lemma
        is_another_lemma = not is_unchanged and (place, entry.word) in self._lemmas
        if is_rare and is_another_lemma and not paradigm.inflects:
            return False
        rival = self._listed_rival(place, entry)
        if not rival or rival.probability < LIKELY:
            return True
        is_regular, is_listed = entry.pattern in paradigm.regular, rival.probability == 1
        if is_unchanged:
            is_doubtful = is_listed or (paradigm.inflects and stock.is_covered)
            return not (is_rare and is_doubtful) or entry.lemma in stock.listed
        if entry.lemma in stock.listed:
            return is_regular or not is_rare
        if stock.is_covered:
            return not (is_listed or is_rare)
        return is_regular or not is_listed or self._form_counts[place.upos, entry.lemma] > 1

    def believes_teacher(self, place: WordClass, entry: Entry) -> bool:
        """A teacher may make a lemma up, or correct a spelling as its treebank did."""
        if entry.lemma not in self._lemmas_of.get((place.upos, entry.word), {entry.lemma}):
            return False
        stock = self._stocks[place.upos]
        is_regular = entry.word == entry.lemma or entry.pattern in self._paradigms[place].regular
        exists = entry.lemma in stock.listed or entry.lemma in stock.attested
        if self._listed_rival(place, entry):
            return is_regular and exists
        return is_regular or exists or entry.occurrences > 1

    def believes_correction(self, place: WordClass, entry: Entry) -> bool:
        """A misspelling keeps its correction only if it is known not to be a word itself."""
        word = entry.word
        if (place.upos, _APOSTROPHES.sub("", word), entry.lemma) in self._bare:  # "nt" in "dont"
            rival = self._attested[place.group].get(word)
            return not rival or rival.lemma == entry.lemma or rival.occurrences < entry.occurrences
        # A treebank lists the function words itself, but not the names.
        is_full = all(self._stocks[upos].is_covered for upos in ("NOUN", "VERB", "ADJ"))
        can_tell = self._stocks[place.upos].is_covered or (is_full and place.upos != "PROPN")
        return can_tell and not self._exists(word)

    def _exists(self, word: str) -> bool:
        listed = (stock.listed for stock in self._stocks.values())
        tables = (*self._attested.values(), *self._proposals.values(), *listed)
        return any(word in table for table in tables)

    def _listed_rival(self, place: WordClass, entry: Entry) -> Proposal | None:
        """Another lemma that the dictionary has for the word."""
        listed = self._stocks[place.upos].listed
        found = (self._proposals[where].get(entry.word) for where in (place, place.group))
        return next((p for p in found if p and p.lemma != entry.lemma and p.lemma in listed), None)
