"""Gather what the sources say about each word, before anything is guessed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from hinshi.training.arrays import Arrays
from hinshi.training.data.tag_set import Analysis
from hinshi.training.lemmas.analyses import Analyses
from hinshi.training.lemmas.annotation_errors import without_errors
from hinshi.training.lemmas.cells import AddedCells, find_cells
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.sources import LemmaSources
from hinshi.training.lemmas.spelling import CachedOrthography, learn_letters
from hinshi.training.lemmas.treebank import Occurrence, index_by_word, is_typo, occurrences


class Evidence:
    """The sources of lemmas, indexed by word.

    Attributes:
        analyses: The model's analyses, followed by those of `cells`.
        cells: What the dictionary adds to the analyses, if `adds_cells` is true.
        orthography: The reader of spellings, whose tensors are `letter_arrays`.
        dictionary: All the dictionaries.
        sentences: The words of each sentence of the treebank.
        gold: How often the treebank has each of those.
        silver: The same for silver text, where it has lemmas.
        word_counts: How often each word has each analysis, in the treebank and all silver text.
        treebank: The lemmas that the treebank attests, without its typos and annotation errors.
        attested: Those, and the silver text's lemmas of other words.
        misspelt: The lemmas of the treebank's typos.
    """

    def __init__(
        self,
        sources: LemmaSources,
        analysis_names: Sequence[Analysis],
        normal_form: Arrays,
        adds_cells: bool,
    ) -> None:
        self.analyses = Analyses(analysis_names)
        self.sentences = [
            list(occurrences(sentence, self.analyses)) for sentence in sources.treebank
        ]
        self.gold = Counter(chain.from_iterable(self.sentences))
        self.silver = _silver_occurrences(sources.silver_lemmas, self.analyses)
        tagged_forms = {occurrence.form for occurrence in self.gold if occurrence.upos}
        self.letter_arrays = normal_form | learn_letters(tagged_forms)
        self.orthography = CachedOrthography(self.letter_arrays)
        self.word_counts = self._count_words_and_analyses(sources)

        typos = {word: count for word, count in self.gold.items() if word.is_misspelt}
        others = {word: count for word, count in self.gold.items() if not word.is_misspelt}
        self.misspelt = index_by_word(typos, self.orthography)
        gold_lemmas = index_by_word(others, self.orthography)

        rows = sources.dictionary
        self.dictionary = Dictionary(rows, gold_lemmas, self.analyses, self.orthography)
        self.cells = AddedCells()
        if adds_cells:
            self.cells = find_cells(self.dictionary, self.word_counts, self.analyses)
        if self.cells.analyses:  # The dictionary's rows must be matched with the new analyses too.
            self.analyses = self.analyses.extended(self.cells.analyses)
            self.dictionary = Dictionary(rows, gold_lemmas, self.analyses, self.orthography)

        self.treebank = without_errors(gold_lemmas, self.dictionary, has_conventions=True)
        silver_lemmas = index_by_word(self.silver, self.orthography)
        silver_lemmas = without_errors(silver_lemmas, self.dictionary, has_conventions=False)
        self.attested = silver_lemmas | self.treebank

    def _count_words_and_analyses(self, sources: LemmaSources) -> Counter[tuple[str, int]]:
        """Return the counts of words that have letters, and set the uses of each analysis."""
        counts: Counter[tuple[str, int]] = Counter()
        for form, analysis, count in self._tagged_forms(sources):
            spelling = self.orthography.read(form)
            if analysis is None or not spelling:
                continue
            self.analyses.uses[analysis] += count
            if any(map(str.isalpha, spelling.word)):
                counts[spelling.word, analysis] += count
        return counts

    def _tagged_forms(self, sources: LemmaSources) -> Iterator[tuple[str, int | None, int]]:
        """Yield each form and analysis of the treebank and the silver text, with its count."""
        for occurrence, count in self.gold.items():
            yield occurrence.form, occurrence.analysis, count
        for (form, tags), count in sources.silver_words.items():
            _, analysis = self.analyses.find(*tags)
            yield form, analysis, count


def _silver_occurrences(
    silver_lemmas: Mapping[tuple[str, ...], int], analyses: Analyses
) -> Counter[Occurrence]:
    counts: Counter[Occurrence] = Counter()
    for (form, given_upos, xpos, feats, lemma), count in silver_lemmas.items():
        if is_typo(feats):
            continue
        upos, analysis = analyses.find(given_upos, xpos, feats)
        if analysis is None:  # The model lacks these features, but may have the other tags.
            upos, analysis = analyses.find(given_upos, xpos, None)
        counts[Occurrence(form, upos, analysis, lemma)] += count
    return counts
