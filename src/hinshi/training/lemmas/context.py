"""The lemma rules of one tag pair, or of a group of pairs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from hinshi.training.lemmas.evidence import Entry, Sightings
from hinshi.training.lemmas.rules import (
    NO_EDIT,
    Casing,
    Edit,
    Rule,
    Shape,
    capitals_shape,
    casing_of,
)
from hinshi.training.lemmas.trees import AffixTree, Example

WORD_CASINGS = (Casing.LOWER, Casing.LOWER, Casing.LOWER, Casing.LOWER, Casing.KEEP)
NAME_CASINGS = (Casing.TITLE, Casing.TITLE, Casing.UPPER, Casing.TITLE, Casing.KEEP)
INFLECTED_SHARE = 0.15  # Typos and abbreviations stay well below this share of a tag's words.
WELL_ATTESTED = 3  # occurrences of a word
PRODUCTIVE = 5  # words that must share an edit for it to be regular


class Context:
    def __init__(self, words: Mapping[str, Sightings]) -> None:
        entries = [Entry(word, sightings) for word, sightings in words.items()]
        changed = sum(entry.lemma != entry.word for entry in entries)
        self.inflects = changed > INFLECTED_SHARE * len(entries)
        self.names = 2 * sum(entry.spelling != entry.lemma for entry in entries) > len(entries)
        # A typo that hits upon a word, as "loose" for "lose" does, must not change that word.
        lemmas = {entry.lemma for entry in entries}
        self.entries = {
            entry.word: entry
            for entry in entries
            if self.inflects
            or entry.lemma == entry.word
            or entry.count >= WELL_ATTESTED
            or entry.word not in lemmas
        }
        # What happens to the commas of one number says nothing reliable about those of the next.
        entries = [e for e in self.entries.values() if _is_affixal(e)]
        self.beginnings = AffixTree(
            [Example(e.word, e.beginning, len(e.beginning.removed)) for e in entries], NO_EDIT
        )
        self.endings = AffixTree([self._ending_example(entry) for entry in entries], NO_EDIT)
        self.casings = self._casing_trees(entries)
        self.ending_counts = Counter(entry.ending for entry in entries)

    def predict(self, word: str) -> Rule:
        """The rule that the trees give."""
        backwards = word[::-1]
        casings = tuple(tree.label(backwards) for tree in self.casings)
        return Rule(self.beginnings.label(word), self.endings.label(backwards), casings)

    def is_regular(self, entry: Entry, predicted: Rule) -> bool:
        edits = entry.beginning, entry.ending
        return edits == predicted[:2] and self.ending_counts[entry.ending] >= PRODUCTIVE

    def attested(self, entry: Entry, fallback: Rule, is_common: bool) -> Rule:
        """The rule for a word of the treebank, in whatever case it may be typed."""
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
        # "underwent" follows "went", but the end of a word is "was" or "men" by chance too often.
        models = self.inflects and len(entry.word) > 3 and entry.count >= WELL_ATTESTED
        return Example(entry.word[::-1], entry.ending, len(entry.ending.removed), models)

    def _casing_trees(self, entries: list[Entry]) -> list[AffixTree[Casing]]:
        examples: list[list[Example[Casing]]] = [[] for _ in Shape]
        for entry in entries:
            backwards = entry.word[::-1]
            for shape, spelling in entry.spellings:
                casing = casing_of(spelling)
                if shape == Shape.MIXED and casing != Casing.LOWER:
                    casing = Casing.KEEP
                # New words in short capitals are acronyms more than they are common words shouted.
                shouted = shape == Shape.SHORT_CAPITALS and len(entry.spellings) > 1
                if not shouted:
                    examples[shape].append(Example(backwards, casing))
            # Few long words are acronyms, so each stands for itself typed in the wrong case.
            if capitals_shape(entry.word) == Shape.LONG_CAPITALS and entry.word.isalpha():
                examples[Shape.LONG_CAPITALS].append(Example(backwards, casing_of(entry.spelling)))
                if self.names and entry.spelling != entry.lemma:
                    examples[Shape.SMALL].append(Example(backwards, Casing.TITLE))
        defaults = NAME_CASINGS if self.names else WORD_CASINGS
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
