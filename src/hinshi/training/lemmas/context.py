"""The trees of a class of words, and the rules for its own words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

from hinshi.training.lemmas.evidence import WELL_ATTESTED, Entry
from hinshi.training.lemmas.paradigm import inflects
from hinshi.training.lemmas.rules import NO_EDIT, Edit, Edits, Rule
from hinshi.training.lemmas.spelling import Casing, Shape, capitals_shape, casing_of
from hinshi.training.lemmas.trees import AffixTree, Example

# For each shape, unless the treebank shows otherwise.
WORD_CASINGS = (Casing.LOWER, Casing.LOWER, Casing.LOWER, Casing.LOWER, Casing.KEEP)
NAME_CASINGS = (Casing.TITLE, Casing.TITLE, Casing.UPPER, Casing.TITLE, Casing.KEEP)
TELLING_SUFFIX = 3  # letters that a word must share with others to lose its capitals as they do


class Context:
    def __init__(
        self,
        attested: Collection[Entry],
        derived: Iterable[Entry] = (),
        may_be_acronyms: bool = False,
    ) -> None:
        """`derived` words come from a dictionary, and teach only the trees."""
        self.entries = {entry.word: entry for entry in attested}
        self.inflects = inflects(attested)
        self.names = 2 * sum(entry.spelling != entry.lemma for entry in attested) > len(attested)
        # What happens to the commas of one number says nothing reliable about those of the next.
        entries = [entry for entry in attested if _is_affixal(entry)]
        derived = list(filter(_is_affixal, derived))
        self.casings = self._casing_trees(entries, derived, may_be_acronyms)
        endings = [self._ending_example(entry) for entry in entries]
        for entry in derived if self.inflects else ():
            endings.append(Example(entry.word[::-1], entry.ending, len(entry.ending.removed)))
            entries.append(entry)
        self.endings = AffixTree(endings, NO_EDIT)
        self.beginnings = AffixTree(
            [Example(e.word, e.beginning, len(e.beginning.removed)) for e in entries], NO_EDIT
        )

    def edits(self, word: str) -> Edits:
        return self.beginnings.label(word), self.endings.label(word[::-1])

    def predict(self, word: str) -> Rule:
        """The rule that the trees give."""
        backwards = word[::-1]
        return Rule(*self.edits(word), tuple([tree.label(backwards) for tree in self.casings]))

    def rule(self, entry: Entry, fallback: Rule, is_common: bool) -> Rule:
        """The rule for a word, in whatever case it may be typed.

        A word is common if some class writes it in small letters.
        """
        usual = casing_of(entry.spelling)
        if usual == Casing.KEEP or (usual != Casing.LOWER and self._is_respelled(entry)):
            return Rule(NO_EDIT, Edit(entry.word, entry.spelling), (Casing.KEEP,) * len(Shape))
        casings = list(fallback.casings)
        for shape in _shapes_of(entry.word):
            votes: Counter[Casing] = Counter()
            for (seen, spelling), count in entry.spellings.items():
                if seen == shape:
                    votes[casing_of(spelling)] += 2 * count
            # Worth more than one sighting and less than two, as annotation of case is uneven.
            votes[self._expected_casing(entry, shape, is_common)] += 3
            casings[shape] = votes.most_common(1)[0][0]
        return Rule(entry.beginning, entry.ending, tuple(casings))

    def _expected_casing(self, entry: Entry, shape: Shape, is_common: bool) -> Casing:
        usual = casing_of(entry.spelling)
        if self.names:
            if shape == Shape.INITIAL:
                return Casing.TITLE
            return NAME_CASINGS[shape] if usual == Casing.LOWER else usual
        if shape == Shape.SMALL and is_common:
            return Casing.LOWER
        return usual

    @staticmethod
    def _is_respelled(entry: Entry) -> bool:
        """Would one of the lemma's capitals have to come from an edit?"""
        before, after = entry.beginning.added, entry.ending.added
        spelling = entry.spelling
        return entry.beginning != NO_EDIT or not (
            spelling.startswith(before) and spelling.endswith(after)
        )

    def _ending_example(self, entry: Entry) -> Example[Edit]:
        # "underwent" follows "went", but the end of a word is "was" or "men" by chance too often,
        # unless a hyphen comes before it.
        models = self.inflects and entry.occurrences >= WELL_ATTESTED
        word = "-" + entry.word if models and len(entry.word) <= 3 else entry.word
        return Example(word[::-1], entry.ending, len(entry.ending.removed), models)

    def _casing_trees(
        self, attested: list[Entry], derived: list[Entry], may_be_acronyms: bool
    ) -> list[AffixTree[Casing]]:
        examples: list[list[Example[Casing]]] = [[] for _ in Shape]
        reach = TELLING_SUFFIX if may_be_acronyms else 0
        for entry in attested:
            backwards = entry.word[::-1]
            for shape, spelling in entry.spellings:
                casing = casing_of(spelling)
                if shape == Shape.MIXED:  # Some treebanks make "TVs" "tv", but "APIs" is "API".
                    casing = Casing.LOWER if casing == Casing.LOWER else Casing.KEEP
                    examples[shape].append(Example(backwards, casing, reach))
                elif shape < Shape.SHORT_CAPITALS or not may_be_acronyms:
                    examples[shape].append(Example(backwards, casing))
        # A long word in capitals is shouted if it ends as words do, and else it is an acronym.
        for entry in attested + derived if may_be_acronyms else attested:
            casing = casing_of(entry.spelling)
            if capitals_shape(entry.word) == Shape.LONG_CAPITALS and casing != Casing.UPPER:
                examples[Shape.LONG_CAPITALS].append(Example(entry.word[::-1], casing, reach))
        defaults = list(NAME_CASINGS if self.names else WORD_CASINGS)
        if may_be_acronyms:
            defaults[Shape.SHORT_CAPITALS] = defaults[Shape.LONG_CAPITALS] = Casing.KEEP
        return [AffixTree(examples[shape], defaults[shape]) for shape in Shape]


def _is_affixal(entry: Entry) -> bool:
    return not any(map(str.isdigit, entry.beginning.removed + entry.ending.removed)) and (
        entry.beginning == NO_EDIT or entry.word[0].isalpha()
    )


def _shapes_of(word: str) -> tuple[Shape, ...]:
    """The shapes in which a word is likely to be typed."""
    if word == word.upper():
        return ()
    return Shape.SMALL, Shape.INITIAL, capitals_shape(word)
