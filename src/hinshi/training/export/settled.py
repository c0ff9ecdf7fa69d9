"""The table of settled analyses, which lets most words skip the head.

For most words, the pair of tags leaves no real choice: a plural noun is `Number=Plur`. So a pair
may have a default analysis, and a word may have an entry for a pair. An entry is one analysis, or
`OPEN` if the head must decide. The table records what the trained head answers on the training
text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import Arrays, Integers, to_arrays, to_tensors
from hinshi.training.data.batching import group_by_words
from hinshi.training.data.corpus import Corpus
from hinshi.training.data.tag_set import Analysis
from hinshi.training.features.encoder import index_words
from hinshi.training.features.keys import Keys, attributes_of, rows_of

# A form, and the only analysis that it has under that UPOS and XPOS, according to a dictionary.
GivenAnalysis = tuple[str, Analysis]

OPEN = 0xFFFF
ANALYSIS_BITS = 16
PREFIX = "settled."
MAX_ENTRIES = 20_000  # Each takes 6 bytes. Given analyses come on top of these.
MAX_WORDS = 4_000_000  # The head is run on this much of the training text.
WORDS_IN_BATCH = 200_000
# A word is settled if the head is expected to disagree with its entry at most this often.
MAX_WORD_ERROR = 0.002
# The same limit for a pair's default, on unseen words. It is estimated on rare words.
MAX_DEFAULT_ERROR = 0.02
MAX_RARE_COUNT = 10
# If adapting corrects an analysis on more than this fraction of its words, it is opened for all.
MAX_CORRECTED_FRACTION = 0.05


class _Occurrences(NamedTuple):
    """Words in running text."""

    keys: Keys  # The key of each word's entry, which is a hash of its form and its pair.
    analyses: Integers


class _EntryCounts(NamedTuple):
    """Occurrences, summed up for each distinct key, in order of key."""

    keys: Keys
    analyses: Integers  # The most frequent analysis.
    counts: Integers
    errors: Integers  # How often the word had another analysis.


def settled_analyses(
    arrays: Arrays, sentences: Iterable[Sequence[str]], given: Iterable[GivenAnalysis] = ()
) -> Arrays:
    """Return the table for an exported network. A network without a head needs none."""
    pair_of_analysis = arrays["pairs.of_analyses"].astype(np.int64)
    if len(arrays["pairs.classes"]) == len(pair_of_analysis):
        return {}
    tensors = to_tensors(_without_table(arrays))
    words = _count_entries(_run_head(tensors, sentences, pair_of_analysis))
    pairs = pair_of_analysis[words.analyses]
    has_choice = np.bincount(pair_of_analysis) > 1
    defaults = np.where(has_choice, _choose_defaults(words, pair_of_analysis), OPEN)
    is_settled = _is_settled(words, defaults[pairs], len(pair_of_analysis))
    analyses = np.where(is_settled, words.analyses, OPEN)

    # Exceptions to a default keep answers right, so they come before entries that only save time.
    needed = np.flatnonzero(has_choice[pairs] & (analyses != defaults[pairs]))
    only_saves_time = defaults[pairs[needed]] == OPEN
    order = np.lexsort((-words.counts[needed], only_saves_time))
    kept = needed[order[:MAX_ENTRIES]]
    entries = dict(zip(words.keys[kept].tolist(), analyses[kept].tolist(), strict=True))
    entries |= _given_entries(given, tensors, pair_of_analysis)
    return _table_arrays(entries, defaults)


def with_settled_analyses(
    model: Model, sentences: Iterable[Sequence[str]], given: Iterable[GivenAnalysis] = ()
) -> Model:
    """Return a model with a new table. `sentences` should be a few million words of its text."""
    arrays = _without_table(to_arrays(model.tensors))
    table = settled_analyses(arrays, sentences, given)
    return Model(model.description, to_tensors(arrays | table))


def corrected_table(base: Arrays, corpus: Corpus) -> Arrays:
    """Return the base model's table for adapting, opened wherever the corpus disagrees with it."""
    if f"{PREFIX}keys" not in base:
        return {}
    keys = base[f"{PREFIX}keys"]
    analyses = base[f"{PREFIX}analyses"]
    entries = dict(zip(keys.tolist(), analyses.tolist(), strict=True))
    defaults = np.full(len(corpus.tags.pairs), OPEN)
    defaults[: len(base[f"{PREFIX}defaults"])] = base[f"{PREFIX}defaults"]
    tensors = to_tensors(base)
    pair_of_analysis = corpus.tags.pair_of_analysis

    # The gold words are first checked alone, so that much other text cannot drown a correction.
    for word_count in (corpus.gold_words, min(len(corpus.words), MAX_WORDS)):
        labelled = _labelled_words(corpus, word_count, tensors)
        rows = rows_of(keys, labelled.keys)
        entry_answers = np.insert(analyses, 0, OPEN)[rows]
        answers = np.where(rows > 0, entry_answers, defaults[pair_of_analysis[labelled.analyses]])
        corrected_keys, withdrawn = _find_corrections(labelled, answers)
        entries |= dict.fromkeys(corrected_keys, OPEN)
        entries |= {key: OPEN for key, analysis in entries.items() if analysis in withdrawn}
        defaults[np.isin(defaults, list(withdrawn))] = OPEN
    return _table_arrays(entries, defaults)


