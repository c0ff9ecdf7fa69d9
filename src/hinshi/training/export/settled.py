"""The table of settled analyses, which lets most words skip the head.

For most words the pair of tags leaves no real choice: a plural noun is `Number=Plur`. So a pair may
have a default analysis, and a word may have an entry for a pair: one analysis, or `OPEN` if the
head must decide. The table records what the trained head answers on the training text.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.model import Model
from hinshi.training.arrays import Arrays, Numbers, to_arrays, to_tensors
from hinshi.training.data.batching import grouped
from hinshi.training.data.corpus import Corpus
from hinshi.training.features.encoder import numbered
from hinshi.training.features.keys import Keys, attributes_of, rows_of
from hinshi.training.tags import Analysis

# A word and the one analysis that it has under its UPOS and XPOS, as a dictionary may know.
GivenAnalysis = tuple[str, Analysis]

OPEN = 0xFFFF
PREFIX = "settled."
MAX_ENTRIES = 20_000  # of 6 bytes each, not counting those that are given
MAX_WORDS = 4_000_000  # of the training text that the head is asked about
WORDS_IN_BATCH = 200_000
# How often the head may be expected to answer otherwise, for a word that is settled.
MAX_WORD_ERROR = 0.002
# The same for the unseen words of a pair with a default. Rare words stand in for them.
MAX_DEFAULT_ERROR = 0.02
MAX_RARE_COUNT = 10
# Adapting withdraws an analysis from all words if it corrects it on this fraction of them.
MAX_CORRECTED_FRACTION = 0.05


class Usage(NamedTuple):
    """A row for each combination of a word and a pair, in order of key."""

    keys: Keys
    analyses: Numbers  # the commonest
    counts: Numbers
    errors: Numbers  # how often it had another analysis


def settled_analyses(
    arrays: Arrays, sentences: Iterable[Sequence[str]], given: Iterable[GivenAnalysis] = ()
) -> Arrays:
    """The table for the exported network in `arrays`. One without a head needs none."""
    pair_of = arrays["pairs.of_analyses"].astype(np.int64)
    pair_count = len(arrays["pairs.classes"])
    if pair_count == len(pair_of):
        return {}
    tensors = to_tensors(_without_table(arrays))
    usage = _usage(*_head_answers(tensors, sentences, pair_of))
    pairs = pair_of[usage.analyses]
    has_choice = np.bincount(pair_of) > 1
    defaults = np.where(has_choice, _defaults(usage, pair_of), OPEN)
    analyses = np.where(_is_settled(usage, defaults[pairs], len(pair_of)), usage.analyses, OPEN)

    # Exceptions to a default keep answers right, and so come before entries that only save time.
    needed = np.flatnonzero(has_choice[pairs] & (analyses != defaults[pairs]))
    is_exception = defaults[pairs[needed]] != OPEN
    kept = needed[np.lexsort((-usage.counts[needed], ~is_exception))[:MAX_ENTRIES]]
    entries = dict(zip(usage.keys[kept].tolist(), analyses[kept].tolist(), strict=True))
    return _table(entries | _given_entries(given, tensors, pair_of), defaults)


def with_settled_analyses(
    model: Model, sentences: Iterable[Sequence[str]], given: Iterable[GivenAnalysis] = ()
) -> Model:
    """A finished model with a new table. `sentences` should be a few million words of its text."""
    arrays = _without_table(to_arrays(model.tensors))
    table = settled_analyses(arrays, sentences, given)
    return Model(model.description, to_tensors(arrays | table))


def corrected_table(base: Arrays, corpus: Corpus) -> Arrays:
    """The table of a model that is adapted: the head decides wherever the new labels differ."""
    if f"{PREFIX}keys" not in base:
        return {}
    keys, analyses = base[f"{PREFIX}keys"], base[f"{PREFIX}analyses"]
    model = to_tensors(base)
    pair_of = corpus.tags.pair_of_analysis
    defaults = np.full(len(corpus.tags.pairs), OPEN)
    defaults[: len(base[f"{PREFIX}defaults"])] = base[f"{PREFIX}defaults"]
    entries = dict(zip(keys.tolist(), analyses.tolist(), strict=True))

    # Gold words also count alone, so that much silver or rehearsed text cannot drown a correction.
    for word_count in (corpus.gold_words, min(len(corpus.words), MAX_WORDS)):
        used_keys, labelled = _labelled_analyses(corpus, word_count, model)
        rows = rows_of(keys, used_keys)
        answers = np.where(rows, np.insert(analyses, 0, OPEN)[rows], defaults[pair_of[labelled]])
        is_answered = answers != OPEN
        is_wrong = (answers != labelled)[is_answered]
        distinct, first, numbers = np.unique(used_keys[is_answered], True, True)
        is_corrected = np.bincount(numbers, is_wrong) > MAX_WORD_ERROR * np.bincount(numbers)
        entries |= dict.fromkeys(distinct[is_corrected].tolist(), OPEN)

        fractions = _means(answers[is_answered][first], is_corrected, len(pair_of))
        withdrawn = set(np.flatnonzero(fractions > MAX_CORRECTED_FRACTION).tolist())
        entries |= {key: OPEN for key, analysis in entries.items() if analysis in withdrawn}
        defaults[np.isin(defaults, list(withdrawn))] = OPEN
    return _table(entries, defaults)


def training_sentences(corpus: Corpus) -> Iterator[list[str]]:
    """All the gold sentences, and an even sample of the silver ones."""
    step = 1 + corpus.silver_words // MAX_WORDS
    gold_count, ends = len(corpus.gold), corpus.lengths.cumsum()
    forms = np.array(corpus.forms, object)
    for number in (*range(gold_count), *range(gold_count, len(ends), step)):
        yield forms[corpus.words[ends[number] - corpus.lengths[number] : ends[number]]].tolist()


def _head_answers(
    tensors: _native.Tensors, sentences: Iterable[Sequence[str]], pair_of: Numbers
) -> tuple[Keys, Numbers]:
    """For each word of the sentences, its entry's key and the engine's analysis."""
    engine = _native.Engine(tensors, 0, False, None)
    numbers = tuple(range(len(pair_of)))
    listed = list(sentences)
    forms, words, lengths = numbered(listed)
    answers: list[int] = []
    for batch in grouped(np.arange(len(listed)), lengths, WORDS_IN_BATCH):
        some = [listed[number] for number in batch]
        for tags in engine.tag_batch(some, _native.Column.feats, numbers, 1):
            answers += tags
    analyses = np.array(answers, np.int64)
    return _entry_keys(forms, words, pair_of[analyses], tensors), analyses


def _labelled_analyses(
    corpus: Corpus, word_count: int, model: _native.Tensors
) -> tuple[Keys, Numbers]:
    """The same from the labels, for those of the corpus's first words that have an analysis."""
    tags, cells = corpus.tags, corpus.cells[:word_count, :, 0]
    shape = [len(names) for names in tags.names]
    codes = np.ravel_multi_index(tuple(tags.analyses.T), shape)
    order = np.argsort(codes)
    rows = rows_of(codes[order], np.ravel_multi_index(tuple(cells[:, :, 0].T), shape))
    is_whole = ((cells[:, :, 1] > 0) | tags.lacks).all(1) & (rows > 0)
    analyses = order[rows[is_whole] - 1]
    words = corpus.words[:word_count][is_whole]
    return _entry_keys(corpus.forms, words, tags.pair_of_analysis[analyses], model), analyses


