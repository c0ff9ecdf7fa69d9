"""The steps from a model's sources to its lemma tensors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.normal_form import normal_form_arrays
from hinshi.training.data.tag_set import Analysis
from hinshi.training.lemmas.analyses import PROPN, Matches
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.cells import AddedCells
from hinshi.training.lemmas.contexts import Contexts, LemmaExample, WordInContext
from hinshi.training.lemmas.edits import find_edits
from hinshi.training.lemmas.evidence import Evidence
from hinshi.training.lemmas.examples import InflectionRates, certain_examples, contested_forms
from hinshi.training.lemmas.export import Exporter
from hinshi.training.lemmas.guesser import learn_edit_trees, pack_casing_trees, pack_known_lemmas
from hinshi.training.lemmas.known import KnownLemmas, listed_bonuses
from hinshi.training.lemmas.neighbours import learn_neighbour_classifiers, pack_classifiers
from hinshi.training.lemmas.ranker import Ranker
from hinshi.training.lemmas.readings import Readings, find_readings
from hinshi.training.lemmas.sources import LemmaSources
from hinshi.training.lemmas.tables import ExceptionTables
from hinshi.training.lemmas.treebank import dropped_separator
from hinshi.training.lemmas.typos import typo_readings
from hinshi.training.reporting import Report

# Each round's guesser learns from the readings that the round before it found.
ROUNDS = 2
# The rest of a word list is mostly noise, and is not read.
MAX_WORD_LIST_SIZE = 400_000
# The guessers of those rounds only propose candidates, so a sample of the examples is enough.
SAMPLE_SIZE = 120_000


def learn_lemmatizer(
    sources: LemmaSources,
    analysis_names: Sequence[Analysis],
    model: Arrays | None = None,
    has_head: bool = False,
    report: Report | None = None,
) -> tuple[Arrays, AddedCells]:
    """Learn the lemmas of a model.

    Args:
        sources: The data to learn from.
        analysis_names: The model's analyses, in its order.
        model: The model's other tensors, of which only its normal form is read.
        has_head: Whether the model has a head that predicts features. Only then can it gain the
            analyses that a dictionary adds.
        report: A function that shows a message to the user.

    Returns:
        The `lemmas.*` tensors, or none if no source has lemmas, and the added analyses. Pass those
        to `with_added_analyses`.
    """
    if not sources.has_lemmas():
        return {}, AddedCells()
    normal_form = normal_form_arrays()
    if model:
        normal_form = {name: model[name] for name in normal_form}
    evidence = Evidence(sources, analysis_names, normal_form, adds_cells=has_head)

    learner = _GuesserLearner(evidence, sources)
    for _ in range(ROUNDS):
        ranker, readings = learner.run_round()
    readings |= typo_readings(evidence, learner.contexts, ranker)

    exporter = Exporter(learner.final_guesser(), evidence, learner.contexts, learner.capitals)
    arrays = exporter.export(readings, ranker)
    if exporter.dropped_words and report:
        count = len(exporter.dropped_words)
        report(f"The lemma tables are full, so the lemmas of {count:,} rare words will be guessed.")
    arrays |= learn_neighbour_classifiers(evidence, sources.silver_sentences, learner.contexts)
    lemma_arrays = {name: array for name, array in arrays.items() if name.startswith("lemmas.")}
    return lemma_arrays, evidence.cells


class _GuesserLearner:
    """Trains guessers in rounds. Each gives more words a lemma, and those words teach the next."""

    def __init__(self, evidence: Evidence, sources: LemmaSources) -> None:
        self._evidence = evidence
        self._has_silver = bool(sources.silver_words)
        words = islice(sources.word_list, MAX_WORD_LIST_SIZE)
        self._word_list = dict.fromkeys(map(evidence.orthography.fold, words))

        self._certain_examples = certain_examples(evidence)
        self._guessed_examples: list[LemmaExample] = []
        self.contexts = Contexts(self._certain_examples, evidence.analyses)
        self._rates = InflectionRates(self._certain_examples, self.contexts)
        self._contested = contested_forms(
            self._certain_examples, evidence.dictionary, self.contexts, self._rates
        )
        self._word_counts: Counter[WordInContext] = Counter()
        for (word, analysis), count in evidence.word_counts.items():
            self._word_counts[word, self.contexts.of_analysis[analysis]] += count

        counts = evidence.gold + evidence.silver
        self.capitals = Capitals(counts, evidence.dictionary, self.contexts, evidence.orthography)
        self._fixed_arrays = evidence.letter_arrays | evidence.analyses.to_arrays()
        self._fixed_arrays |= pack_casing_trees(self.capitals)
        bonuses = listed_bonuses(evidence.dictionary, evidence.attested)
        self._known_arrays = pack_known_lemmas(bonuses, self.contexts, self.capitals)

    def run_round(self) -> tuple[Ranker, Readings]:
        """Train new trees, find out which lemmas exist, and settle the readings with both."""
        trees = self._learn_trees(_sample(self._certain_examples) + _sample(self._guessed_examples))
        trees |= ExceptionTables(trees).to_arrays()  # The engine needs these, even if empty.

        known = KnownLemmas(self._evidence, self._word_list, self.contexts, self._guesser(trees))
        known.add_tagged_words(self._word_counts)
        contested = list(self._contested)
        if not self._has_silver:
            contested += known.search_word_list(self._rates.inflecting)
        bonuses = known.bonuses_to_store(self._inflecting_parts_of_speech())
        self._known_arrays = pack_known_lemmas(bonuses, self.contexts, self.capitals)

        ranker = Ranker(
            evidence=self._evidence,
            word_counts=self._word_counts,
            contexts=self.contexts,
            rates=self._rates,
            known=known,
            guesser=self._guesser(trees),  # It now has the new bonuses.
        )
        readings = find_readings(ranker, contested)
        self._guessed_examples = self._examples_from_guesses(readings, ranker)
        return ranker, readings

    def final_guesser(self) -> Arrays:
        """Return all that the engine needs, except for the tables of exceptions."""
        arrays = self._learn_trees(self._certain_examples + self._guessed_examples)
        arrays |= self._known_arrays
        separator = dropped_separator(self._evidence.gold)
        code_point = ord(separator) if separator else 0
        arrays["lemmas.thousands_separator"] = np.array([code_point], np.uint8)
        # Readings are checked without their neighbours, so those classifiers are added later.
        return arrays | pack_classifiers({})

    def _learn_trees(self, examples: Sequence[LemmaExample]) -> Arrays:
        analyses = self._evidence.analyses
        trees = learn_edit_trees(examples, self.contexts, analyses, self._rates.inflecting)
        return self._fixed_arrays | trees

    def _guesser(self, trees: Arrays) -> _native.LemmaGuesser:
        return _native.LemmaGuesser(to_tensors(trees | self._known_arrays))

    def _examples_from_guesses(self, readings: Readings, ranker: Ranker) -> list[LemmaExample]:
        """Return an example for each word of the tagged text whose lemma no source gives."""
        examples = []
        for (word, context), lemma in readings.items():
            upos = self.contexts.upos[context]
            if (word, context) in self._word_counts and not ranker.given_lemmas(word, upos):
                matches = Matches.of(self.contexts.representative[context])
                examples.append(LemmaExample(word, upos, matches, find_edits(word, lemma)))
        return examples

    def _inflecting_parts_of_speech(self) -> set[str]:
        inflecting = {self.contexts.upos[context] for context in self._rates.inflecting}
        # Names are too many to store, unless they inflect as a whole and not just in one class.
        if PROPN in inflecting and not self._rates.is_high(self.contexts.group[PROPN]):
            inflecting.remove(PROPN)
        return inflecting


def _sample(examples: list[LemmaExample]) -> list[LemmaExample]:
    """Keep the first examples, which are the treebank's, and thin out the rest."""
    step = 1 + len(examples) // SAMPLE_SIZE
    kept = SAMPLE_SIZE // 2
    return examples[:kept] + examples[kept::step]
