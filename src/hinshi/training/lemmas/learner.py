"""Trees for each class, and tables of the words that they get wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from hinshi.training.lemmas.acronyms import NOMINAL
from hinshi.training.lemmas.classes import WordClass
from hinshi.training.lemmas.context import Context
from hinshi.training.lemmas.evidence import WELL_ATTESTED, Analysis, Entry, lemma_counts, merged
from hinshi.training.lemmas.rules import NO_EDIT, Rule, find_edits
from hinshi.training.lemmas.sources import Evidence
from hinshi.training.lemmas.tables import Route
from hinshi.training.lemmas.vocabulary import Candidates, guess_endings

MOST_OF_TAG = 0.8
TYPICAL = 0.5  # the probability from which a derived form is an example for the trees
MOST_WORDS = 75_000  # rows of the tables, at 6 bytes each


class Learner:
    """Contexts are numbered: first the analyses, which have only tables, and then the classes."""

    def __init__(
        self, evidence: Evidence, analyses: Sequence[Analysis], ranks: Mapping[str, int]
    ) -> None:
        self._evidence = evidence
        places = [evidence.classes.of(analysis) for analysis in analyses]
        groups = dict.fromkeys(place.group for place in places)
        self._classes = {place: self._context(place) for place in (groups | dict.fromkeys(places))}
        self._numbers = {place: n for n, place in enumerate(self._classes, len(analyses))}
        self._common = {
            entry.word
            for context in self._classes.values()
            if not context.names
            for entry in context.entries.values()
            if entry.spelling == entry.lemma
        }
        self.contexts = [Context([])] * len(analyses) + list(self._classes.values())
        self.routes = [
            Route(self._numbers[place.group], self._shares(place), self._numbers[place])
            for place in places
        ]
        self.words: dict[tuple[int, str], Rule] = {}
        # A table needs only what those that come after it in a search get wrong.
        for group in groups:
            self._add_shared_words(group)
        proper = [place for place in self._classes if place not in groups]
        for place in proper:
            self._add_class_words(place)
        for number, analysis in enumerate(analyses):
            self._add_own_words(number, analysis)
        self._add_guessed_words(proper, ranks)
        self._drop_rarest_words(ranks)

    def _context(self, place: WordClass) -> Context:
        evidence = self._evidence
        attested, tagged = evidence.attested[place], evidence.known.stocks[place.upos].tagged
        # A regular form of a lemma is a sound example only if the lemma belongs in the class, and
        # a dictionary's list does not tell that of a class such as the feminine nouns.
        alike = sum(
            len(words) for other, words in evidence.attested.items() if other[:2] == place[:2]
        )
        takes_any = len(attested) >= MOST_OF_TAG * alike
        derived = (
            evidence.derived(place.upos, word, lemma)
            for word, (_, lemma, probability) in evidence.proposals[place].items()
            if word not in attested
            if probability == 1 or (takes_any and probability >= TYPICAL and lemma in tagged)
        )
        may_be_acronyms = evidence.keeps_acronyms and place.upos in NOMINAL
        return Context(attested.values(), derived, may_be_acronyms)

    def _shares(self, place: WordClass) -> bool:
        context, group = self._classes[place], self._classes[place.group]
        # Without UPOS, all words are one group, and the noun "building" would become "build".
        is_safe = place.upos != "_" or context.inflects
        return context is group or (is_safe and context.names == group.names)

    def _add_shared_words(self, group: WordClass) -> None:
        evidence, context = self._evidence, self._classes[group]
        members = [place for place in self._classes if place.group == group != place]
        sharing = [self._classes[place] for place in members if self._shares(place)]
        apart = {word for place in members for word in self._classes[place].entries}
        apart.difference_update(*(each.entries for each in sharing))
        entries = evidence.corrections[group] | context.entries
        for word, proposal in evidence.proposals[group].items():
            # The verb "wound" has its own entry where it is not a form of "wind".
            if word not in entries or word in apart or (members and entries[word].lemma == word):
                entries[word] = evidence.derived(group.upos, word, proposal.lemma)
                apart.discard(word)
        inflecting = [each for each in sharing if each.inflects]
        for word, entry in entries.items():
            if word not in apart:
                predicted = context.predict(word)
                rule = context.rule(entry, predicted, word in self._common)
                if rule != predicted or any(each.edits(word) != rule[:2] for each in inflecting):
                    self.words[self._numbers[group], word] = rule

    def _add_class_words(self, place: WordClass) -> None:
        evidence, number = self._evidence, self._numbers[place]
        entries = evidence.corrections[place] | self._classes[place].entries
        for entry in entries.values():
            self._add(number, place, entry)
        known = self._classes[place.group].entries
        listed = evidence.known.stocks[place.upos].listed
        for word, (_, lemma, _) in evidence.proposals[place].items():
            if word in entries:
                continue
            if word in known and known[word].lemma == lemma:
                self._add(number, place, known[word])
            elif lemma in listed:
                self._add(number, place, evidence.derived(place.upos, word, lemma))
            elif (edits := find_edits(word, lemma)) != self._fallback(place, word)[:2]:
                self.words[number, word] = Rule(*edits, self._classes[place].predict(word).casings)

    def _add_own_words(self, number: int, analysis: Analysis) -> None:
        """The words whose lemma depends on more than their class."""
        evidence, place = self._evidence, self._evidence.classes.of(analysis)
        own, usual = evidence.treebank.get(analysis, {}), self._classes[place].entries
        is_rare = place == place.group
        if is_rare:
            pair = (each for key, each in evidence.treebank.items() if key[:2] == analysis[:2])
            own = merged(pair) | own
        for word, sightings in own.items():
            if word in usual:
                entry = evidence.entry(place.upos, word, sightings)
                seen = lemma_counts(sightings, evidence.alphabet)
                # One occurrence does not stand against many in the rest of the class.
                lead = seen[entry.lemma] - seen[usual[word].lemma]
                if is_rare or lead > (usual[word].occurrences > WELL_ATTESTED):
                    self._add(number, place, entry)

    def _add(self, number: int, place: WordClass, entry: Entry) -> None:
        fallback = self._fallback(place, entry.word)
        rule = self._classes[place].rule(entry, fallback, entry.word in self._common)
        if rule != fallback:
            self.words[number, entry.word] = rule

    def _fallback(self, place: WordClass, word: str) -> Rule:
        """What a word of a class gets from the tables as they are."""
        for where in (place, place.group) if self._shares(place) else (place,):
            if rule := self.words.get((self._numbers[where], word)):
                return rule
        return self._classes[place].predict(word)

    def _add_guessed_words(self, places: Sequence[WordClass], listed: Mapping[str, int]) -> None:
        attested = (word for context in self._classes.values() for word in context.entries)
        words = list(dict.fromkeys([*listed, *attested]))
        ranks = {word: rank for rank, word in enumerate(words, 1)}
        lemmas = {
            group: Counter(entry.lemma for entry in self._classes[group].entries.values())
            for group in {place.group for place in places}
        }
        tags = {
            number: Candidates(context, lemmas[place.group], ranks)
            for number, place in enumerate(places)
            if (context := self._classes[place]).inflects and not context.names
        }
        stocks, proposals = self._evidence.known.stocks, self._evidence.proposals
        for number, word, ending in guess_endings(tags, words):
            place = places[number]
            context, group = self._classes[place], place.group
            known = (self._classes[group].entries, proposals[place], proposals[group])
            if any(word in table for table in known):
                continue
            if ending == NO_EDIT and stocks[place.upos].is_covered:
                continue  # Nearly all such words are other parts of speech.
            if any((self._numbers[where], word) in self.words for where in (place, group)):
                continue
            if ending != context.endings.label(word[::-1]):
                self.words[self._numbers[place], word] = context.predict(word)._replace(
                    ending=ending
                )

    def _drop_rarest_words(self, ranks: Mapping[str, int]) -> None:
        """A richly inflected language has more forms than a small model can hold. Those that the
        treebank or a dictionary stands behind all stay.
        """
        if len(self.words) <= MOST_WORDS:
            return
        evidence = self._evidence
        kept = {word for words in evidence.treebank.values() for word in words}
        for place, proposals in evidence.proposals.items():
            listed = evidence.known.stocks[place.upos].listed
            kept.update(word for word, each in proposals.items() if each.lemma in listed)
        taught = {word for context in self._classes.values() for word in context.entries}
        rows = sorted(
            (word not in kept, ranks.get(word, len(ranks) + (word not in taught)), word)
            for _, word in self.words
        )
        # A word's rows correct each other, so they stay or go together.
        kept.update(word for *_, word in rows[:MOST_WORDS])
        self.words = {key: rule for key, rule in self.words.items() if key[1] in kept}
