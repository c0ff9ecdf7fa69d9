"""Decide which letters of a lemma are capitals, however its form is typed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hinshi.training.data.recasing import capitalize
from hinshi.training.lemmas.affix_trees import AffixTree, TreeExample, grow_tree
from hinshi.training.lemmas.analyses import NO_TAG, PROPN
from hinshi.training.lemmas.contexts import Contexts
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.spelling import CachedOrthography, Casing, Shape, Spelling
from hinshi.training.lemmas.treebank import LemmaKey, Occurrence

UPOS_WITH_ACRONYMS = ("NOUN", PROPN, "X", NO_TAG)
UPPER_CASE_SHAPES = (Shape.SHORT_UPPER, Shape.LONG_UPPER)
# The shapes of acronyms: "CPU", "UNESCO" and "APIs".
ACRONYM_SHAPES = (*UPPER_CASE_SHAPES, Shape.MIXED)
# A word in capitals with more letters than this has the shape `LONG_UPPER`.
MAX_SHORT_ACRONYM_LENGTH = 4

# If a smaller fraction of its acronyms keep a capital, a treebank has all lemmas in lower case.
MIN_KEPT_ACRONYM_FRACTION = 0.2
# Treebanks are inconsistent about case, so a dictionary outweighs one occurrence, though not two.
TREEBANK_VOTES = 2
DICTIONARY_VOTES = 3
# A context keeps an initial capital if this many more of its words keep it than lose it.
MIN_KEPT_CAPITAL_MARGIN = 10
# An unknown word in capitals is an acronym, unless this many of its last letters are a word's.
MIN_TELLING_SUFFIX = 3
# Endings say less about case than about inflection, so these trees need a higher gain for a node.
MIN_CASING_GAIN = 12.0


class _SpeltWord(NamedTuple):
    form: Spelling
    lemma: Spelling
    upos: str
    context: int
    frequency: int


class Capitals:
    """The conventions for capitals in lemmas, learned from tagged text and a dictionary."""

    def __init__(
        self,
        counts: Mapping[Occurrence, int],
        dictionary: Dictionary,
        contexts: Contexts,
        orthography: CachedOrthography,
    ) -> None:
        self._contexts = contexts
        self._orthography = orthography
        self._words = self._read_words(counts)
        self._lemmas_have_capitals = self._keeps_acronyms()
        self._votes = self._count_spellings(dictionary)
        self._capitalized_upos = self._find_capitalized_upos()
        self._contexts_keeping_capital = self._find_contexts_keeping_capital()

    def _read_words(self, counts: Mapping[Occurrence, int]) -> list[_SpeltWord]:
        words = []
        for occurrence, count in counts.items():
            form = self._orthography.read(occurrence.form)
            lemma = self._orthography.read(occurrence.lemma or "")
            if not form or not lemma or not occurrence.upos or occurrence.is_misspelt:
                continue
            if occurrence.analysis is None:
                context = self._contexts.group[occurrence.upos]
            else:
                context = self._contexts.of_analysis[occurrence.analysis]
            words.append(_SpeltWord(form, lemma, occurrence.upos, context, count))
        return words

    def _keeps_acronyms(self) -> bool:
        """Return False for a treebank that writes even acronyms' lemmas in lower case."""
        is_kept = [
            word.lemma.shape != Shape.LOWER
            for word in self._words
            if word.upos in UPOS_WITH_ACRONYMS and word.form.shape in ACRONYM_SHAPES
        ]
        return sum(is_kept) >= MIN_KEPT_ACRONYM_FRACTION * len(is_kept)

    def _count_spellings(self, dictionary: Dictionary) -> dict[LemmaKey, Counter[str]]:
        """Return the votes for each way of writing each lemma."""
        typed_in_lower_case = {
            (word.lemma.word, word.upos) for word in self._words if word.form.shape == Shape.LOWER
        }
        votes: dict[LemmaKey, Counter[str]] = defaultdict(Counter)
        for word in self._words:
            lemma = word.lemma.word
            key = (lemma, word.upos)
            is_ordinary = key in typed_in_lower_case or lemma in dictionary.spellings.get(key, ())
            spelling = word.lemma.written
            if not is_ordinary and self._is_lower_cased_acronym(word):
                spelling = lemma.upper()
            votes[key][spelling] += TREEBANK_VOTES * word.frequency
        for (lemma, upos), spellings in dictionary.spellings.items():
            for spelling in sorted(spellings, reverse=True):  # Lower case is first, and wins a tie.
                choice = spelling if self._lemmas_have_capitals else lemma
                votes[lemma, upos][choice] += DICTIONARY_VOTES
        return dict(votes)

    def _is_lower_cased_acronym(self, word: _SpeltWord) -> bool:
        """Return whether an acronym lost its capitals, as when "APIs" has the lemma "api"."""
        return (
            self._may_be_acronym(word.upos)
            and word.lemma.shape == Shape.LOWER
            and 1 < len(word.lemma.word) <= MAX_SHORT_ACRONYM_LENGTH
            and word.form.written.startswith(word.lemma.word.upper())
        )

    def _find_capitalized_upos(self) -> set[str]:
        """Return the parts of speech in which most lemmas have a capital, such as German nouns."""
        margins = Counter({PROPN: 1})  # Names have one unless the data says otherwise.
        for (_, upos), votes in self._votes.items():
            casing = self._orthography.casing_of(_winner(votes))
            if casing == Casing.TITLE:
                margins[upos] += 1
            elif casing == Casing.LOWER:
                margins[upos] -= 1
        return {upos for upos, margin in margins.items() if margin > 0}

    def _find_contexts_keeping_capital(self) -> set[int]:
        """Return the contexts in which a capitalized form has a capitalized lemma.

        Besides the capitalized parts of speech, there may be classes such as adjectives in names.
        """
        if not self._lemmas_have_capitals:
            return set()
        margins: Counter[int] = Counter()
        for word in self._words:
            if word.form.shape == Shape.TITLE:
                margins[word.context] += 1 if word.lemma.shape == Shape.TITLE else -1
        return {
            context
            for context, upos in enumerate(self._contexts.upos)
            if upos in self._capitalized_upos or margins[context] >= MIN_KEPT_CAPITAL_MARGIN
        }

    def usual_spelling(self, lemma: str, upos: str) -> str | None:
        """Return how a lemma is usually written, or None if no source has it."""
        votes = self._votes.get((lemma, upos))
        return _winner(votes) if votes else None

    def casing(self, lemma: str, upos: str) -> Casing:
        """Return the casing that the guesser gives a known lemma. `KEEP` leaves it to the trees."""
        votes = self._votes.get((lemma, upos))
        if not votes:
            return Casing.KEEP
        if votes[lemma] >= DICTIONARY_VOTES and upos not in self._capitalized_upos:
            return Casing.LOWER
        return self._orthography.casing_of(_winner(votes))

    def spelling(self, lemma: str, context: int, shape: int) -> str | None:
        """Return how to write the lemma of a form with this shape.

        None means that the lemma keeps the capitals of its form.
        """
        upos = self._contexts.upos[context]
        may_be_acronym = self._may_be_acronym(upos)
        if len(lemma) == 1 and may_be_acronym:  # as in "vitamin C"
            return None
        votes = self._votes.get((lemma, upos))
        if not votes:
            return self._default_spelling(lemma, context, shape)

        usual = _winner(votes)
        usual_casing = self._orthography.casing_of(usual)
        if shape == Shape.LOWER and upos not in self._capitalized_upos:
            # "it" in lower case is not the acronym "IT", but "english" is "English".
            is_usually_acronym = may_be_acronym and usual_casing == Casing.UPPER
            return lemma if is_usually_acronym or votes[lemma] >= DICTIONARY_VOTES else usual
        keeps_capital = shape == Shape.TITLE and context in self._contexts_keeping_capital
        if keeps_capital and usual_casing != Casing.KEEP:
            return None
        if may_be_acronym:
            if shape in UPPER_CASE_SHAPES and lemma.upper() in votes:
                return lemma.upper()
            if shape == Shape.MIXED or (shape == Shape.SHORT_UPPER and upos == PROPN):
                return None  # as in "APIs", or the name "WHO"
        return usual

    def _may_be_acronym(self, upos: str) -> bool:
        return self._lemmas_have_capitals and upos in UPOS_WITH_ACRONYMS

    def _default_spelling(self, lemma: str, context: int, shape: int) -> str | None:
        casing = self._default_casing(context, shape)
        if casing == Casing.LOWER:
            return lemma
        if casing == Casing.TITLE:
            return capitalize(lemma)
        return None

    def _default_casing(self, context: int, shape: int) -> Casing:
        upos = self._contexts.upos[context]
        if shape in ACRONYM_SHAPES and self._may_be_acronym(upos):
            return Casing.KEEP
        if shape == Shape.TITLE and context in self._contexts_keeping_capital:
            return Casing.TITLE
        if upos in self._capitalized_upos and self._lemmas_have_capitals:
            return Casing.TITLE
        return Casing.LOWER

    def trees(self) -> list[AffixTree[Casing]]:
        """Return a tree for each context and shape, which gives an unknown lemma its casing."""
        examples: dict[tuple[int, int], list[TreeExample[Casing]]] = defaultdict(list)
        for form, lemma, upos, context, _ in self._words:
            if form.word == form.word.upper():
                continue  # It has no letters with case.
            casing = self._orthography.casing_of(lemma.written)
            backwards = form.word[::-1]
            may_be_acronym = self._may_be_acronym(upos)
            if not may_be_acronym or form.shape not in ACRONYM_SHAPES:
                examples[context, form.shape].append(TreeExample(backwards, casing))
            # An ordinary word, however it is typed here, shows that "HOUSTON" is no acronym.
            is_long = len(form.word) > MAX_SHORT_ACRONYM_LENGTH
            if may_be_acronym and is_long and casing != Casing.UPPER:
                example = TreeExample[Casing](backwards, casing, min_depth=MIN_TELLING_SUFFIX)
                examples[context, Shape.LONG_UPPER].append(example)

        trees = []
        for context in range(len(self._contexts)):
            for shape in Shape:
                default = self._default_casing(context, shape)
                trees.append(grow_tree(examples[context, shape], default, MIN_CASING_GAIN))
        return trees


def _winner(votes: Counter[str]) -> str:
    [(spelling, _)] = votes.most_common(1)
    return spelling