def training_sentences(corpus: Corpus) -> Iterator[list[str]]:
    """Yield all the gold sentences, and an evenly spaced sample of the silver ones."""
    ends = corpus.lengths.cumsum()
    starts = ends - corpus.lengths
    forms = np.array(corpus.forms, object)
    step = 1 + corpus.silver_words // MAX_WORDS
    gold_count = len(corpus.gold)
    for index in chain(range(gold_count), range(gold_count, len(ends), step)):
        yield forms[corpus.words[starts[index] : ends[index]]].tolist()


def _find_corrections(labelled: _Occurrences, answers: Integers) -> tuple[list[int], set[int]]:
    """Return the entry keys whose answers are wrong, and the analyses that are widely wrong."""
    is_answered = answers != OPEN
    is_wrong = (answers != labelled.analyses)[is_answered]
    keys, first_indices, key_indices = np.unique(
        labelled.keys[is_answered], return_index=True, return_inverse=True
    )
    errors = np.bincount(key_indices, weights=is_wrong)
    is_corrected = errors > MAX_WORD_ERROR * np.bincount(key_indices)

    key_answers = answers[is_answered][first_indices]
    corrected_counts = np.bincount(key_answers, weights=is_corrected)
    corrected_fractions = corrected_counts / np.maximum(np.bincount(key_answers), 1)
    withdrawn = np.flatnonzero(corrected_fractions > MAX_CORRECTED_FRACTION)
    return keys[is_corrected].tolist(), set(withdrawn.tolist())


def _run_head(
    tensors: _native.Tensors, sentences: Iterable[Sequence[str]], pair_of_analysis: Integers
) -> _Occurrences:
    """Tag sentences with the engine."""
    engine = _native.Engine(tensors, kernel=0, is_fast=False, lexicon=None)
    # The engine returns an item of this tuple for each analysis, so here it returns the index.
    analysis_indices = tuple(range(len(pair_of_analysis)))
    listed = list(sentences)
    forms, words, lengths = index_words(listed)
    answers: list[int] = []
    for group in group_by_words(np.arange(len(listed)), lengths, WORDS_IN_BATCH):
        batch = [listed[index] for index in group]
        for tags in engine.tag_batch(batch, _native.Column.feats, analysis_indices, 1):
            answers += tags
    analyses = np.array(answers, np.int64)
    return _Occurrences(_entry_keys(forms, words, pair_of_analysis[analyses], tensors), analyses)


def _labelled_words(corpus: Corpus, word_count: int, tensors: _native.Tensors) -> _Occurrences:
    """Return those of the corpus's first words whose likeliest tags make a whole analysis."""
    tags = corpus.tags
    best_tags = corpus.cells[:word_count, :, 0, 0]
    is_given = corpus.cells[:word_count, :, 0, 1] > 0
    # To look analyses up by their tags, each combination of tags is coded as one number.
    shape = [len(names) for names in tags.names]
    analysis_codes = np.ravel_multi_index(tuple(tags.analyses.T), shape)
    word_codes = np.ravel_multi_index(tuple(best_tags.T), shape)
    order = np.argsort(analysis_codes)
    rows = rows_of(analysis_codes[order], word_codes)

    has_analysis = (is_given | tags.is_missing).all(axis=1) & (rows > 0)
    analyses = order[rows[has_analysis] - 1]
    words = corpus.words[:word_count][has_analysis]
    keys = _entry_keys(corpus.forms, words, tags.pair_of_analysis[analyses], tensors)
    return _Occurrences(keys, analyses)