def _given_entries(
    given: Iterable[GivenAnalysis], tensors: _native.Tensors, pair_of: Numbers
) -> dict[int, int]:
    number_of = {analysis: number for number, analysis in enumerate(_native.analyses(tensors))}
    listed = list(given)
    analyses = np.array([number_of[analysis] for _, analysis in listed], np.int64)
    forms = [form for form, _ in listed]
    keys = _entry_keys(forms, np.arange(len(listed)), pair_of[analyses], tensors)
    usage = _usage(keys, analyses)
    unanimous = np.where(usage.errors == 0, usage.analyses, OPEN)
    return dict(zip(usage.keys.tolist(), unanimous.tolist(), strict=True))


def _entry_keys(
    forms: Sequence[str], words: Numbers, pairs: Numbers, model: _native.Tensors
) -> Keys:
    attributes = attributes_of(forms, _native.NormalForm(model))
    keys = np.empty(len(words), np.uint32)
    _native.write_settled_keys(attributes, words.astype(np.int64), pairs, keys)
    return keys


def _usage(keys: Keys, analyses: Numbers) -> Usage:
    codes, counts = np.unique(keys.astype(np.int64) << 16 | analyses, return_counts=True)
    order = np.lexsort((-counts, codes >> 16))
    codes, counts = codes[order], counts[order]
    distinct, first, numbers = np.unique(codes >> 16, True, True)
    totals = np.bincount(numbers, counts).astype(np.int64)
    return Usage(distinct.astype(np.uint32), codes[first] & 0xFFFF, totals, totals - counts[first])


def _defaults(usage: Usage, pair_of: Numbers) -> Numbers:
    """For each pair, the analysis that nearly all of its rare words have, or `OPEN`."""
    is_rare = usage.counts <= MAX_RARE_COUNT
    analyses, counts = usage.analyses[is_rare], usage.counts[is_rare]
    uses = np.bincount(analyses, counts - usage.errors[is_rare], len(pair_of))
    # One more, so that a pair with few words gets none.
    totals = np.bincount(pair_of[analyses], counts, pair_of.max() + 1) + 1
    chosen = np.flatnonzero(uses >= (1 - MAX_DEFAULT_ERROR) * totals[pair_of])
    defaults = np.full(len(totals), OPEN)
    defaults[pair_of[chosen]] = chosen
    return defaults


def _is_settled(usage: Usage, defaults: Numbers, analysis_count: int) -> NDArray[np.bool_]:
    """A word with few uses is judged by how many common words with its analysis vary.

    German "sprang" stays open though it was always third person, as other past tenses vary.
    """
    is_common = usage.counts > MAX_RARE_COUNT
    analyses = usage.analyses[is_common]
    varying = np.bincount(analyses, usage.errors[is_common] > 0, analysis_count)
    # Until its words show otherwise, an analysis is taken to vary.
    priors = (varying + 1) / (np.bincount(analyses, minlength=analysis_count) + 1)
    expected_error = (usage.errors + priors[usage.analyses]) / (usage.counts + 1)
    follows_default = (usage.analyses == defaults) & (usage.errors == 0)
    return np.asarray((expected_error <= MAX_WORD_ERROR) | follows_default)


def _means(groups: Numbers, values: NDArray[np.bool_], size: int) -> NDArray[np.float64]:
    return np.bincount(groups, values, size) / np.maximum(np.bincount(groups, minlength=size), 1)


def _table(entries: dict[int, int], defaults: Numbers) -> Arrays:
    keys = sorted(entries)
    return {
        f"{PREFIX}keys": np.array(keys, np.uint32),
        f"{PREFIX}analyses": np.array([entries[key] for key in keys], np.uint16),
        f"{PREFIX}defaults": defaults.astype(np.uint16),
    }


def _without_table(arrays: Arrays) -> Arrays:
    return {name: array for name, array in arrays.items() if not name.startswith(PREFIX)}
