"""Words whose lemma depends on their neighbours, as that of 's does in "It's been" and "It's big".

A logistic regression chooses among the lemmas of each. It learns from their other forms too: what
follows "has" and "is" shows what to expect after 's. native/lemmas/neighbours.hpp applies it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hinshi import _native
from hinshi.training.arrays import Arrays, pack_strings
from hinshi.training.lemmas.evidence import Analysis, Occurrence
from hinshi.training.lemmas.spelling import Alphabet, compose
from hinshi.training.lemmas.tables import word_key

FEWEST_OCCURRENCES = 5  # of each lemma of the word
MOST_EXAMPLES = 200_000  # for each word
MOST_WEIGHTS = 5000  # likewise
WINDOW = 8  # the word and those after it, which is more than the features read
FOLDS = 3
TOLERATED_ERRORS = 0.1
STEPS, LEARNING_RATE, PENALTY = 60, 0.5, 3.0
OTHER_UPOS = 0.05  # the importance of an example such as the main verb "has", for the auxiliary
LEAST_WEIGHT, WEIGHT_SCALE = 0.1, 256

Tagged = Sequence[Occurrence]
Word = tuple[str, str]  # folded, with its UPOS


class Example(NamedTuple):
    features: list[int]
    label: int
    is_own: bool  # whether it is the ambiguous word itself
    analysis: Analysis
    importance: float


class Choice(NamedTuple):
    lemmas: list[str]
    features: NDArray[np.int64]  # [features]; the first is 0, and stands for the bias
    weights: NDArray[np.float64]  # [features, lemmas]


def learn_choices(
    treebank: Sequence[Tagged],
    text: Iterable[Tagged],
    groups: Mapping[str, int],
    alphabet: Alphabet,
) -> Arrays:
    """`text` has tags but no lemmas. `groups` has the number of the context for each UPOS."""
    fold = cache(alphabet.fold)
    seen: dict[Word, Counter[str]] = defaultdict(Counter)
    for (form, analysis, lemma, is_misspelt), count in Counter(chain(*treebank)).items():
        if lemma and not is_misspelt:
            seen[fold(form), analysis[0]][lemma] += count
    lemmas = {}
    for word, counts in seen.items():
        common = [lemma for lemma, count in counts.items() if count >= FEWEST_OCCURRENCES]
        # Where the word may be its own lemma, the tags tell, or else annotators disagree.
        if len(common) > 1 and len({word[0], *map(fold, common)}) > len(common):
            lemmas[word] = common
    examples: dict[Word, list[Example]] = {word: [] for word in lemmas if word[1] in groups}

    def add_examples(sentences: Iterable[Tagged]) -> None:
        lessons = defaultdict(list)  # for a form, the words that it teaches, and with which lemma
        for form, counts in seen.items():
            for word in examples:
                if (usual := counts.most_common(1)[0][0]) in lemmas[word]:
                    lessons[form].append((word, usual if form not in lemmas else None))
        for sentence in sentences if lessons else ():
            for at, (written, analysis, given, _) in enumerate(sentence):
                form = fold(written), analysis[0]
                for word, implied in lessons.get(form, ()):
                    if (given or implied) in lemmas[word] and len(examples[word]) < MOST_EXAMPLES:
                        label = lemmas[word].index(given or implied or "")
                        importance = 1 if form[1] == word[1] else OTHER_UPOS
                        examples[word].append(
                            Example(
                                _features(sentence, at), label, form == word, analysis, importance
                            )
                        )

    add_examples(treebank)
    examples = {word: each for word, each in examples.items() if _helps(each, lemmas[word])}
    add_examples(text)
    return _pack(
        {
            word_key(word[0], groups[word[1]]): _fit(examples[word], lemmas[word])
            for word in examples
        }
    )


def _features(sentence: Tagged, at: int) -> list[int]:
    near = sentence[max(at - 1, 0) : at + WINDOW]
    forms, analyses = [word.form for word in near], [word.analysis for word in near]
    return [0, *_native.neighbour_features(forms, analyses, min(at, 1))]


def _helps(examples: list[Example], lemmas: list[str]) -> bool:
    """Whether, on held-out occurrences of the word, its neighbours prove to be a good guide."""
    own, others = [e for e in examples if e.is_own], [e for e in examples if not e.is_own]
    if len(own) < FOLDS:
        return False
    errors = 0
    for part in range(FOLDS):
        choice = _fit([e for at, e in enumerate(own) if at % FOLDS != part] + others, lemmas)
        for example in own[part::FOLDS]:
            scores = choice.weights[np.isin(choice.features, example.features)].sum(0)
            errors += scores.argmax() != example.label
    by_analysis: dict[Analysis, Counter[int]] = defaultdict(Counter)
    for example in own:
        by_analysis[example.analysis][example.label] += 1
    errors_by_tags = len(own) - sum(max(labels.values()) for labels in by_analysis.values())
    errors_by_word = len(own) - max(Counter(example.label for example in own).values())
    # Right tags may tell the lemma better still, but tags that are guessed fail on just such words.
    return errors < errors_by_word and errors <= max(
        errors_by_tags - 1, TOLERATED_ERRORS * len(own)
    )


def _fit(examples: list[Example], lemmas: list[str]) -> Choice:
    """AdaGrad on the whole batch."""
    keys, numbers = np.unique([example.features for example in examples], return_inverse=True)
    rows = numbers.reshape(len(examples), -1)  # [examples, features]
    labels = np.array([example.label for example in examples])
    targets = np.eye(len(lemmas))[:, labels]  # [lemmas, examples]
    # How common a lemma is in its other forms says little about this one.
    counts = np.bincount(labels, [each.importance for each in examples])
    importance = np.sqrt(counts.max() / counts[labels]) * [each.importance for each in examples]
    weights, squares = np.zeros((len(lemmas), len(keys))), np.ones((len(lemmas), len(keys)))
    for _ in range(STEPS):
        scores = weights.take(rows, 1).sum(2)
        odds = np.exp(scores - scores.max(0))
        excess = ((odds / odds.sum(0) - targets) * importance).repeat(rows.shape[1], 1)
        gradient = PENALTY * weights + [np.bincount(rows.ravel(), each) for each in excess]
        squares += gradient**2
        weights -= LEARNING_RATE * gradient / np.sqrt(squares)
    return Choice(lemmas, keys, weights.T)


def _pack(choices: Mapping[int, Choice]) -> Arrays:
    keys = sorted(choices)
    lemmas: list[str] = []
    starts, biases, weights = [0], [], {}
    for key in keys:
        choice = choices[key]
        # Only differences count, so the first lemma needs no weights.
        bias, *rest = choice.weights - choice.weights[:, :1]
        sizes = np.abs(rest)
        least = max(LEAST_WEIGHT, np.sort(sizes, None)[-MOST_WEIGHTS:][0])
        for row, column in zip(*np.nonzero(sizes >= least), strict=True):
            feature = _native.numbers_key(
                len(lemmas) + int(column), [int(choice.features[row + 1])]
            )
            weights[feature] = rest[row][column]
        lemmas += map(compose, choice.lemmas)
        biases += list(bias)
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
