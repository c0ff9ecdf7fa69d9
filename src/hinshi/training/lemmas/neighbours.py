"""Words whose lemma depends on their neighbours, as that of 's does in "It's been" and "It's big".

A logistic regression chooses among the lemmas of each. It learns from their other forms too: what
follows "has" and "is" shows what to expect after 's. native/lemmas/neighbours.hpp applies it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.lemmas.evidence import Occurrence
from hinshi.training.lemmas.spelling import Alphabet, compose
from hinshi.training.lemmas.tables import word_key

FEWEST_OCCURRENCES = 5  # of each lemma of the word
MOST_EXAMPLES = 10_000  # for each lemma
FOLDS = 3
TOLERATED_ERRORS = 0.05
STEPS, LEARNING_RATE, PENALTY = 100, 0.5, 0.3
LEAST_WEIGHT, WEIGHT_SCALE = 0.1, 256

Tagged = Sequence[Occurrence]
Place = tuple[Tagged, int]


class Choice(NamedTuple):
    lemmas: list[str]
    biases: NDArray[np.float64]  # [lemmas]
    features: NDArray[np.int64]  # [features]
    weights: NDArray[np.float64]  # [features, lemmas]


def learn_choices(
    sentences: Sequence[Tagged], groups: Mapping[str, int], alphabet: Alphabet
) -> Arrays:
    """`groups` has the number of the context for each UPOS."""
    fold = cache(alphabet.fold)
    by_lemma: dict[str, list[Place]] = defaultdict(list)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for at, (form, analysis, lemma, is_misspelt) in enumerate(sentence):
            if lemma and not is_misspelt:
                by_lemma[lemma].append((sentence, at))
                counts[fold(form), analysis[0]][lemma] += 1
    choices = {}
    for (word, upos), seen in counts.items():
        lemmas = [lemma for lemma, count in seen.items() if count >= FEWEST_OCCURRENCES]
        # Where the word may be its own lemma, the tags tell, or else annotators disagree.
        folded = {word, *map(fold, lemmas)}
        if len(lemmas) < 2 or len(folded) <= len(lemmas) or upos not in groups:
            continue
        own, others = [], []
        for lemma in lemmas:
            places = by_lemma[lemma]
            is_own = [fold(s[at].form) == word and s[at].analysis[0] == upos for s, at in places]
            mine = [place for place, yes in zip(places, is_own, strict=True) if yes]
            tags = {_inflection(s[at]) for s, at in mine}
            alike = [
                (s, at)
                for (s, at), yes in zip(places, is_own, strict=True)
                if not yes and (s[at].analysis[0] == upos or _inflection(s[at]) in tags)
            ]
            own += mine
            others += alike[:: len(alike) // MOST_EXAMPLES + 1]
        if choice := _learn(lemmas, own[:: len(own) // MOST_EXAMPLES + 1], others):
            choices[word_key(word, groups[upos])] = choice
    return _pack(choices)


def _inflection(word: Occurrence) -> str:
    _, xpos, feats = word.analysis
    return feats if xpos == "_" else xpos


def _learn(lemmas: list[str], own: list[Place], others: list[Place]) -> Choice | None:
    """None unless, on held-out occurrences of the word, its neighbours prove to be a good guide."""
    places = own + others
    labels = np.array([lemmas.index(sentence[at].lemma or "") for sentence, at in places])
    keys, rows = np.unique([_features(*place) for place in places], return_inverse=True)
    # The last feature is a bias: the word has its own, and the other forms share one.
    is_own = np.arange(len(places)) < len(own)
    rows = np.column_stack([rows.reshape(len(places), -1), len(keys) + is_own])
    shape = len(keys) + 2, len(lemmas)
    errors = 0
    for part in range(FOLDS):
        held_out = is_own & (np.arange(len(places)) % FOLDS == part)
        weights = _fit(rows[~held_out], labels[~held_out], shape)
        errors += int((weights[rows[held_out]].sum(1).argmax(1) != labels[held_out]).sum())
    by_analysis: dict[object, Counter[str | None]] = defaultdict(Counter)
    for sentence, at in own:
        by_analysis[sentence[at].analysis][sentence[at].lemma] += 1
    errors_by_tags = len(own) - sum(max(seen.values()) for seen in by_analysis.values())
    errors_by_word = len(own) - np.bincount(labels[is_own]).max()
    # Right tags may tell the lemma better still, but tags that are guessed fail on just such words.
    if errors >= errors_by_word or errors > max(errors_by_tags - 1, TOLERATED_ERRORS * len(own)):
        return None
    weights = _fit(rows, labels, shape)
    return Choice(lemmas, weights[-1], keys, weights[:-2])


def _features(sentence: Tagged, at: int) -> list[int]:
    near = sentence[max(at - 1, 0) : at + 8]
    forms, analyses = [word.form for word in near], [word.analysis for word in near]
    return _native.neighbour_features(forms, analyses, min(at, 1))


def _fit(
    rows: NDArray[np.intp], labels: NDArray[np.intp], shape: tuple[int, int]
) -> NDArray[np.float64]:
    """AdaGrad on the whole batch. `rows` is [examples, features], and holds their numbers."""
    weights, squares = np.zeros(shape), np.full(shape, 1.0)
    for _ in range(STEPS):
        scores = weights[rows].sum(1)
        excess = np.exp(scores - scores.max(1, keepdims=True))
        excess /= excess.sum(1, keepdims=True)
        excess[np.arange(len(labels)), labels] -= 1
        sums = [np.bincount(rows.ravel(), e.repeat(rows.shape[1]), shape[0]) for e in excess.T]
        gradient = np.column_stack(sums) + PENALTY * weights
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return weights


def _pack(choices: Mapping[int, Choice]) -> Arrays:
    keys = sorted(choices)
    lemmas: list[str] = []
    starts, biases, weights = [0], [], {}
    for key in keys:
        choice = choices[key]
        # Only differences count, so the first lemma needs no weights.
        relative = choice.weights - choice.weights[:, :1]
        for row, column in zip(*np.nonzero(np.abs(relative) >= LEAST_WEIGHT), strict=True):
            feature = _native.numbers_key(len(lemmas) + int(column), [int(choice.features[row])])
            weights[feature] = relative[row, column]
        lemmas += map(compose, choice.lemmas)
        biases += list(choice.biases)
        starts.append(len(lemmas))
    features = sorted(weights)
    return {
        "lemmas.ambiguous.keys": np.array(keys, np.uint32),
        "lemmas.ambiguous.starts": np.array(starts, np.uint32),
        "lemmas.ambiguous.lemmas": pack_strings(lemmas),
        "lemmas.ambiguous.biases": _quantised(biases),
        "lemmas.ambiguous.features": np.array(features, np.uint32),
        "lemmas.ambiguous.weights": _quantised([weights[feature] for feature in features]),
    }


def _quantised(weights: Sequence[float]) -> NDArray[np.int16]:
    return np.array([round(WEIGHT_SCALE * weight) for weight in weights], np.int16)