def _given_entries(
    given: Iterable[GivenAnalysis], tensors: _native.Tensors, pair_of_analysis: Integers
) -> dict[int, int]:
    """Return the table's entries for the analyses that a dictionary gives."""
    index_of = {analysis: index for index, analysis in enumerate(_native.analyses(tensors))}
    listed = list(given)
    forms = [form for form, _ in listed]
    analyses = np.array([index_of[analysis] for _, analysis in listed], np.int64)
    keys = _entry_keys(forms, np.arange(len(listed)), pair_of_analysis[analyses], tensors)
    # Forms that share a key but not an analysis are left to the head.
    words = _count_entries(_Occurrences(keys, analyses))
    unanimous = np.where(words.errors == 0, words.analyses, OPEN)
    return dict(zip(words.keys.tolist(), unanimous.tolist(), strict=True))


def _entry_keys(
    forms: Sequence[str], words: Integers, pairs: Integers, tensors: _native.Tensors
) -> Keys:
    """Return the key of each word's entry. `words` are indices into `forms`."""
    attributes = attributes_of(forms, _native.NormalForm(tensors))
    keys = np.empty(len(words), np.uint32)
    _native.write_settled_keys(attributes, words.astype(np.int64), pairs, keys)
    return keys


def _count_entries(occurrences: _Occurrences) -> _EntryCounts:
    codes = (occurrences.keys.astype(np.int64) << ANALYSIS_BITS) | occurrences.analyses
    codes, counts = np.unique(codes, return_counts=True)
    # Sort by key, with each key's most frequent analysis first.
    order = np.lexsort((-counts, codes >> ANALYSIS_BITS))
    keys, analyses = np.divmod(codes[order], 1 << ANALYSIS_BITS)
    counts = counts[order]
    distinct, first_indices, key_indices = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.bincount(key_indices, weights=counts).astype(np.int64)
    return _EntryCounts(
        keys=distinct.astype(np.uint32),
        analyses=analyses[first_indices],
        counts=totals,
        errors=totals - counts[first_indices],
    )


def _choose_defaults(words: _EntryCounts, pair_of_analysis: Integers) -> Integers:
    """Return, for each pair, the analysis that nearly all of its rare words have, or `OPEN`."""
    is_rare = words.counts <= MAX_RARE_COUNT
    analyses = words.analyses[is_rare]
    counts = words.counts[is_rare]
    agreeing = counts - words.errors[is_rare]
    analysis_counts = np.bincount(analyses, weights=agreeing, minlength=len(pair_of_analysis))
    pair_count = pair_of_analysis.max() + 1
    # Adding 1 means that a pair with few words gets no default.
    totals = np.bincount(pair_of_analysis[analyses], weights=counts, minlength=pair_count) + 1
    chosen = np.flatnonzero(analysis_counts >= (1 - MAX_DEFAULT_ERROR) * totals[pair_of_analysis])
    defaults = np.full(pair_count, OPEN)
    defaults[pair_of_analysis[chosen]] = chosen
    return defaults


def _is_settled(words: _EntryCounts, defaults: Integers, analysis_count: int) -> NDArray[np.bool_]:
    """Return whether each word can skip the head. `defaults` has the default of each word's pair.

    A rare word is judged by how many common words with its analysis vary. German "sprang" stays
    open even if it was always in the third person, because other past tenses vary in person.
    """
    is_common = words.counts > MAX_RARE_COUNT
    analyses = words.analyses[is_common]
    varies = words.errors[is_common] > 0
    varying_words = np.bincount(analyses, weights=varies, minlength=analysis_count)
    common_words = np.bincount(analyses, minlength=analysis_count)
    # An analysis is assumed to vary until its words show otherwise.
    priors = (varying_words + 1) / (common_words + 1)
    expected_error = (words.errors + priors[words.analyses]) / (words.counts + 1)
    follows_default = (words.analyses == defaults) & (words.errors == 0)
    return np.asarray((expected_error <= MAX_WORD_ERROR) | follows_default)


def _table_arrays(entries: dict[int, int], defaults: Integers) -> Arrays:
    keys = sorted(entries)
    return {
        f"{PREFIX}keys": np.array(keys, np.uint32),
        f"{PREFIX}analyses": np.array([entries[key] for key in keys], np.uint16),
        f"{PREFIX}defaults": defaults.astype(np.uint16),
    }


def _without_table(arrays: Arrays) -> Arrays:
    return {name: array for name, array in arrays.items() if not name.startswith(PREFIX)}
