"""The steps from a model's sources to its lemma tensors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.lemmas.analyses import NAMES, Analysis, Matches
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.cells import AddedCells
from hinshi.training.lemmas.classes import Classes, Example
from hinshi.training.lemmas.edits import find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.examples import (
    MIN_INFLECTED_FRACTION,
    contested_forms,
    inflected_fractions,
    inflecting_contexts,
    sure_examples,
)
from hinshi.training.lemmas.export import Exporter
from hinshi.training.lemmas.guesser import learn_trees, pack_casing_trees, pack_known_lemmas
from hinshi.training.lemmas.known import KnownLemmas, listed_bonuses
from hinshi.training.lemmas.neighbours import learn_choices, pack_choices
from hinshi.training.lemmas.readings import (
    Ranker,
    Readings,
)
from hinshi.training.lemmas.sources import LemmaSources
from hinshi.training.lemmas.tables import ExceptionTables
from hinshi.training.lemmas.treebank import (
    dropped_separator,
)
from hinshi.training.normal_form import normal_form_arrays

ROUNDS = 2  # of guessing, each of which teaches the next
MAX_WORD_LIST_SIZE = 400_000
MAX_FIRST_EXAMPLES = 120_000  # The first trees only propose candidates, so a sample will do.


def learn_lemmatizer(
    sources: LemmaSources,
    analysis_names: Sequence[Analysis],
    model: Arrays | None = None,
    has_head: bool = False,
    report: Callable[[str], None] | None = None,
) -> tuple[Arrays, AddedCells]:
    """The `lemmas.*` tensors for a model's analyses. There are none if no source has lemmas.

    `model` holds its normal form. One that `has_head` can gain the cells that a dictionary adds.
    """
    has_forms = any(row.form != row.lemma for row in sources.dictionary)
    has_lemmas = any(any(sentence.lemmas) for sentence in sources.treebank)
    if not (has_lemmas or has_forms or sources.silver_lemmas):
        return {}, AddedCells()
    normal_form = {name: (model or normal_form_arrays())[name] for name in normal_form_arrays()}
    evidence = Evidence(sources, analysis_names, normal_form, has_head)
    learner = _Learner(evidence, sources)
    for _ in range(ROUNDS):
        ranker, readings = learner.find_readings()

    exporter = Exporter(learner.final_guesser(), evidence, learner.classes, learner.capitals)
    arrays = exporter.export(readings | ranker.corrections(evidence.misspelt), ranker)
    if exporter.dropped and report:
        report(f"The lemma tables are full, so {len(exporter.dropped):,} rare words get a guess.")
    arrays |= learn_choices(evidence, sources.silver_sentences, learner.classes)
    lemma_arrays = {name: array for name, array in arrays.items() if name.startswith("lemmas.")}
    return lemma_arrays, evidence.cells


class _Learner:
    """A guesser shows which lemmas exist, and so gives more words a lemma. They teach the next."""

    def __init__(self, evidence: Evidence, sources: LemmaSources) -> None:
        self._evidence = evidence
        self._has_silver = bool(sources.silver_words)
        listed = islice(sources.word_list, MAX_WORD_LIST_SIZE)
        self._word_list = dict.fromkeys(map(evidence.orthography.fold, listed))

        self._sure = sure_examples(evidence)
        self._explained: list[Example] = []  # by a guesser
        self.classes = Classes(self._sure, evidence.analyses)
        self._fractions = inflected_fractions(self._sure, self.classes)
        self._inflecting = inflecting_contexts(self._fractions, self.classes)
        self._contested = contested_forms(
            self._sure, evidence.dictionary, self.classes, self._inflecting
        )
        self._text: Counter[tuple[str, int]] = Counter()  # by word and class
        for (word, analysis), count in evidence.text.items():
            self._text[word, self.classes.of_analysis[analysis]] += count

        counts = evidence.gold + evidence.silver
        self.capitals = Capitals(counts, evidence.dictionary, self.classes, evidence.orthography)
        self._base = evidence.letters | evidence.analyses.to_arrays()
        self._base |= pack_casing_trees(self.capitals)
        bonuses = listed_bonuses(evidence.dictionary, evidence.attested)
        self._known = pack_known_lemmas(bonuses, self.classes, self.capitals)

    def find_readings(self) -> tuple[Ranker, Readings]:
        evidence = self._evidence
        trees = self._trees(_sample(self._sure) + _sample(self._explained))
        trees |= ExceptionTables(trees).to_arrays()
        guesser = _native.LemmaGuesser(to_tensors(trees | self._known))
        known = KnownLemmas(
            evidence.dictionary, evidence.attested, self._word_list, self.classes, guesser
        )
        known.add_text(self._text)
        listed = [] if self._has_silver else known.search_word_list(self._inflecting)
        bonuses = known.bonuses(self._inflecting_parts_of_speech())
        self._known = pack_known_lemmas(bonuses, self.classes, self.capitals)

        guesser = _native.LemmaGuesser(to_tensors(trees | self._known))
        ranker = Ranker(evidence, self._text, self.classes, known, guesser, self._fractions)
        readings = ranker.readings(self._contested + listed)
        self._explained = []
        for (word, context), lemma in readings.items():
            upos = self.classes.upos[context]
            if (word, context) in self._text and not ranker.sure_lemmas(word, upos):
                matches = Matches((self.classes.representative[context],), True)
                self._explained.append(Example(word, upos, matches, find_edits(word, lemma)))
        return ranker, readings

    def final_guesser(self) -> Arrays:
        """All that the engine needs but the tables of exceptions."""
        arrays = self._trees(self._sure + self._explained) | self._known
        separator = dropped_separator(self._evidence.gold)
        arrays["lemmas.thousands_separator"] = np.array([ord(separator or "\0")], np.uint8)
        return arrays | pack_choices({})  # Those depend on neighbours, and come after the checks.

    def _trees(self, examples: Sequence[Example]) -> Arrays:
        analyses = self._evidence.analyses
        return self._base | learn_trees(examples, self.classes, analyses, self._inflecting)

    def _inflecting_parts_of_speech(self) -> set[str]:
        inflecting = {self.classes.upos[context] for context in self._inflecting}
        names = self.classes.group.get(NAMES)
        if names is not None and self._fractions[names] < MIN_INFLECTED_FRACTION:
            inflecting.discard(NAMES)  # There are many, and few of them inflect.
        return inflecting


def _sample(examples: list[Example]) -> list[Example]:
    """The treebank's come first, and all stay."""
    step = 1 + len(examples) // MAX_FIRST_EXAMPLES
    half = MAX_FIRST_EXAMPLES // 2
    return examples[:half] + examples[half::step]
