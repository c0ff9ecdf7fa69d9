"""Which letters of a lemma are capitals, however its form is typed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping

from hinshi.training.lemmas.analyses import NAMES
from hinshi.training.lemmas.classes import Classes
from hinshi.training.lemmas.dictionary import Dictionary, Lemma
from hinshi.training.lemmas.spelling import CAPITALS, Casing, Orthography, Shape
from hinshi.training.lemmas.treebank import Occurrence
from hinshi.training.lemmas.trees import Example, Tree, grow_tree

NOMINAL = ("NOUN", NAMES, "X", "_")  # the parts of speech that have acronyms
# A treebank that keeps fewer of its acronyms than this writes all lemmas in lower case.
MIN_KEPT_FRACTION = 0.2
# A dictionary's spelling outweighs one occurrence and not two, as annotation of case is uneven.
TREEBANK_VOTES = 2
DICTIONARY_VOTES = 3
# An unknown word in capitals is an acronym, unless this many of its last letters are a word's.
TELLING_SUFFIX = 3
MIN_GAIN = 12.0
MIN_LEAD = 10  # of the words that keep their capital, over those that lose it


class Capitals:
    def __init__(
        self,
        counts: Mapping[Occurrence, int],
        dictionary: Dictionary,
        classes: Classes,
        orthography: Orthography,
    ) -> None:
        self._classes = classes
        self._orthography = orthography
        self._seen = []
        for each, count in counts.items():
            form = orthography.read(each.form)
            lemma = orthography.read(each.lemma or "")
            if form and lemma and each.upos and not each.is_misspelt:
                context = (
                    classes.group[each.upos]
                    if each.analysis is None
                    else classes.of_analysis[each.analysis]
                )
                self._seen.append((form, each.upos, context, lemma, count))
        self._keeps_acronyms = self._treebank_keeps_acronyms()
        self._votes = self._count_spellings(dictionary)
        leads: Counter[str] = Counter({NAMES: 1})
        for (_, upos), votes in self._votes.items():
            casing = orthography.casing_of(votes.most_common(1)[0][0])
            leads[upos] += {Casing.TITLE: 1, Casing.LOWER: -1}.get(casing, 0)
        self._capitalised = {upos for upos, lead in leads.items() if lead > 0}
        # In some classes of another part of speech, such as the adjectives of names, it stays too.
        kept: Counter[int] = Counter()
        for form, _, context, lemma, _ in self._seen:
            if form.shape == Shape.INITIAL:
                kept[context] += 1 if lemma.shape == Shape.INITIAL else -1
        self._keeps_initial = [
            self._keeps_acronyms and (upos in self._capitalised or kept[context] >= MIN_LEAD)
            for context, upos in enumerate(classes.upos)
        ]

    def _treebank_keeps_acronyms(self) -> bool:
        kept = [
            lemma.shape != Shape.SMALL
            for form, upos, _, lemma, _ in self._seen
            if upos in NOMINAL and form.shape != Shape.SMALL and form.shape != Shape.INITIAL
        ]
        return sum(kept) >= MIN_KEPT_FRACTION * len(kept)

    def _count_spellings(self, dictionary: Dictionary) -> dict[Lemma, Counter[str]]:
        typed_small = {
            (lemma.word, upos)
            for form, upos, _, lemma, _ in self._seen
            if form.shape == Shape.SMALL
        }
        votes: dict[Lemma, Counter[str]] = defaultdict(Counter)
        for form, upos, _, lemma, count in self._seen:
            key = lemma.word, upos
            spelling = lemma.written
            # A treebank may give "api" for one acronym and "CPU" for the next.
            is_word = key in typed_small or lemma.word in dictionary.spellings.get(key, ())
            is_typed_so = form.written.startswith(lemma.word.upper()) and 1 < len(lemma.word) <= 4
            if self._keeps_acronyms and upos in NOMINAL and is_typed_so and not is_word:
                spelling = lemma.word.upper() if lemma.shape == Shape.SMALL else spelling
            votes[key][spelling] += TREEBANK_VOTES * count
        for key, spellings in dictionary.spellings.items():
            for spelling in sorted(spellings, reverse=True):  # Lower case wins a tie.
                votes[key][spelling if self._keeps_acronyms else key[0]] += DICTIONARY_VOTES
        return dict(votes)

    def usual_spelling(self, lemma: str, upos: str) -> str | None:
        votes = self._votes.get((lemma, upos))
        return votes.most_common(1)[0][0] if votes else None

    def casing(self, lemma: str, upos: str) -> Casing:
        """For the forms that have no entry in a table. KEEP leaves it to the trees."""
        votes = self._votes.get((lemma, upos))
        if not votes:
            return Casing.KEEP
        if votes[lemma] >= DICTIONARY_VOTES and upos not in self._capitalised:
            return Casing.LOWER
        return self._orthography.casing_of(votes.most_common(1)[0][0])

    def spelling(self, lemma: str, context: int, shape: int) -> str | None:
        """For a form of this shape. None means that the lemma keeps the form's own capitals."""
        upos = self._classes.upos[context]
        may_be_acronym = self._may_be_acronym(upos)
        if len(lemma) == 1 and may_be_acronym:  # as in "vitamin C"
            return None
        votes = self._votes.get((lemma, upos))
        if not votes:
            casing = self._default(context, shape)
            return {Casing.LOWER: lemma, Casing.TITLE: lemma[0].upper() + lemma[1:]}.get(casing)
        usual = votes.most_common(1)[0][0]
        casing = self._orthography.casing_of(usual)
        if shape == Shape.SMALL and upos not in self._capitalised:
            is_acronym = may_be_acronym and casing == Casing.UPPER
            return lemma if votes[lemma] >= DICTIONARY_VOTES or is_acronym else usual
        if shape == Shape.INITIAL and self._keeps_initial[context] and casing != Casing.KEEP:
            return None
        if may_be_acronym and shape in CAPITALS and lemma.upper() in votes:
            return lemma.upper()
        is_short_name = shape == Shape.SHORT_CAPITALS and upos == NAMES
        return None if may_be_acronym and (shape == Shape.MIXED or is_short_name) else usual

    def _may_be_acronym(self, upos: str) -> bool:
        return self._keeps_acronyms and upos in NOMINAL

    def _default(self, context: int, shape: int) -> Casing:
        upos = self._classes.upos[context]
        if shape >= Shape.SHORT_CAPITALS and self._may_be_acronym(upos):
            return Casing.KEEP
        if shape == Shape.INITIAL and self._keeps_initial[context]:
            return Casing.TITLE
        return Casing.TITLE if upos in self._capitalised and self._keeps_acronyms else Casing.LOWER

    def trees(self) -> list[Tree[Casing]]:
        """For unknown lemmas: a tree for each context and shape."""
        examples: list[list[list[Example[Casing]]]] = [
            [[] for _ in Shape] for _ in self._classes.upos
        ]
        for form, upos, context, lemma, _ in self._seen:
            casing = self._orthography.casing_of(lemma.written)
            backwards = form.word[::-1]
            if form.word == form.word.upper():
                continue
            if not self._may_be_acronym(upos) or form.shape <= Shape.INITIAL:
                examples[context][form.shape].append((backwards, casing, 0, 1))
            if self._may_be_acronym(upos) and casing != Casing.UPPER and len(backwards) > 4:
                examples[context][Shape.LONG_CAPITALS].append(
                    (backwards, casing, TELLING_SUFFIX, 1)
                )
        return [
            grow_tree(own[shape], self._default(context, shape), MIN_GAIN)
            for context, own in enumerate(examples)
            for shape in Shape
        ]
