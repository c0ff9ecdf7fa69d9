"""What the sources say about each word, before anything is guessed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from hinshi.training.arrays import Arrays
from hinshi.training.data.labels import Partial
from hinshi.training.lemmas.analyses import Analyses, Analysis
from hinshi.training.lemmas.cells import AddedCells, find_cells
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.sources import LemmaSources
from hinshi.training.lemmas.spelling import Orthography, learn_letters
from hinshi.training.lemmas.treebank import Attested, Occurrence, by_word, is_typo, occurrences


class Evidence:
    def __init__(
        self,
        sources: LemmaSources,
        names: Sequence[Analysis],
        normal_form: Arrays,
        adds_cells: bool,
    ) -> None:
        self.analyses = Analyses(names)
        self.sentences = [list(occurrences(each, self.analyses)) for each in sources.treebank]
        self.gold = Counter(chain.from_iterable(self.sentences))
        self.silver = _taught(sources.silver_lemmas, self.analyses)
        self.letters = normal_form | learn_letters({each.form for each in self.gold if each.upos})
        self.orthography = Orthography(self.letters)
        self.text = _count_words(self.gold, sources.silver_words, self.analyses, self.orthography)

        correct = self._gold_words(are_misspelt=False)
        self.misspelt = self._gold_words(are_misspelt=True)
        self.dictionary = Dictionary(sources.dictionary, correct, self.analyses, self.orthography)
        self.cells = (
            find_cells(self.dictionary, self.text, self.analyses) if adds_cells else AddedCells()
        )
        if self.cells.analyses:  # Its rows must be matched with those too.
            self.analyses = self.analyses.extended(self.cells.analyses)
            self.dictionary = Dictionary(
                sources.dictionary, correct, self.analyses, self.orthography
            )

        self.treebank = self.dictionary.without_slips(correct, may_be_convention=True)
        of_teacher = by_word(self.silver, self.orthography)
        of_teacher = self.dictionary.without_slips(of_teacher, may_be_convention=False)
        self.attested = of_teacher | self.treebank
        self.taught = of_teacher.keys() - self.treebank.keys()  # by a teacher alone

    def _gold_words(self, are_misspelt: bool) -> Attested:
        counts = {each: n for each, n in self.gold.items() if each.is_misspelt == are_misspelt}
        return by_word(counts, self.orthography)


def _taught(lemmas: Mapping[tuple[str, ...], int], analyses: Analyses) -> Counter[Occurrence]:
    taught: Counter[Occurrence] = Counter()
    for (form, upos, xpos, feats, lemma), count in lemmas.items():
        found = analyses.find(upos, xpos, feats)
        if found[1] is None:
            found = analyses.find(upos, xpos, None)
        if not is_typo(feats):
            taught[Occurrence(form, *found, lemma)] += count
    return taught


def _count_words(
    gold: Mapping[Occurrence, int],
    silver: Mapping[tuple[str, Partial], int],
    analyses: Analyses,
    orthography: Orthography,
) -> Counter[tuple[str, int]]:
    """How often each word has each analysis. It also notes the uses of each analysis."""
    counts: Counter[tuple[str, int]] = Counter()
    of_gold = (((each.form, each.analysis), count) for each, count in gold.items())
    of_silver = (((form, analyses.find(*tags)[1]), n) for (form, tags), n in silver.items())
    for (form, analysis), count in chain(of_gold, of_silver):
        spelling = orthography.read(form)
        if analysis is not None and spelling:
            analyses.uses[analysis] += count
            if any(map(str.isalpha, spelling.word)):
                counts[spelling.word, analysis] += count
    return counts
