"""The steps from a model's sources to its lemma tensors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np

from hinshi import _native
from hinshi.training.arrays import Arrays, to_tensors
from hinshi.training.data.labels import Partial
from hinshi.training.lemmas.analyses import NAMES, Analyses, Analysis, Matches
from hinshi.training.lemmas.capitals import Capitals
from hinshi.training.lemmas.cells import Cells, find_cells
from hinshi.training.lemmas.classes import Classes, Example
from hinshi.training.lemmas.dictionary import Dictionary
from hinshi.training.lemmas.edits import find_edits
from hinshi.training.lemmas.export import Check, Exporter
from hinshi.training.lemmas.guesser import learn_trees, pack_casing_trees, pack_known_lemmas
from hinshi.training.lemmas.known import KnownLemmas, listed_bonuses
from hinshi.training.lemmas.neighbours import learn_choices, pack_choices
from hinshi.training.lemmas.readings import (
    MIN_INFLECTED_FRACTION,
    Ranker,
    Readings,
    contested_forms,
    inflected_fractions,
    inflecting_contexts,
    sure_examples,
)
from hinshi.training.lemmas.sources import Sources
from hinshi.training.lemmas.spelling import Orthography, learn_letters
from hinshi.training.lemmas.tables import Tables
from hinshi.training.lemmas.treebank import (
    WELL_ATTESTED,
    Attested,
    Occurrence,
    by_word,
    consistent_occurrences,
    dropped_separator,
    is_typo,
    occurrences,
)
from hinshi.training.normal_form import normal_form_arrays

ROUNDS = 2
MAX_LISTED_WORDS = 400_000
MAX_FIRST_EXAMPLES = 120_000  # The first trees only propose candidates, so a sample will do.


def learn_lemmatiser(
    sources: Sources,
    analysis_names: Sequence[Analysis],
    model: Arrays | None = None,
    has_head: bool = False,
    report: Callable[[str], None] | None = None,
) -> tuple[Arrays, Cells]:
    """The `lemmas.*` tensors for a model's analyses. There are none if no source has lemmas.

    `model` holds its normal form. One that `has_head` can gain the cells that a dictionary adds.
    """
    analyses = Analyses(analysis_names)
    tagged = [list(occurrences(sentence, analyses)) for sentence in sources.treebank]
    gold = Counter(chain.from_iterable(tagged))
    taught = _taught(sources.silver_lemmas, analyses)
    has_forms = any(row.form != row.lemma for row in sources.dictionary)
    if not taught and not has_forms and not any(each.lemma for each in gold):
        return {}, Cells()

    # What the sources say.
    base = {name: (model or normal_form_arrays())[name] for name in normal_form_arrays()}
    base |= learn_letters({each.form for each in gold if each.upos})
    orthography = Orthography(base)
    text = _count_words(gold, sources.silver_words, analyses, orthography)
    attested = by_word({each: n for each, n in gold.items() if not each.is_misspelt}, orthography)
    misspelt = by_word({each: n for each, n in gold.items() if each.is_misspelt}, orthography)
    dictionary = Dictionary(sources.dictionary, attested, analyses, orthography)
    cells = find_cells(dictionary, text, analyses) if has_head else Cells()
    if cells.analyses:
        analyses = analyses.extended(cells.analyses)
        dictionary = Dictionary(sources.dictionary, attested, analyses, orthography)
    base |= analyses.to_arrays()
    attested = dictionary.without_slips(attested, may_be_convention=True)
    exact = list(_exact_checks(gold, attested, dictionary.covered, analyses, orthography))
    of_teacher = dictionary.without_slips(by_word(taught, orthography), may_be_convention=False)
    only_taught = of_teacher.keys() - attested.keys()
    attested = of_teacher | attested

    # The words whose lemma is sure show which analyses inflect alike.
    sure = sure_examples(attested, only_taught, dictionary, text, analyses)
    classes = Classes(sure, analyses)
    fractions = inflected_fractions(sure, classes)
    inflecting = inflecting_contexts(fractions, classes)
    capitals = Capitals(gold + taught, dictionary, classes, orthography)
    needs_lemmas = {classes.upos[context] for context in inflecting}
    if NAMES in classes.group and fractions[classes.group[NAMES]] < MIN_INFLECTED_FRACTION:
        needs_lemmas.discard(NAMES)  # There are many, and few of them inflect.
    base |= pack_casing_trees(capitals)
    in_classes: Counter[tuple[str, int]] = Counter()
    for (word, analysis), count in text.items():
        in_classes[word, classes.of_analysis[analysis]] += count
    word_list = dict.fromkeys(map(orthography.fold, islice(sources.word_list, MAX_LISTED_WORDS)))

    # Each round's guesser shows which lemmas exist, and so gives more words a lemma. Those words
    # teach the next guesser.
    contested = contested_forms(sure, dictionary, classes, inflecting)
    explained: list[Example] = []
    bonuses = listed_bonuses(dictionary, attested)
    known_arrays = pack_known_lemmas(bonuses, classes, capitals)
    for _ in range(ROUNDS):
        trees = base | learn_trees(
            _sample(sure) + _sample(explained), classes, analyses, inflecting
        )
        trees |= Tables(trees).to_arrays()
        known = KnownLemmas(
            dictionary, attested, word_list, classes, _guesser(trees | known_arrays)
        )
        known.add_text(in_classes)
        listed = [] if sources.silver_words else known.search_word_list(inflecting)
        bonuses = known.bonuses(needs_lemmas)
        known_arrays = pack_known_lemmas(bonuses, classes, capitals)
        guesser = _guesser(trees | known_arrays)
        ranker = Ranker(
            attested, only_taught, dictionary, in_classes, classes, known, guesser, fractions
        )
        readings = ranker.readings(analyses, contested + listed)
        explained = list(
            _explained(
                {key: lemma for key, lemma in readings.items() if key in in_classes},
                ranker,
                classes,
            )
        )

    arrays = base | learn_trees(sure + explained, classes, analyses, inflecting) | known_arrays
    separator = dropped_separator(gold)
    arrays["lemmas.thousands_separator"] = np.array([ord(separator or "\0")], np.uint8)
    arrays |= pack_choices({})  # These depend on neighbours, so they are added after the checks.

    exporter = Exporter(arrays, attested, dictionary, analyses, classes, capitals, orthography)
    counts: Counter[str] = Counter()
    for (word, _), count in text.items():
        counts[word] += count
    arrays = exporter.export(readings | ranker.corrections(misspelt), ranker, exact, counts)
    if exporter.dropped and report:
        report(f"The lemma tables are full, so {len(exporter.dropped):,} rare words get a guess.")
    silver = (list(occurrences(sentence, analyses)) for sentence in sources.silver_sentences)
    arrays |= learn_choices(tagged, silver, attested, analyses, classes, orthography)
    return {name: array for name, array in arrays.items() if name.startswith("lemmas.")}, cells


def _guesser(arrays: Arrays) -> _native.LemmaGuesser:
    return _native.LemmaGuesser(to_tensors(arrays))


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


def _exact_checks(
    gold: Mapping[Occurrence, int],
    attested: Attested,
    covered: set[str],
    analyses: Analyses,
    orthography: Orthography,
) -> Iterator[Check]:
    """Lemmas that depend on more than a word's class, and those that a treebank insists on."""
    for (word, upos), seen in attested.items():
        if len({lemma for _, lemma in seen}) > 1:
            is_small = seen.total() <= WELL_ATTESTED and upos not in covered
            best = {
                analysis: (lemma, count) for (analysis, lemma), count in seen.most_common()[::-1]
            }
            for analysis, (lemma, count) in best.items():
                # One occurrence does not stand against many in the rest of the class.
                if analysis is not None and (count > 1 or is_small):
                    yield Check(word, analysis, lemma, ignores_case=True)
    for each in consistent_occurrences(gold, orthography):
        spelt = orthography.read(each.lemma or "")
        seen = attested.get((orthography.fold(each.form), each.upos or ""), Counter())
        if each.analysis is not None and spelt and seen[each.analysis, spelt.word]:
            yield Check(each.form, each.analysis, spelt.written)


def _sample(examples: list[Example]) -> list[Example]:
    """The treebank's come first, and all stay."""
    step = 1 + len(examples) // MAX_FIRST_EXAMPLES
    half = MAX_FIRST_EXAMPLES // 2
    return examples[:half] + examples[half::step]


def _explained(readings: Readings, ranker: Ranker, classes: Classes) -> Iterator[Example]:
    for (word, context), lemma in readings.items():
        upos = classes.upos[context]
        if not ranker.sure_lemmas(word, upos):
            matches = Matches((classes.representative[context],), True)
            yield Example(word, upos, matches, find_edits(word, lemma))
